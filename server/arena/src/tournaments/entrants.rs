//! Fixing a tournament's entrants, at once or when the hand-ins that it waits for are checked.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_formats::{self as formats, Plan, PlanError};
use stallmanite_referee::Description;

use super::TournamentRow;
use crate::arena::blocking;
use crate::bots::{Entrant, Field};
use crate::caller::HOUSE_ID;
use crate::changes::announce;
use crate::connections::keeping_alive;
use crate::contests::ContestRow;
use crate::{Arena, Error, NewTournament, Result, stored_cause};

/// Who plays, and how.
pub(super) struct Draw {
    pub plan: Plan,
    /// Versions, best seed first. Empty while hand-ins are awaited.
    pub seeding: Vec<i64>,
}

/// A request for a tournament, with all else that decides its draw.
pub(super) struct Request<'a> {
    pub new: &'a NewTournament,
    pub contest: &'a ContestRow,
    pub game: &'a Description,
    pub seed: u64,
    pub at: DateTime<Utc>,
}

impl Request<'_> {
    pub async fn draw(&self, db: &mut PgConnection) -> Result<Draw> {
        let field = Field::handed_in(db, self.contest, self.at).await?;
        let entrants = self.choose(field)?;
        let plan = keeping_alive(db, self.plan(entrants.len())).await?;
        let seeding = match self.new.bots {
            Some(_) => entrants.iter().map(|entrant| entrant.version_id).collect(),
            None => {
                by_rating(db, formats::Tournament::new(plan.clone(), self.seed), &entrants).await?
            }
        };
        Ok(Draw { plan, seeding })
    }

    /// The plan if every hand-in passes its check. It shows at once what is wrong with a request.
    pub async fn forecast(&self, db: &mut PgConnection) -> Result<Draw> {
        // The newcomers first: one that is accepted between the two reads is then in both.
        let newcomers = Entrant::newcomers(db, self.contest, self.at).await?;
        let field = Field::handed_in(db, self.contest, self.at).await?.with(newcomers);
        Ok(Draw { plan: self.plan(self.choose(field)?.len()).await?, seeding: Vec::new() })
    }

    fn choose(&self, field: Field) -> Result<Vec<Entrant>> {
        if let Some(names) = &self.new.bots {
            return field.named(names);
        }
        let mut entrants = field.eligible();
        if entrants.iter().filter(|entrant| entrant.owner_id != HOUSE_ID).count() >= 2 {
            entrants.retain(|entrant| entrant.owner_id != HOUSE_ID);
        }
        Ok(entrants)
    }

    pub fn games_per_match(&self) -> Result<Option<i32>> {
        match self.new.games_per_match {
            Some(0) => Err(Error::invalid("games_per_match", cause!("zero", "must be at least 1"))),
            games => Ok(games.map(|games| i32::try_from(games).unwrap_or(i32::MAX))),
        }
    }

    async fn plan(&self, entrants: usize) -> Result<Plan> {
        let (new, game) = (self.new, self.game.clone());
        let seats = game.seats().len();
        let refuse = |error: PlanError| Error::invalid(error.field, error.message);
        let options = formats::Options {
            format: new.format.parse().map_err(refuse)?,
            table_size: new.table_size,
            repeats: new.repeats,
            rounds: new.rounds,
            group_size: new.group_size,
            advance: new.advance,
            all_tables: new.all_tables == Some(true),
        };
        let at_most = self.games_per_match()?;
        let leg_games = move |bots| super::leg_games(&game, bots, at_most);
        let plan = blocking(move || Plan::new(&options, entrants, seats, leg_games));
        plan.await?.map_err(refuse)
    }
}

async fn by_rating(
    db: &mut PgConnection,
    tournament: formats::Tournament,
    entrants: &[Entrant],
) -> Result<Vec<i64>> {
    let ratings: HashMap<_, _> = sqlx::query_as::<_, (i64, f64)>(
        "SELECT original_id, rating FROM ratings WHERE original_id = ANY($1) AND games > 0",
    )
    .bind(entrants.iter().map(|entrant| entrant.original_id).collect::<Vec<_>>())
    .fetch(db)
    .try_collect()
    .await?;
    let rated: Vec<_> =
        entrants.iter().map(|each| (&*each.bot, ratings.get(&each.original_id).copied())).collect();
    Ok(tournament.seeding(&rated).into_iter().map(|bot| entrants[bot].version_id).collect())
}

impl Arena {
    /// Counts the hand-ins that a locked tournament still waits for. With none left it makes the
    /// draw, or cancels the tournament if their refusal has made the request impossible.
    pub(super) async fn await_entrants(
        &self,
        db: &mut PgConnection,
        row: &TournamentRow,
    ) -> Result<()> {
        let contest = &ContestRow::unguarded(db, &row.slug).await?;
        let update = if let Some(left) = self.unchecked(db, contest, row.created_at).await? {
            if row.awaited == Some(left.count as i32) {
                return Ok(());
            }
            let query = sqlx::query("UPDATE tournaments SET awaited = $2 WHERE id = $1");
            query.bind(row.id).bind(left.count as i32)
        } else {
            let new = &serde_json::from_str(&row.request).map_err(Error::internal)?;
            let (game, seed) = (&row.ruleset.game()?, row.seed.cast_unsigned());
            match (Request { new, contest, game, seed, at: row.created_at }).draw(db).await {
                Ok(Draw { plan, seeding }) => sqlx::query(
                    "UPDATE tournaments SET awaited = NULL, games_bound = $2, games_total = $2,
                                            plan = $3, entrants = $4 WHERE id = $1",
                )
                .bind(row.id)
                .bind(plan.games_total() as i64)
                .bind(Json(plan))
                .bind(seeding),
                Err(Error::Invalid { field, message }) => sqlx::query(
                    "UPDATE tournaments SET awaited = NULL, status = 'cancelled', ended_at = now(),
                                            cancelled_for = $2 WHERE id = $1",
                )
                .bind(row.id)
                .bind(stored_cause::write(&cause!(
                    "draw-failed",
                    "once the hand-ins were checked, it could not start: {field}: {message}",
                    field,
                    message
                ))),
                Err(error) => return Err(error),
            }
        };
        update.execute(&mut *db).await?;
        announce(db, row.changed()).await
    }
}
