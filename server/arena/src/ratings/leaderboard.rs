//! The active bots in order of rating.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::PgConnection;

use crate::contests::ContestRow;
use crate::{Arena, LeaderboardRow, Page, Paging, Result};

type Board = Arc<[LeaderboardRow]>;

/// Each contest's leaderboard at its last revision, so that a page of it costs one small query.
#[derive(Default)]
pub(crate) struct Boards(Mutex<HashMap<i64, (i64, Board)>>);

impl Boards {
    pub async fn of(&self, db: &mut PgConnection, contest: &ContestRow) -> Result<Board> {
        let kept = self.lock().get(&contest.id).cloned();
        if let Some((_, board)) = kept.filter(|(revision, _)| *revision == contest.board_revision) {
            return Ok(board);
        }
        let board: Board = read(db, contest.id).await?.into();
        self.lock().insert(contest.id, (contest.board_revision, board.clone()));
        Ok(board)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<i64, (i64, Board)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A version that is newer than the last fit stands at the prior. Names only order the lines of
/// one rank.
async fn read(db: &mut PgConnection, contest_id: i64) -> Result<Vec<LeaderboardRow>> {
    let query = sqlx::query_as(
        "SELECT rank() OVER (ORDER BY rating DESC, mean_score DESC)::int AS rank, * FROM (
             SELECT b.name AS bot, b.name_key, u.login AS owner, v.number AS version,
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
    let mut rows: Vec<LeaderboardRow> = query.bind(contest_id).fetch_all(db).await?;
    if let Some(last) = rows.last_mut() {
        last.close_to_next = false;
    }
    Ok(rows)
}

impl Arena {
    /// A contest's active bots, best first. Hidden rounds count for no one, admins included.
    pub async fn leaderboard(&self, slug: &str, paging: &Paging) -> Result<Page<LeaderboardRow>> {
        let mut db = self.connection().await?;
        let contest = ContestRow::find(&mut db, slug).await?;
        let board = self.0.boards.of(&mut db, &contest).await?;
        let (skipped, size) = (paging.cursor()?.unwrap_or(0usize), paging.size()?);
        let rows = board.iter().skip(skipped).take(size + 1).cloned().collect();
        paging.page(rows, |_| skipped + size)
    }
}
