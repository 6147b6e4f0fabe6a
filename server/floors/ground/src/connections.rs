//! Connections to PostgreSQL, and what they assume of it.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection};
use stallmanite_types::Result;

/// How long a call waits for a database that is away before it is [`stallmanite_types::Error::Unavailable`].
pub(crate) const PATIENCE: Duration = Duration::from_secs(2);

/// A process that is paused or cut off would keep its locks, and stall all who need them. So
/// PostgreSQL ends a transaction that is silent for 20 s, and a connection that is deaf for 30.
///
/// A tournament makes a table a thousand times larger at a stroke, so a plan kept from before
/// would scan it. And no query here is worth compiling.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '20s';
    SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = '30s';
    SET plan_cache_mode = force_custom_plan; SET jit = off";

pub(crate) fn address(database_url: &str) -> Result<PgConnectOptions> {
    let address: PgConnectOptions = database_url.parse()?;
    // PgBouncer refuses this parameter, and since PostgreSQL 12 floats are exact without it.
    Ok(address.extra_float_digits(None).disable_statement_logging())
}

pub fn pool_options(connections: u32) -> PgPoolOptions {
    PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .idle_timeout(Duration::from_secs(60))
        .after_release(|db, _| {
            // Or each connection would keep the buffers of the largest batch that it ever carried.
            db.shrink_buffers();
            Box::pin(async { Ok(true) })
        })
        .after_connect(|db, _| Box::pin(async move { db.execute(SETTINGS).await.map(drop) }))
}

/// Keeps a transaction from falling silent during long work that does not use it.
pub async fn keeping_alive<T>(
    tx: &mut PgConnection,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut work = Box::pin(work);
    loop {
        match tokio::time::timeout(Duration::from_secs(3), &mut work).await {
            Ok(done) => return done,
            Err(_) => tx.execute("SELECT").await?,
        };
    }
}

/// A connection keeps a buffer as large as the largest row that it has read, so one that has just
/// read so many `bytes` is closed instead of going back to the pool.
pub fn release_after(mut db: sqlx::pool::PoolConnection<sqlx::Postgres>, bytes: usize) {
    if bytes > 512 << 10 {
        db.close_on_drop();
    }
}
