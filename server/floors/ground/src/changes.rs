//! Tells every server what changed, through PostgreSQL's notifications.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::postgres::{PgListener, PgNotification};
use sqlx::{Executor, PgConnection, PgPool};
use stallmanite_types::{Change, Error, Result};
use tokio::sync::{broadcast, watch};
use tokio::time::{sleep, timeout};

const CHANNEL: &str = "stallmanite";
const LONGEST_SILENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Notice {
    pub change: Change,
    /// In a contest, its staff hear it too.
    pub admins_only: bool,
}

/// Tells everyone of a change, when and if the transaction commits.
pub async fn announce(db: &mut PgConnection, change: Change) -> Result<()> {
    let admins_only = change == Change::Queue;
    send(db, Notice { change, admins_only }).await
}

/// For progress in a hidden round, whose very timing says something of its results.
pub async fn announce_to_admins(db: &mut PgConnection, change: Change) -> Result<()> {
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
