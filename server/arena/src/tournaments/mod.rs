//! Tournaments. The formats decide who plays whom; this stores their pairings and results.

mod advance;
mod control;
mod entrants;
mod start;
mod view;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_formats::{self as formats, Pairing, Plan};

use crate::access::Access;
use crate::contests::Ruleset;
use crate::games::MatchResult;
use crate::{Caller, Change, Error, Result, TournamentStatus};

#[derive(sqlx::FromRow)]
pub(crate) struct TournamentRow {
    id: i64,
    contest_id: i64,
    slug: String,
    name: Option<String>,
    #[sqlx(flatten)]
    ruleset: Ruleset,
    engine: String,
    plan: Json<Plan>,
    seed: i64,
    entrants: Vec<i64>,
    games_per_match: Option<i32>,
    status: TournamentStatus,
    revealed_rounds: Option<i32>,
    games_bound: i64,
    games_total: i64,
    games_done: i64,
    matches_open: i32,
    created_at: DateTime<Utc>,
    ended_at: Option<DateTime<Utc>>,
    request: String,
    awaited: Option<i32>,
    cancelled_for: Option<String>,
    next_match_id: Option<i64>,
    next_game_id: Option<i64>,
    ids_left: Option<i64>,
}

macro_rules! select_tournaments {
    ($rest:literal) => {
        concat!(
            "SELECT t.*, c.slug, r.game, r.settings FROM tournaments t
             JOIN contests c ON c.id = t.contest_id JOIN rulesets r ON r.id = t.ruleset_id ",
            $rest
        )
    };
}
use select_tournaments;

/// A tournament's pairings by round and table, with their results so far.
struct History {
    matches: Vec<formats::Match>,
    /// The stored matches of each pairing, in the order of its legs.
    match_ids: Vec<Vec<i64>>,
}

impl TournamentRow {
    pub async fn seen_by(
        db: &mut PgConnection,
        caller: &Caller,
        id: i64,
    ) -> Result<(Self, Access)> {
        let row = Self::find(db, id).await?;
        let contest = Access::through(db, caller, &row.slug, "tournament").await?;
        Ok((row, contest))
    }

    /// Its contest, for staff who change the tournament.
    async fn ruled_by(db: &mut PgConnection, caller: &Caller, id: i64) -> Result<Access> {
        caller.require_signed_in()?;
        let (_, contest) = Self::seen_by(db, caller, id).await?;
        contest.require_staff()?;
        contest.require_live()?;
        Ok(contest)
    }

    async fn find(db: &mut PgConnection, id: i64) -> Result<Self> {
        let query = sqlx::query_as(select_tournaments!("WHERE t.id = $1"));
        query.bind(id).fetch_optional(db).await?.ok_or(Error::NotFound("tournament"))
    }

    async fn lock(db: &mut PgConnection, id: i64) -> Result<Self> {
        let query = sqlx::query_as(select_tournaments!("WHERE t.id = $1 FOR NO KEY UPDATE OF t"));
        query.bind(id).fetch_optional(db).await?.ok_or(Error::NotFound("tournament"))
    }

    fn format(&self) -> formats::Tournament {
        formats::Tournament::new(self.plan.0.clone(), self.seed.cast_unsigned())
    }

    fn changed(&self) -> Change {
        Change::Tournament { contest: self.slug.clone(), id: self.id }
    }

    /// The rounds up to `last_round`, or all of them.
    async fn history(&self, db: &mut PgConnection, last_round: Option<i32>) -> Result<History> {
        let (format, last_round) = (self.format(), last_round.unwrap_or(i32::MAX));
        let mut matches: Vec<formats::Match> = sqlx::query_scalar(
            "SELECT pairing FROM pairings WHERE tournament_id = $1 AND round <= $2
             ORDER BY round, table_number",
        )
        .bind(self.id)
        .bind(last_round)
        .fetch(&mut *db)
        .map_ok(|pairing: Json<Pairing>| formats::Match::new(pairing.0))
        .try_collect()
        .await?;
        let mut match_ids = vec![Vec::new(); matches.len()];
        let mut legs = sqlx::query_as::<_, (i64, i32, i32, i32, Option<Json<MatchResult>>)>(
            "SELECT id, round, table_number, leg, result FROM matches
             WHERE tournament_id = $1 AND round <= $2",
        )
        .bind(self.id)
        .bind(last_round)
        .fetch(db);
        while let Some((id, round, table, leg, result)) = legs.try_next().await? {
            let key = (round.cast_unsigned(), table.cast_unsigned());
            let at = matches
                .binary_search_by_key(&key, |each| (each.pairing.round, each.pairing.table))
                .map_err(|_| Error::internal(format!("match {id} has no pairing")))?;
            match_ids[at].push(id);
            if let Some(result) = result {
                format.record(&mut matches[at], leg.cast_unsigned(), &result.tally());
            }
        }
        match_ids.iter_mut().for_each(|ids| ids.sort_unstable());
        Ok(History { matches, match_ids })
    }
}

/// The games that a table of so many bots plays on each seed.
fn leg_games(game: stallmanite_referee::Game, bots: usize, at_most: Option<i32>) -> usize {
    game.lineups(bots).len().min(at_most.map_or(usize::MAX, |games| games as usize))
}

/// A tournament that has ended is no longer hidden once its last round is revealed.
async fn lift_spent_cover(db: &mut PgConnection, id: i64) -> Result<()> {
    let query = sqlx::query(
        "UPDATE tournaments t SET revealed_rounds = NULL
         WHERE id = $1 AND ended_at IS NOT NULL
           AND revealed_rounds >= (SELECT max(round) FROM pairings WHERE tournament_id = $1)",
    );
    query.bind(id).execute(db).await?;
    Ok(())
}
