//! Lanes, and what they are charged.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_types::{MatchKind, Result};

/// The most that one build is charged. The clock times it, and may count a wait for a compiler.
const DEAREST_BUILD: Duration = Duration::from_secs(5);

/// Who is charged for some work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Payer {
    /// For what a person asks for and waits for: runs, hand-ins, trials and challenges.
    Account,
    /// For what follows from having a bot: the ladder and practice.
    Entry,
    /// For marking.
    Contest,
    Tournament,
}

impl Payer {
    pub fn of(kind: MatchKind) -> Self {
        match kind {
            MatchKind::Run | MatchKind::Trial | MatchKind::Challenge => Self::Account,
            MatchKind::Ladder | MatchKind::Practice => Self::Entry,
            MatchKind::Marking => Self::Contest,
            MatchKind::Tournament => Self::Tournament,
        }
    }
}

/// One payer's work of one kind, in one contest.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Lane {
    pub contest_id: i64,
    pub kind: MatchKind,
    /// The id of [its kind's payer](Payer::of).
    pub payer_id: i64,
    /// The versions that a worker must have. A run is played under any, and has none, or the
    /// [address](crate::jobs::address) of the worker that it was passed on to.
    pub engine: String,
    /// What waits in it are a ladder's games for a version that has had its first.
    pub is_late: bool,
}

/// A lane as it stands.
#[derive(sqlx::FromRow)]
pub struct LaneState {
    pub id: i64,
    #[sqlx(flatten)]
    pub lane: Lane,
    /// The job that will take its next turn.
    pub ticket: Option<i64>,
    pub(super) turn: i64,
    pub is_paused: bool,
    /// The CPU seconds that its payer has lately used.
    pub recent: f64,
    pub(super) now: DateTime<Utc>,
}

impl Lane {
    /// Stores the lane if it is new, and locks it. Its ticket is kept only if its place still holds.
    pub(super) async fn open(&self, db: &mut PgConnection) -> Result<LaneState> {
        let query = sqlx::query_scalar(
            "INSERT INTO lanes AS l (payer, payer_id, kind, contest_id, engine, is_late)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (payer_id, kind, contest_id, engine) DO UPDATE
             SET is_late = $6, ticket = CASE WHEN l.is_late = $6 THEN l.ticket END RETURNING id",
        )
        .bind(Payer::of(self.kind))
        .bind(self.payer_id)
        .bind(self.kind)
        .bind(self.contest_id)
        .bind(&self.engine)
        .bind(self.is_late);
        let id = query.fetch_one(&mut *db).await?;
        Ok(LaneState::lock(db, id).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// Charges its payer for building a bot, which `took` so long.
    pub async fn charge_build(&self, db: &mut PgConnection, took: Duration) -> Result<()> {
        let seconds = took.min(DEAREST_BUILD).as_secs_f64();
        self.open(db).await?.charge(db, seconds, seconds, 0).await
    }
}

impl LaneState {
    /// `None` if its contest is gone.
    pub async fn lock(db: &mut PgConnection, id: i64) -> Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT l.*, is_paused, recent, now() FROM lanes l JOIN lane_states USING (id)
             WHERE id = $1 FOR NO KEY UPDATE OF l",
        );
        Ok(query.bind(id).fetch_optional(db).await?)
    }

    /// Adds CPU seconds to its recent use, or takes them off, and notes what was really `spent` on
    /// so many `games`.
    pub async fn charge(
        &mut self,
        db: &mut PgConnection,
        seconds: f64,
        spent: f64,
        games: usize,
    ) -> Result<()> {
        let query = sqlx::query(
            "UPDATE lanes SET used = greatest(0, faded(used, used_at) + $2), used_at = now(),
                              total = total + $3, games = games + $4 WHERE id = $1",
        );
        query.bind(self.id).bind(seconds).bind(spent).bind(games as i64).execute(db).await?;
        self.recent = (self.recent + seconds).max(0.);
        Ok(())
    }
}
