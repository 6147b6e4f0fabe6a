//! Locks that hold across all the processes on one database.

use sqlx::PgConnection;
use stallmanite_types::Result;

/// Work that one process at a time does, most often for a contest. The lock ends with its transaction.
#[derive(Clone, Copy)]
pub enum Lock {
    Migration = 0x5374_6d00,
    Ratings,
    Ladder,
    Journals,
    BotName,
    Ids,
    SignOn = 0x5374_6d40,
    /// Shared by whoever adds to an entry, and held alone to move people between entries.
    Entries,
    Packages,
}

impl Lock {
    pub async fn wait(self, db: &mut PgConnection, contest_id: i64) -> Result<()> {
        let query = sqlx::query("SELECT pg_advisory_xact_lock($1, $2)");
        query.bind(self as i32).bind(contest_id as i32).execute(db).await?;
        Ok(())
    }

    pub async fn wait_for_text(self, db: &mut PgConnection, text: &str) -> Result<()> {
        let query = sqlx::query("SELECT pg_advisory_xact_lock($1, hashtext($2))");
        query.bind(self as i32).bind(text).execute(db).await?;
        Ok(())
    }

    /// Keeps out only those who [`Self::wait`].
    pub async fn share(self, db: &mut PgConnection, id: i64) -> Result<()> {
        let query = sqlx::query("SELECT pg_advisory_xact_lock_shared($1, $2)");
        query.bind(self as i32).bind(id as i32).execute(db).await?;
        Ok(())
    }

    pub async fn try_take(self, db: &mut PgConnection, contest_id: i64) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock($1, $2)");
        Ok(query.bind(self as i32).bind(contest_id as i32).fetch_one(db).await?)
    }
}
