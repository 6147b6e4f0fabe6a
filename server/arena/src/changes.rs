//! Tells every server what changed, through PostgreSQL's notifications.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::postgres::{PgListener, PgNotification};
use sqlx::{Executor, PgConnection, PgPool};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::access::Access;
use crate::{Arena, Caller, Change, Error, Result};

const CHANNEL: &str = "stallmanite";
const LONGEST_SILENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Notice {
    change: Change,
    /// In a contest, its staff hear it too.
    admins_only: bool,
}

/// The changes from now on that one caller may know of.
pub struct Subscription {
    arena: Arena,
    caller: Caller,
    notices: broadcast::Receiver<Notice>,
    /// Received, and kept until it is known whether the caller may hear it.
    held: Option<Notice>,
    /// For each contest heard of: whether the caller is its staff, or `None` if they cannot see it.
    places: HashMap<String, Option<bool>>,
}

impl Subscription {
    /// The next change, or `None` once the arena is stopping. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Option<Change> {
        loop {
            let notice = match self.held.clone() {
                Some(notice) => notice,
                None => self.receive().await?,
            };
            self.held = Some(notice.clone());
            // Boxed, or every future that waits for a change would be as large as a query's.
            let heard = Box::pin(self.may_hear(&notice)).await;
            self.held = None;
            match heard {
                Ok(true) => return Some(notice.change),
                Ok(false) => {}
                Err(_) => return Some(Change::Missed),
            }
        }
    }

    async fn receive(&mut self) -> Option<Notice> {
        let notice = match self.arena.0.closing.run_until_cancelled(self.notices.recv()).await? {
            Ok(notice) => notice,
            Err(RecvError::Lagged(_)) => Notice { change: Change::Missed, admins_only: false },
            Err(RecvError::Closed) => return None,
        };
        // Every change to a contest's visibility or people is announced as one of these.
        match &notice.change {
            Change::Contest { contest } => drop(self.places.remove(contest)),
            Change::Missed => self.places.clear(),
            _ => {}
        }
        Some(notice)
    }

    async fn may_hear(&mut self, notice: &Notice) -> Result<bool> {
        let Some(slug) = notice.change.contest().filter(|_| !self.caller.is_admin()) else {
            return Ok(self.caller.is_admin() || !notice.admins_only);
        };
        if !self.places.contains_key(slug) {
            let access = Access::to(&mut *self.arena.connection().await?, &self.caller, slug).await;
            let place = match access {
                Ok(access) => Some(access.is_staff()),
                Err(Error::NotFound(_)) => None,
                Err(error) => return Err(error),
            };
            self.places.insert(slug.into(), place);
        }
        Ok(self.places[slug].is_some_and(|staff| staff || !notice.admins_only))
    }
}

impl Change {
    fn contest(&self) -> Option<&str> {
        match self {
            Self::Contest { contest }
            | Self::Leaderboard { contest }
            | Self::Tournament { contest, .. }
            | Self::Match { contest, .. }
            | Self::HandIn { contest, .. } => Some(contest),
            Self::Queue | Self::Missed => None,
        }
    }
}

impl Arena {
    /// Listens for changes made by any server or worker on this database.
    pub fn subscribe(&self, caller: &Caller) -> Subscription {
        let (arena, caller, notices) = (self.clone(), caller.clone(), self.0.notices.subscribe());
        Subscription { arena, caller, notices, held: None, places: HashMap::new() }
    }
}

/// Tells everyone of a change, when and if the transaction commits.
pub(crate) async fn announce(db: &mut PgConnection, change: Change) -> Result<()> {
    let admins_only = change == Change::Queue;
    send(db, Notice { change, admins_only }).await
}

/// For progress in a hidden round, whose very timing says something of its results.
pub(crate) async fn announce_to_admins(db: &mut PgConnection, change: Change) -> Result<()> {
    send(db, Notice { change, admins_only: true }).await
}

async fn send(db: &mut PgConnection, notice: Notice) -> Result<()> {
    let payload = serde_json::to_string(&notice).map_err(Error::internal)?;
    sqlx::query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(payload).execute(db).await?;
    Ok(())
}

pub(crate) async fn listen(pool: &PgPool) -> sqlx::Result<PgListener> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.eager_reconnect(false);
    listener.listen(CHANNEL).await?;
    Ok(listener)
}

/// `None` once the connection is lost, even if a firewall dropped it without a word.
async fn receive(listener: &mut PgListener) -> Option<PgNotification> {
    loop {
        match timeout(LONGEST_SILENCE, listener.try_recv()).await {
            Ok(received) => return received.ok().flatten(),
            Err(_) => timeout(LONGEST_SILENCE, listener.execute("SELECT")).await.ok()?.ok()?,
        };
    }
}

/// Passes notifications on to this process's subscribers for ever, and tells `away` whether the
/// database can be reached.
pub(crate) async fn relay(
    mut connected: Option<PgListener>,
    pool: PgPool,
    to: broadcast::Sender<Notice>,
    away: watch::Sender<bool>,
) {
    loop {
        if let Some(mut listener) = connected {
            while let Some(notification) = receive(&mut listener).await {
                // A newer release may announce what this one does not know.
                if let Ok(notice) = serde_json::from_str(notification.payload()) {
                    to.send(notice).ok();
                }
            }
        }
        connected = listen(&pool).await.ok();
        let was_away = away.send_replace(connected.is_none());
        match (&connected, was_away) {
            (None, false) => tracing::warn!("the database is away"),
            (None, true) => sleep(Duration::from_millis(250)).await,
            (Some(_), _) => {
                tracing::info!("connected to the database again");
                to.send(Notice { change: Change::Missed, admins_only: false }).ok();
            }
        }
    }
}
