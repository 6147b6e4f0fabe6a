//! The active bots in order of rating.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::PgConnection;
use stallmanite_entries::entries::Roster;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{LeaderboardRow, Page, Paging, Result};

use crate::Reports;

/// By rank.
type Board = Vec<Line>;

#[derive(sqlx::FromRow)]
pub(crate) struct Line {
    #[sqlx(flatten)]
    pub row: LeaderboardRow,
    entry_id: i64,
    public_login: bool,
}

impl Line {
    pub fn show(&self, contest: &Access, roster: &Roster) -> LeaderboardRow {
        let mut row = self.row.clone();
        row.authors = roster.authors(contest, self.entry_id, self.public_login, &mut row.owner);
        row.benched &= contest.ladder;
        row
    }
}

/// Each contest's leaderboard at its last revision, so that a page of it costs one small query.
#[derive(Default)]
pub(crate) struct Boards(Mutex<HashMap<i64, (i64, Arc<Board>)>>);

impl Boards {
    pub async fn of(&self, db: &mut PgConnection, contest: &ContestRow) -> Result<Arc<Board>> {
        let kept = self.lock().get(&contest.id).cloned();
        if let Some((_, board)) = kept.filter(|(revision, _)| *revision == contest.board_revision) {
            return Ok(board);
        }
        let board = Arc::new(read(db, contest.id).await?);
        self.lock().insert(contest.id, (contest.board_revision, board.clone()));
        Ok(board)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<i64, (i64, Arc<Board>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A version with no game in the last fit comes last, with the prior as its rating. Names only
/// order the lines of one rank.
async fn read(db: &mut PgConnection, contest_id: i64) -> Result<Vec<Line>> {
    let query = sqlx::query_as(
        "SELECT rank() OVER (ORDER BY games = 0, rating DESC, mean_score DESC)::int AS rank, *
         FROM (
             SELECT b.id, b.name AS bot, b.name_key, b.entry_id, u.login AS owner, u.public_login,
                    v.number AS version, v.language, v.benched,
                    coalesce(r.rating, 1500) AS rating, coalesce(r.low, -459.964) AS low,
                    coalesce(r.high, 3459.964) AS high, coalesce(r.games, 0) AS games,
                    coalesce(r.mean_score, 0) AS mean_score,
                    coalesce(r.provisional, true) AS provisional,
                    coalesce(r.close_to_next, true) AS close_to_next
             FROM bots b JOIN users u ON u.id = b.owner_id
             JOIN versions v ON v.id = b.active_version_id LEFT JOIN ratings r USING (original_id)
             WHERE b.contest_id = $1 AND NOT b.withdrawn AND NOT b.disqualified) board
         ORDER BY 1, name_key",
    );
    let mut rows: Vec<Line> = query.bind(contest_id).fetch_all(db).await?;
    if let Some(last) = rows.last_mut() {
        last.row.close_to_next = false;
    }
    Ok(rows)
}

impl Reports {
    /// A contest's active bots, best first. Hidden rounds count for no one, staff included.
    pub async fn leaderboard(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<LeaderboardRow>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let board = self.boards.of(&mut db, &contest).await?;
        let (skipped, size) = (paging.cursor()?.unwrap_or(0usize), paging.size()?);
        let roster = Roster::of(&mut db, &contest).await?;
        let lines = board.iter().skip(skipped).take(size + 1);
        paging.page(lines.map(|line| line.show(&contest, &roster)).collect(), |_| skipped + size)
    }
}
