//! Tournaments. The formats decide who plays whom; this stores their pairings and results.

mod advance;
mod control;
mod entrants;
mod history;
mod overview;
mod standings;
mod start;
mod summary;
mod view;

use chrono::{DateTime, Utc};
pub(crate) use history::Histories;
pub use overview::RoundProgress;
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_formats::{self as formats, Plan};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::Ruleset;
use stallmanite_types::{Change, Error, Result, TournamentStatus};
pub(crate) use standings::final_ranks;
pub use view::TournamentView;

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
    games_hidden: i64,
    revision: i64,
    matches_open: i32,
    created_at: DateTime<Utc>,
    ended_at: Option<DateTime<Utc>>,
    request: String,
    awaited: Option<i32>,
    extensions_until: Option<DateTime<Utc>>,
    entries_at: DateTime<Utc>,
    cancelled_for: Option<String>,
    next_match_id: Option<i64>,
    next_game_id: Option<i64>,
    ids_left: Option<i64>,
}

macro_rules! select_tournaments {
    ($rest:literal) => {
        concat!(
            "SELECT t.*, c.slug, r.game, r.settings, r.package, p.manifest FROM tournaments t
             JOIN contests c ON c.id = t.contest_id JOIN rulesets r ON r.id = t.ruleset_id
             LEFT JOIN game_packages p ON p.sha256 = r.package ",
            $rest
        )
    };
}
use select_tournaments;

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

    /// For the list of rulings.
    fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("#{}", self.id))
    }

    fn changed(&self) -> Change {
        Change::Tournament { contest: self.slug.clone(), id: self.id }
    }
}

/// The games that a table of so many bots plays on each seed.
fn leg_games(game: &stallmanite_referee::Description, bots: usize, at_most: Option<i32>) -> usize {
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
