//! The handle on the database, which every floor holds.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{ConnectOptions, PgPool, Postgres, Transaction};
use stallmanite_types::{Error, Result};
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::changes::{self, Notice};
use crate::connections::{self, PATIENCE, pool_options};
use crate::{jobs, schema};

/// How long a call waits its turn at a database that is only busy.
const PATIENCE_IF_BUSY: Duration = Duration::from_secs(20);
const CONNECTIONS: u32 = 11;

/// A cheap handle to clone. Any number of processes may open the same database.
#[derive(Clone)]
pub struct Database {
    /// Tells this process from the others.
    pub process_id: i64,
    /// Cancelled when this process begins to stop.
    pub closing: CancellationToken,
    pool: PgPool,
    /// Whether the listener has lost the database and cannot get it back.
    away: watch::Receiver<bool>,
    notices: broadcast::Sender<Notice>,
    _relay: Arc<AbortOnDropHandle<()>>,
}

impl Database {
    /// Connects to PostgreSQL and brings its schema up to date.
    pub async fn open(database_url: &str) -> Result<Self> {
        let address = connections::address(database_url)?;
        schema::migrate(address.connect().await?).await?;
        let pool = pool_options(CONNECTIONS).acquire_timeout(PATIENCE_IF_BUSY);
        let pool = pool.connect_lazy_with(address.clone());
        jobs::migrate(&pool).await?;

        let ((notices, _), (tell_away, away)) = (broadcast::channel(1024), watch::channel(false));
        // A listener that was given up may keep its connection for a while.
        let own_pool = pool_options(4).connect_lazy_with(address);
        let first = changes::listen(&own_pool).await;
        let relay = changes::relay(first.ok(), own_pool, notices.clone(), tell_away);
        Ok(Self {
            process_id: RandomState::new().hash_one(()).cast_signed(),
            closing: CancellationToken::new(),
            pool,
            away,
            notices,
            _relay: Arc::new(AbortOnDropHandle::new(tokio::spawn(relay))),
        })
    }

    /// Every change from now on, whoever may know of it.
    pub fn notices(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }

    /// Succeeds if the database answers.
    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT FROM server").execute(&mut *self.connection().await?).await?;
        Ok(())
    }

    /// For graphile_worker, which takes its own connections.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    pub async fn connection(&self) -> Result<PoolConnection<Postgres>> {
        self.unless_away(self.pool.acquire()).await
    }

    pub async fn begin(&self) -> Result<Transaction<'static, Postgres>> {
        self.begin_with("BEGIN").await
    }

    /// A read-only transaction in which every query sees the same moment.
    pub async fn snapshot(&self) -> Result<Transaction<'static, Postgres>> {
        self.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY").await
    }

    pub async fn begin_with(&self, sql: &'static str) -> Result<Transaction<'static, Postgres>> {
        self.unless_away(self.pool.begin_with(sql)).await
    }

    async fn unless_away<T>(&self, acquire: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        let gone = async {
            tokio::time::sleep(PATIENCE).await;
            self.away.clone().wait_for(|&away| away).await.ok();
        };
        tokio::select! {
            acquired = Box::pin(acquire) => Ok(acquired?),
            () = gone => Err(Error::Unavailable("the database does not answer".into())),
        }
    }
}
