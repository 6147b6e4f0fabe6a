//! Jobs in graphile_worker, by which a floor leaves work for the floors above it.

use std::time::Duration;

use graphile_worker::sql::add_job::single;
use graphile_worker::{JobSpec, WorkerUtils};
use serde::Serialize;
use sqlx::{PgConnection, PgPool};
use stallmanite_types::{Error, Result};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::connections::keeping_alive;
use crate::locks::Lock;

pub const SCHEMA: &str = "graphile_worker";
pub const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

/// Adds a job in the caller's transaction, and gives its id.
pub async fn add_job(
    db: &mut PgConnection,
    task: &str,
    job: &impl Serialize,
    spec: JobSpec,
) -> Result<i64> {
    let payload = serde_json::to_value(job).map_err(Error::internal)?;
    Ok(*single::add_job(db, SCHEMA, task, payload, spec, false).await.map_err(unavailable)?.id())
}

/// The flag of the jobs that only one process may take.
pub fn address(process_id: i64) -> String {
    format!("worker-{process_id}")
}

/// graphile_worker's errors keep only the text of the database's.
pub fn unavailable(error: impl std::fmt::Display) -> Error {
    Error::Unavailable(error.to_string().into())
}

pub(crate) async fn migrate(pool: &PgPool) -> Result<()> {
    // Processes that start together take turns.
    let mut turn = pool.begin().await?;
    Lock::Migration.wait(&mut turn, 0).await?;
    let utils = WorkerUtils::new(pool.clone(), SCHEMA);
    keeping_alive(&mut turn, async { utils.migrate().await.map_err(unavailable) }).await?;
    Ok(turn.commit().await?)
}

/// Waits out a database that is away or full, so that an outage costs nothing a start.
pub async fn insist<T, F>(stop: &CancellationToken, write: impl Fn() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    loop {
        match write().await {
            Err(Error::Unavailable(error)) if !stop.is_cancelled() => {
                tracing::warn!(%error, "results are waiting for the database");
                stop.run_until_cancelled(sleep(PAUSE_AFTER_ERROR)).await;
            }
            done => return done,
        }
    }
}

/// Does the work for every item, so that a fault in one holds up no other.
pub async fn each<T, F>(items: Vec<T>, work: impl Fn(T) -> F) -> Result<()>
where
    F: Future<Output = Result<()>>,
{
    let mut outcome = Ok(());
    for item in items {
        outcome = outcome.and(work(item).await);
    }
    outcome
}
