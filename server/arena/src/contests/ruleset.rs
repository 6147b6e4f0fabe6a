//! A game with its settings, as stored.

use serde_json::{Map, Value};
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::Cause;
use stallmanite_referee::{Game, Settings, Versions};

use crate::{Error, Result};

#[derive(Debug, Clone, sqlx::FromRow)]
pub(crate) struct Ruleset {
    #[sqlx(rename = "ruleset_id")]
    pub id: i64,
    pub game: String,
    pub settings: Json<Map<String, Value>>,
}

impl Ruleset {
    /// Checks an organiser's settings, and finds or stores them with the defaults filled in.
    pub async fn store(
        db: &mut PgConnection,
        game: &str,
        asked: Map<String, Value>,
    ) -> Result<Self> {
        let game: Game =
            game.parse().map_err(|error| Error::invalid("game", Cause::verbatim(error)))?;
        let settings = Settings::resolve(game, &asked)
            .map_err(|error| Error::invalid(format!("settings.{}", error.field), error.message))?;
        // What an older release stored lacks the settings added since, and may be the same for all
        // that. A second ruleset would take its games out of the ratings.
        let query =
            "SELECT id AS ruleset_id, game, settings FROM rulesets WHERE game = $1 ORDER BY id";
        let stored: Vec<Self> = sqlx::query_as(query).bind(game.name()).fetch_all(&mut *db).await?;
        if let Some(same) =
            stored.into_iter().find(|old| old.settings().is_ok_and(|old| old == settings))
        {
            return Ok(same);
        }
        let ruleset = sqlx::query_as(
            "INSERT INTO rulesets (game, settings) VALUES ($1, $2)
             ON CONFLICT (game, settings) DO UPDATE SET game = $1
             RETURNING id AS ruleset_id, game, settings",
        );
        Ok(ruleset.bind(game.name()).bind(Json(settings.to_json())).fetch_one(db).await?)
    }

    pub fn game(&self) -> Result<Game> {
        self.game.parse().map_err(|error| Error::internal(format!("{error}")))
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::resolve(self.game()?, &self.settings).map_err(Error::internal)
    }
}

/// Names all that decides a game besides its bots, settings and seed. A worker takes only the
/// matches that were scheduled under its own.
pub(crate) fn engine(game: Game) -> String {
    let Versions { rules, abi, metering } = Versions::current(game);
    format!("{}/rules-{rules}/abi-{abi}/metering-{metering}", game.name())
}
