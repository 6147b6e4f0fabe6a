//! The active bots in order of rating.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::PgConnection;

use crate::access::Access;
use crate::contests::ContestRow;
use crate::course::Roster;
use crate::{Arena, Caller, LeaderboardRow, LeaderboardRowDetails, Page, Paging, Result};

/// It stands for its lines, by rank.
pub(crate) struct Board {
    lines: Vec<Line>,
    /// The indices of the lines, by place.
    by_place: Vec<usize>,
}

impl std::ops::Deref for Board {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines
    }
}

#[derive(sqlx::FromRow)]
pub(crate) struct Line {
    #[sqlx(flatten)]
    pub row: LeaderboardRow,
    /// Its rank when those with no rating come last.
    pub place: i32,
    owner_id: i64,
    language: String,
    benched: bool,
}

impl Line {
    pub fn show(&self, contest: &Access, roster: &Roster) -> LeaderboardRowDetails {
        let mut base = self.row.clone();
        let authors = roster.authors(contest, self.owner_id, &mut base.owner);
        LeaderboardRowDetails {
            base,
            authors,
            language: self.language.clone(),
            benched: self.benched && contest.ladder,
        }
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
        let lines = read(db, contest.id).await?;
        let mut by_place = Vec::from_iter(0..lines.len());
        by_place.sort_by_key(|&at| lines[at].place);
        let board = Arc::new(Board { lines, by_place });
        self.lock().insert(contest.id, (contest.board_revision, board.clone()));
        Ok(board)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<i64, (i64, Arc<Board>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A version with no game in the last fit stands at the prior. Names only order the lines of one
/// rank.
async fn read(db: &mut PgConnection, contest_id: i64) -> Result<Vec<Line>> {
    let query = sqlx::query_as(
        "SELECT rank() OVER (ORDER BY rating DESC, mean_score DESC)::int AS rank,
                rank() OVER (ORDER BY games = 0, rating DESC, mean_score DESC)::int AS place, *
         FROM (
             SELECT b.name AS bot, b.name_key, b.owner_id, u.login AS owner, v.number AS version,
                    v.language, v.benched,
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

impl Arena {
    /// [`Self::leaderboard_details`] in short, as a stranger sees it.
    pub async fn leaderboard(&self, slug: &str, paging: &Paging) -> Result<Page<LeaderboardRow>> {
        self.leaderboard_details(&Caller::stranger(), slug, paging).await?.try_map(|it| Ok(it.base))
    }

    /// A contest's active bots, best first. Hidden rounds count for no one, staff included.
    pub async fn leaderboard_details(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<LeaderboardRowDetails>> {
        self.board_by(caller, slug, paging, |board, at| (&board[at], board[at].row.rank)).await
    }

    /// The leaderboard as pages show it: a bot with no rating comes last, and takes no one's rank.
    pub async fn rated_first(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<LeaderboardRowDetails>> {
        self.board_by(caller, slug, paging, |board, at| {
            let line = &board[board.by_place[at]];
            (line, line.place)
        })
        .await
    }

    /// `nth` gives the line that comes so far down, and the rank to show on it.
    async fn board_by(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
        nth: fn(&Board, usize) -> (&Line, i32),
    ) -> Result<Page<LeaderboardRowDetails>> {
        let mut db = self.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let board = self.0.boards.of(&mut db, &contest).await?;
        let (skipped, size) = (paging.cursor()?.unwrap_or(0usize), paging.size()?);
        let roster = Roster::of(&mut db, &contest).await?;
        let show = |at| {
            let (line, rank) = nth(&board, at);
            let mut row = line.show(&contest, &roster);
            row.base.rank = rank;
            row
        };
        let rows = (skipped..board.len()).take(size + 1).map(show).collect();
        paging.page(rows, |_| skipped + size)
    }
}
