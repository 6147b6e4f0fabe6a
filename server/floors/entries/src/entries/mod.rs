//! Entries: a team of one or more in a contest, which owns its bots, hand-ins, drafts and deadline.

mod data;
mod drafts;
mod history;
mod moves;
mod roster;
mod teams;

use sqlx::PgConnection;
use stallmanite_ground::changes::announce;
use stallmanite_ground::locks::Lock;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::Result;

use crate::bots::entrants_changed;
pub(crate) use data::checked_data;
pub use history::keep_latest_draft;
pub use moves::require_room;
pub(crate) use moves::{absorb, leave, leave_open_contests, part_from_staff_work, place};
pub use roster::Roster;

/// One change of teams at a time in a contest, while nothing is being added to any entry.
pub async fn lock_teams(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    Lock::Entries.wait(db, contest.id).await
}

/// The entry that someone works on, if they have anything in the contest.
pub(crate) async fn entry_of(
    db: &mut PgConnection,
    contest_id: i64,
    user_id: i64,
) -> Result<Option<i64>> {
    let query = "SELECT entry_id FROM authors WHERE contest_id = $1 AND user_id = $2";
    Ok(sqlx::query_scalar(query).bind(contest_id).bind(user_id).fetch_optional(db).await?)
}

/// The entry that someone works on, made if need be. Until the transaction ends, no one joins or
/// leaves it, and no one else adds to it.
pub async fn hold_entry(db: &mut PgConnection, contest_id: i64, user_id: i64) -> Result<i64> {
    Lock::Entries.share(db, contest_id).await?;
    let mut entry_id = entry_of(db, contest_id, user_id).await?;
    if entry_id.is_none() {
        // Two first requests at once must make one entry.
        let lock = sqlx::query("SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE");
        lock.bind(user_id).execute(&mut *db).await?;
        entry_id = entry_of(db, contest_id, user_id).await?;
    }
    let Some(entry_id) = entry_id else { return start_entry(db, contest_id, user_id).await };
    let lock = sqlx::query("SELECT FROM entries WHERE id = $1 FOR NO KEY UPDATE");
    lock.bind(entry_id).execute(db).await?;
    Ok(entry_id)
}

/// Puts someone alone in a new entry.
async fn start_entry(db: &mut PgConnection, contest_id: i64, user_id: i64) -> Result<i64> {
    let query = sqlx::query_scalar(
        "WITH new AS (INSERT INTO entries (contest_id) VALUES ($1) RETURNING id)
         INSERT INTO authors SELECT $1, $2, id FROM new
         ON CONFLICT (contest_id, user_id) DO UPDATE SET entry_id = excluded.entry_id
         RETURNING entry_id",
    );
    Ok(query.bind(contest_id).bind(user_id).fetch_one(db).await?)
}

/// Tells everyone that a contest's people have changed, and with them its deadlines and entries.
pub(crate) async fn people_changed(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    announce(db, contest.changed()).await?;
    entrants_changed(db, contest.id, &contest.slug).await
}
