//! How a process that plays games shows that it is alive.

use stallmanite_ground::changes::announce;
use stallmanite_kit::Builder;
use stallmanite_types::{Change, Result};

use crate::Matches;

/// A process that plays games.
pub struct WorkerRecord {
    pub id: i64,
    pub threads: usize,
}

impl Matches {
    /// Tells admins that this process is alive, and how many games it has played.
    pub async fn report_in(&self, worker: &WorkerRecord, games: usize) -> Result<()> {
        let host = rustix::system::uname();
        let mut db = self.db.connection().await?;
        let new = sqlx::query_scalar(
            "INSERT INTO workers (id, name, threads, games, lacks, builds, unconfined)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE SET games = $4, lacks = $5, builds = $6, seen_at = now()
             RETURNING started_at = seen_at",
        )
        .bind(worker.id)
        .bind(format!("{}:{}", host.nodename().to_string_lossy(), std::process::id()))
        .bind(worker.threads as i32)
        .bind(games as i64)
        .bind(self.people.compilers.lacks())
        .bind(self.people.compilers.builds())
        .bind(Builder::can_confine().err());
        if new.fetch_one(&mut *db).await? {
            announce(&mut db, Change::Queue).await?;
        }
        Ok(())
    }

    pub async fn report_out(&self, worker: &WorkerRecord) -> Result<()> {
        let mut db = self.db.connection().await?;
        sqlx::query("DELETE FROM workers WHERE id = $1").bind(worker.id).execute(&mut *db).await?;
        announce(&mut db, Change::Queue).await
    }
}
