//! The handle on everything: the database, the referee and this process's caches.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool, Postgres, Transaction};
use stallmanite_referee::Referee;
use tokio::sync::{Mutex, Semaphore, broadcast, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::changes::{self, Notice};
use crate::connections::{self, PATIENCE, pool_options};
use crate::hand_ins::Arrivals;
use crate::ratings::Boards;
use crate::tournaments::Histories;
use crate::workshop::Compilers;
use crate::{Error, Limits, Result, accounts, copying, packages, queue};

/// How long a call waits its turn at a database that is only busy.
const PATIENCE_IF_BUSY: Duration = Duration::from_secs(20);
const CONNECTIONS: u32 = 11;

/// What a process brings to the arena.
pub struct Options {
    pub referee: Arc<Referee>,
    /// A bearer token for the account `admin`. It is never stored.
    pub admin_token: Option<String>,
    pub limits: Limits,
}

impl Options {
    /// No admin token, and the default limits.
    pub fn new(referee: Arc<Referee>) -> Self {
        Self { referee, admin_token: None, limits: Limits::default() }
    }
}

/// A cheap handle to clone. Any number of processes may open the same database.
#[derive(Clone)]
pub struct Arena(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    /// Tells this process from the others.
    pub id: i64,
    pool: PgPool,
    /// Whether the listener has lost the database and cannot get it back.
    away: watch::Receiver<bool>,
    pub referee: Arc<Referee>,
    pub admin_token: Option<[u8; 32]>,
    pub limits: Limits,
    pub sign_on: std::sync::OnceLock<crate::SignOnPolicy>,
    pub hashing: Threads,
    /// Bounds the guesses that are counted and not yet judged.
    pub guessing: Semaphore,
    pub arrivals: Arrivals,
    /// Held while this process checks a hand-in for want of workers.
    pub checking: Mutex<()>,
    pub compilers: Compilers,
    pub packages: packages::Loaded,
    pub boards: Boards,
    pub histories: Histories,
    pub copying: copying::Findings,
    /// Bounds the memory of the answers that are being made.
    pub large_answers: Arc<Semaphore>,
    /// Also bounds those whose reader has hung up.
    pub unpacking: Threads,
    pub notices: broadcast::Sender<Notice>,
    pub closing: CancellationToken,
    _relay: AbortOnDropHandle<()>,
}

impl Arena {
    /// Connects to PostgreSQL and brings its schema up to date.
    pub async fn open(database_url: &str, options: Options) -> Result<Self> {
        let address = connections::address(database_url)?;
        migrate(address.connect().await?).await?;
        let pool = pool_options(CONNECTIONS).acquire_timeout(PATIENCE_IF_BUSY);
        let pool = pool.connect_lazy_with(address.clone());
        queue::migrate(&pool).await?;

        let ((notices, _), (tell_away, away)) = (broadcast::channel(1024), watch::channel(false));
        // A listener that was given up may keep its connection for a while.
        let own_pool = pool_options(4).connect_lazy_with(address);
        let first = changes::listen(&own_pool).await;
        let relay = changes::relay(first.ok(), own_pool, notices.clone(), tell_away);
        let admin_token = options.admin_token.as_deref().map(str::trim).filter(|t| !t.is_empty());
        Ok(Self(Arc::new(Shared {
            id: RandomState::new().hash_one(()).cast_signed(),
            pool,
            away,
            admin_token: admin_token.map(accounts::digest),
            referee: options.referee,
            limits: options.limits,
            sign_on: Default::default(),
            hashing: Threads::new(4),
            guessing: Semaphore::new(4),
            arrivals: Arrivals::default(),
            checking: Mutex::default(),
            compilers: Compilers::default(),
            packages: packages::Loaded::default(),
            boards: Boards::default(),
            histories: Histories::default(),
            copying: copying::Findings::default(),
            large_answers: Arc::new(Semaphore::new(2)),
            unpacking: Threads::new(2),
            notices,
            closing: CancellationToken::new(),
            _relay: AbortOnDropHandle::new(tokio::spawn(relay)),
        })))
    }

    /// Succeeds if the database answers.
    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT FROM server").execute(&mut *self.connection().await?).await?;
        Ok(())
    }

    /// For graphile_worker, which takes its own connections.
    pub(crate) fn pool(&self) -> &PgPool {
        &self.0.pool
    }

    pub(crate) async fn connection(&self) -> Result<PoolConnection<Postgres>> {
        self.unless_away(self.0.pool.acquire()).await
    }

    pub(crate) async fn begin(&self) -> Result<Transaction<'static, Postgres>> {
        self.begin_with("BEGIN").await
    }

    /// A read-only transaction in which every query sees the same moment.
    pub(crate) async fn snapshot(&self) -> Result<Transaction<'static, Postgres>> {
        self.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY").await
    }

    pub(crate) async fn begin_with(
        &self,
        sql: &'static str,
    ) -> Result<Transaction<'static, Postgres>> {
        self.unless_away(self.0.pool.begin_with(sql)).await
    }

    async fn unless_away<T>(&self, acquire: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        let gone = async {
            tokio::time::sleep(PATIENCE).await;
            self.0.away.clone().wait_for(|&away| away).await.ok();
        };
        tokio::select! {
            acquired = Box::pin(acquire) => Ok(acquired?),
            () = gone => Err(Error::Unavailable("the database does not answer".into())),
        }
    }
}

async fn migrate(mut db: PgConnection) -> Result<()> {
    use sqlx::migrate::MigrateError::{Execute, VersionMissing};
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut db).await?;
    if encoding != "UTF8" {
        return Err(Error::internal(format!(
            "the database's encoding is {encoding}: make one with `createdb -E UTF8 -T template0`"
        )));
    }
    match sqlx::migrate!("../../migrations").run_direct(None, &mut db, false).await {
        Ok(()) => Ok(db.close().await?),
        Err(Execute(error)) => Err(error.into()),
        Err(VersionMissing(_)) => {
            Err(Error::internal("the database belongs to a newer release: upgrade this program"))
        }
        Err(error) => Err(Error::internal(error)),
    }
}

/// Runs blocking work off the async threads, so many at a time as to bound its memory.
pub(crate) struct Threads(Arc<Semaphore>);

impl Threads {
    fn new(at_most: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Arc::new(Semaphore::new(cores.clamp(2, at_most))))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        // The thread keeps the permit, since it goes on when a client hangs up.
        let permit = self.0.clone().acquire_owned().await.map_err(Error::internal)?;
        blocking(move || (work(), permit).0).await
    }
}

/// Runs blocking work off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)
}
