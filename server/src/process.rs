//! What a server and a worker do alike as they start and stop.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use stallmanite_arena::{Arena, ErrorKind, Options};
use stallmanite_referee::{Compiler, Referee};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::Database;
use crate::logs::{LogFormat, Logs};

/// How long a start waits for a database that is not up yet, as when both start together.
const DATABASE_PATIENCE: Duration = Duration::from_secs(15);

pub(crate) struct Process {
    pub runtime: Runtime,
    /// Cancelled by SIGTERM or Ctrl-C.
    pub stop: CancellationToken,
    is_interrupted: Arc<AtomicBool>,
    _logs: Logs,
}

impl Process {
    pub fn start(log_format: LogFormat) -> anyhow::Result<Self> {
        crate::allocator::keep_level();
        let logs = Logs::start(log_format);
        // Every browser holds a few connections, and 1,024 files is a common default.
        let files = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });

        let runtime = Runtime::new()?;
        let stop = CancellationToken::new();
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let (stopping, by_hand) = (stop.clone(), is_interrupted.clone());
        let context = runtime.enter();
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        drop(context);
        runtime.spawn(async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => by_hand.store(true, Ordering::Relaxed),
            }
            tracing::info!("stopping");
            stopping.cancel();
            // A second Ctrl-C does not wait. Whatever was running is taken up again later.
            interrupt.recv().await;
            std::process::exit(130);
        });
        Ok(Self { runtime, stop, is_interrupted, _logs: logs })
    }

    /// Whether it was Ctrl-C that stopped it.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// Listens on the first of `addresses` that this machine has. `flag` is what chooses them.
    pub fn listen(&self, addresses: &[&str], flag: &str) -> anyhow::Result<TcpListener> {
        use io::ErrorKind::{AddrInUse, InvalidInput, PermissionDenied};
        let (address, others) = addresses.split_first().context("no address to listen on")?;
        let error = match self.runtime.block_on(TcpListener::bind(address)) {
            Ok(listener) => return Ok(listener),
            Err(error) => error,
        };
        let hint = match error.kind() {
            AddrInUse => {
                format!("; stop the program that has it, or choose another port with {flag}")
            }
            InvalidInput => "; write it as HOST:PORT, like 127.0.0.1:8080".into(),
            PermissionDenied => format!(
                ". A port below 1024 needs a right that you can give this program with\n\n    \
                 sudo setcap cap_net_bind_service=+ep {}",
                shell_words::quote(&std::env::current_exe()?.to_string_lossy())
            ),
            _ if !others.is_empty() => return self.listen(others, flag),
            _ => String::new(),
        };
        bail!("cannot listen on {address}: {error}{hint}")
    }

    /// Plays games beside `beside` until told to stop, and waits for both to wind down.
    pub async fn play(
        &self,
        arena: Arena,
        workers: usize,
        beside: impl Future<Output = ()>,
    ) -> anyhow::Result<()> {
        if workers > 0 && std::env::var_os("STALLMANITE_LAZY_RUNTIMES").is_none() {
            let arena = arena.clone();
            self.runtime.spawn_blocking(move || arena.people.prepare_languages());
        }
        let stop = self.stop.clone();
        let games = tokio::spawn(async move {
            // A process that has stopped playing must not go on looking healthy.
            let _stop_the_rest = stop.clone().drop_guard();
            arena.run(workers, stop).await;
        });
        beside.await;
        games.await.context("the game workers failed")
    }

    /// Ends every task, without waiting for a game or a compiler that nobody needs any more.
    /// Only then does a private database stop.
    pub fn end(self, database: Database) {
        self.runtime.shutdown_timeout(Duration::from_secs(1));
        drop(database);
    }
}

/// Connects to a database and brings its schema up to date. Compiled bots are kept in `cache_dir`.
pub async fn open_arena(
    database_url: &str,
    cache_dir: Option<&Path>,
    admin_token: Option<String>,
) -> anyhow::Result<Arena> {
    let referee = Arc::new(Referee::new(
        cache_dir,
        Compiler::this_program()?,
        stallmanite_languages::runtime,
    )?);
    let options = || Options { admin_token: admin_token.clone(), ..Options::new(referee.clone()) };
    let arena = patiently(database_url, || Arena::open(database_url, options())).await?;
    cache_dir.inspect(|folder| arena.people.keep_builds_in(&folder.join("builds")));
    Ok(arena)
}

/// Waits for a database that is not up yet.
pub(crate) async fn patiently<T, F>(database_url: &str, open: impl Fn() -> F) -> anyhow::Result<T>
where
    F: Future<Output = stallmanite_arena::Result<T>>,
{
    let started = Instant::now();
    let mut told = false;
    loop {
        let error = match open().await {
            Ok(opened) => return Ok(opened),
            Err(error) => error,
        };
        if error.kind() != ErrorKind::Unavailable || started.elapsed() > DATABASE_PATIENCE {
            bail!("cannot open the database{}: {}", place(database_url), error.detail());
        }
        if !std::mem::replace(&mut told, true) {
            tracing::warn!("waiting for the database{}: {}", place(database_url), error.detail());
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}

/// Where a database is, without the password that its address may hold.
pub(crate) fn place(database_url: &str) -> String {
    // An unescaped `/`, `?` or `#` in a password moves part of it into the host or port.
    let url = url::Url::parse(database_url).ok();
    let url = url.filter(|url| !url[url::Position::BeforePath..].contains('@'));
    let host = url.map(|url| url[url::Position::BeforeHost..url::Position::AfterPath].to_owned());
    host.map_or(" of DATABASE_URL".to_owned(), |host| format!(" at {host}"))
}

/// An address at which a browser on this machine reaches `listener`.
pub(crate) fn local_url(listener: &TcpListener) -> io::Result<String> {
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address = SocketAddr::from((Ipv4Addr::LOCALHOST, address.port()));
    }
    Ok(format!("http://{address}"))
}

/// Writes to standard output. Whether anyone reads it makes no difference to a server.
pub(crate) fn announce(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_is_named_without_its_password() {
        for (url, named) in [
            ("postgres://me:secret@db:5433/cup", " at db:5433/cup"),
            ("postgres://db/cup?password=secret", " at db/cup"),
            ("postgres://me:123/secret@db/cup", " of DATABASE_URL"),
            ("postgres://me:sec#ret@db/cup", " of DATABASE_URL"),
        ] {
            assert_eq!(place(url), named);
        }
    }
}
