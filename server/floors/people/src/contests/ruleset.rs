//! A game with its settings, as stored.

use std::collections::HashMap;

use serde_json::{Map, Value};
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_referee::Referee;
use stallmanite_referee::{Description, Registry, Settings, Versions};
use stallmanite_types::{Error, Result};

use crate::packages;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Ruleset {
    #[sqlx(rename = "ruleset_id")]
    pub id: i64,
    pub game: String,
    pub settings: Json<Map<String, Value>>,
    /// A package's SHA-256 and its `game.toml`.
    pub package: Option<[u8; 32]>,
    pub manifest: Option<String>,
}

macro_rules! select_rulesets {
    ($rest:literal) => {
        concat!(
            "SELECT id AS ruleset_id, game, settings, package, manifest FROM rulesets
             LEFT JOIN game_packages ON sha256 = package ",
            $rest
        )
    };
}

impl Ruleset {
    /// Checks an organiser's settings, and finds or stores them with the defaults filled in.
    pub async fn store(
        db: &mut PgConnection,
        game: &Description,
        asked: Map<String, Value>,
    ) -> Result<Self> {
        let settings = Settings::new(game, &asked)
            .map_err(|error| Error::invalid(format!("settings.{}", error.field), error.message))?;
        // What an older release stored lacks the settings added since, and may be the same for all
        // that. A second ruleset would take its games out of the ratings.
        let package = game.sha256().map(|sha256| sha256.0);
        let query =
            select_rulesets!("WHERE game = $1 AND package IS NOT DISTINCT FROM $2 ORDER BY id");
        let stored: Vec<Self> =
            sqlx::query_as(query).bind(game.name()).bind(package).fetch_all(&mut *db).await?;
        if let Some(same) =
            stored.into_iter().find(|old| old.settings().is_ok_and(|old| old == settings))
        {
            return Ok(same);
        }
        let query = sqlx::query_scalar(
            "INSERT INTO rulesets (game, settings, package) VALUES ($1, $2, $3)
             ON CONFLICT (game, coalesce(package, ''), settings) DO UPDATE SET game = $1
             RETURNING id",
        );
        let (game, manifest) =
            (game.name().to_owned(), game.manifest().map(|it| it.text().to_owned()));
        let settings = Json(settings.to_json());
        let id = query.bind(&game).bind(&settings).bind(package).fetch_one(db).await?;
        Ok(Self { id, game, settings, package, manifest })
    }

    /// The games of these rulesets, by id.
    pub async fn games(db: &mut PgConnection, ids: Vec<i64>) -> Result<HashMap<i64, Description>> {
        let query = sqlx::query_as(select_rulesets!("WHERE id = ANY($1)"));
        let all: Vec<Self> = query.bind(ids).fetch_all(db).await?;
        all.iter().map(|ruleset| Ok((ruleset.id, ruleset.game()?))).collect()
    }

    /// A package comes without its files: [`People::with_files`] adds them.
    pub fn game(&self) -> Result<Description> {
        match self.manifest.as_ref().zip(self.package) {
            Some((manifest, sha256)) => packages::describe(manifest, sha256),
            None => Registry::built_in().named(&self.game).cloned().map_err(Error::internal),
        }
    }

    /// For checking bots, and for showing. To play, see `People::playable_settings`.
    pub fn settings(&self) -> Result<Settings> {
        Settings::new(&self.game()?, &self.settings).map_err(Error::internal)
    }

    /// The settings to take to another version of its game: those that an organiser changed, if
    /// that version still has them.
    pub fn carried_to(&self, next: &Description) -> Result<Map<String, Value>> {
        let (mut settings, known) = (self.settings()?.chosen(), Settings::defaults(next).to_json());
        settings.retain(|key, _| known.contains_key(key));
        Ok(settings)
    }
}

/// Any worker can fetch any package, so they share one engine.
const PACKAGE: &str = "package";

/// Names all that decides a game besides its bots, settings and seed. A worker takes only the
/// matches that were scheduled under its own.
pub fn engine(game: &Description) -> String {
    match game.sha256() {
        Some(_) => engine_of(PACKAGE, Versions::OF_PACKAGES),
        None => engine_of(game.name(), Versions::of(game)),
    }
}

/// Every [`engine`] that this release can play, each with its metering. What an earlier release
/// scheduled is finished as it began.
pub fn engines() -> impl Iterator<Item = (String, u32)> {
    let of_packages = (1..=Versions::OF_PACKAGES.rules)
        .map(|rules| (PACKAGE, Versions { rules, ..Versions::OF_PACKAGES }));
    let built_in =
        Registry::built_in().games().iter().map(|game| (game.name(), Versions::of(game)));
    built_in.chain(of_packages).flat_map(|(name, versions)| {
        Referee::meterings()
            .map(move |metering| (engine_of(name, Versions { metering, ..versions }), metering))
    })
}

fn engine_of(name: &str, Versions { rules, abi, metering }: Versions) -> String {
    format!("{name}/rules-{rules}/abi-{abi}/metering-{metering}")
}
