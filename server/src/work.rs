use std::path::PathBuf;

use tokio::net::TcpListener;

use crate::process::{Process, announce, local_url, open_arena};
use crate::{Database, LogFormat, health, http};

/// How to run game workers without a site.
pub struct WorkOptions {
    /// Games played at once by this process.
    pub workers: usize,
    /// `HOST:PORT` for `/healthz` and `/metrics`, if they are wanted.
    pub listen: Option<String>,
    /// Holds compiled bots.
    pub cache_dir: Option<PathBuf>,
    pub log_format: LogFormat,
}

/// Plays the games queued in the database at `DATABASE_URL` until SIGTERM or Ctrl-C.
pub fn work(options: &WorkOptions) -> anyhow::Result<()> {
    let database = Database::external()?.ok_or_else(|| {
        anyhow::anyhow!("set DATABASE_URL to the PostgreSQL that the server uses")
    })?;
    let process = Process::start(options.log_format)?;
    let listener = options
        .listen
        .as_deref()
        .map(|address| process.listen(&[address], "--listen"))
        .transpose()?;
    let worked = process.runtime.block_on(run(&process, listener, &database, options));
    process.end(database);
    worked
}

async fn run(
    process: &Process,
    listener: Option<TcpListener>,
    database: &Database,
    options: &WorkOptions,
) -> anyhow::Result<()> {
    let metrics = health::record_metrics()?;
    let arena = open_arena(database.url(), options.cache_dir.as_deref(), None);
    let Some(arena) = process.stop.run_until_cancelled(arena).await.transpose()? else {
        return Ok(());
    };
    announce(&format!("Stallmanite is ready to play games, {} at a time", options.workers));
    if let Some(listener) = &listener {
        announce(&format!("/healthz and /metrics are at {}", local_url(listener)?));
    }

    let routes = http::wrap(health::router(arena.clone(), metrics), 0);
    let answer = async {
        if let Some(listener) = listener {
            http::serve(listener, routes, None, process.stop.clone()).await;
        }
    };
    process.play(arena, options.workers, answer).await
}
