//! Fixing a tournament's entrants, at once or when the extensions and hand-ins that it waits for
//! are over.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_entries::bots::{Entrant, Field};
use stallmanite_formats::{self as formats, Plan, PlanError};
use stallmanite_ground::changes::announce;
use stallmanite_ground::connections::keeping_alive;
use stallmanite_ground::text::BotName;
use stallmanite_ground::threads::blocking;
use stallmanite_people::caller::HOUSE_ID;
use stallmanite_people::contests::ContestRow;
use stallmanite_referee::Description;
use stallmanite_types::{Error, ExtendedTeam, NewTournament, Result, stored_cause};

use super::TournamentRow;
use crate::Competitions;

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
        // The contestants alone if they are enough, and failing that with the staff's bots.
        let circles: [fn(&Entrant) -> bool; 2] = [|it| it.competes, |it| it.owner_id != HOUSE_ID];
        let enough =
            |within: &fn(&Entrant) -> bool| entrants.iter().filter(|it| within(it)).count() >= 2;
        if let Some(within) = circles.into_iter().find(enough) {
            entrants.retain(within);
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

/// The teams that a request would leave with an old version, if it were drawn now. Before the
/// contest's own deadline there are none, since everyone is still at work.
pub(super) async fn running_extensions(
    db: &mut PgConnection,
    contest_id: i64,
    new: &NewTournament,
) -> Result<Vec<ExtendedTeam>> {
    let query = sqlx::query_as(
        "SELECT coalesce(e.name, u.login) AS team, e.extension AS deadline
         FROM entries e JOIN contests c ON c.id = e.contest_id JOIN users u ON u.id = e.extension_for
         WHERE c.id = $1 AND c.deadline < $2 AND e.extension >= $2 AND competes(e.id)
           AND EXISTS (SELECT FROM authors JOIN users author ON author.id = user_id
                       WHERE entry_id = e.id AND author.deleted_at IS NULL)
           AND ($3::text[] IS NULL OR EXISTS (SELECT FROM bots WHERE entry_id = e.id AND NOT withdrawn
                                              AND name_key = ANY($3)))
         ORDER BY 2, 1",
    );
    let keys = |names: &Vec<String>| {
        Vec::from_iter(names.iter().filter_map(|name| Some(BotName::parse(name).ok()?.key)))
    };
    Ok(query
        .bind(contest_id)
        .bind(Utc::now())
        .bind(new.bots.as_ref().map(keys))
        .fetch_all(db)
        .await?)
}

impl TournamentRow {
    pub(super) async fn awaited_extensions(
        &self,
        db: &mut PgConnection,
    ) -> Result<Vec<ExtendedTeam>> {
        if self.extensions_until.is_none() {
            return Ok(Vec::new());
        }
        let new = serde_json::from_str(&self.request).map_err(Error::internal)?;
        running_extensions(db, self.contest_id, &new).await
    }

    /// Has it wait for extensions `until` then, or with `None` go on with the entries as they are now.
    pub(super) async fn await_extensions(
        &self,
        db: &mut PgConnection,
        until: Option<DateTime<Utc>>,
    ) -> Result<()> {
        let query = sqlx::query(
            "UPDATE tournaments SET extensions_until = $2, entries_at = $3 WHERE id = $1",
        );
        query.bind(self.id).bind(until).bind(Utc::now()).execute(&mut *db).await?;
        announce(db, self.changed()).await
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

impl Competitions {
    /// Follows the extensions and hand-ins that a locked tournament waits for. With none left it makes the
    /// draw, or cancels the tournament if their refusal has made the request impossible.
    pub(super) async fn await_entrants(
        &self,
        db: &mut PgConnection,
        row: &TournamentRow,
    ) -> Result<()> {
        if row.extensions_until.is_some() {
            let until = row.awaited_extensions(db).await?.pop().map(|last| last.deadline);
            return if until == row.extensions_until {
                Ok(())
            } else {
                row.await_extensions(db, until).await
            };
        }
        let contest = &ContestRow::unguarded(db, &row.slug).await?;
        let update = if let Some(left) = self.entries.unchecked(db, contest, row.entries_at).await?
        {
            if row.awaited == Some(left.count as i32) {
                return Ok(());
            }
            let query = sqlx::query("UPDATE tournaments SET awaited = $2 WHERE id = $1");
            query.bind(row.id).bind(left.count as i32)
        } else {
            let new = &serde_json::from_str(&row.request).map_err(Error::internal)?;
            let (game, seed) = (&row.ruleset.game()?, row.seed.cast_unsigned());
            match (Request { new, contest, game, seed, at: row.entries_at }).draw(db).await {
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
