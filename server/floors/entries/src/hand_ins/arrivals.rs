//! The hand-ins that have arrived and are not yet in the database.
//!
//! A busy server can take seconds to store one, and a final may start a second after the deadline.

use std::sync::{Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_types::Result;

use crate::Entries;

/// The times of arrival of those that this process is storing.
#[derive(Default)]
pub(crate) struct Arrivals(Mutex<Vec<DateTime<Utc>>>);

/// One of them, until this is dropped.
pub(super) struct Arrival {
    entries: Entries,
    pub at: DateTime<Utc>,
}

impl Arrivals {
    fn times(&self) -> MutexGuard<'_, Vec<DateTime<Utc>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stored_until(&self) -> DateTime<Utc> {
        let times = self.times();
        times.iter().min().copied().unwrap_or_else(Utc::now)
    }
}

impl Arrival {
    pub fn now(entries: &Entries) -> Self {
        let mut times = entries.arrivals.times();
        let at = Utc::now();
        times.push(at);
        Self { entries: entries.clone(), at }
    }
}

impl Drop for Arrival {
    fn drop(&mut self) {
        let mut times = self.entries.arrivals.times();
        if let Some(own) = times.iter().position(|&at| at == self.at) {
            times.swap_remove(own);
        }
    }
}

impl Entries {
    /// Tells the other processes how far this one has come.
    pub async fn report_arrivals(&self) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO receivers (id, stored_until) VALUES ($1, $2)
             ON CONFLICT (id) DO UPDATE SET stored_until = $2, seen_at = now()",
        );
        let query = query.bind(self.db.process_id).bind(self.arrivals.stored_until());
        query.execute(&mut *self.db.connection().await?).await?;
        Ok(())
    }

    /// Whether a live process may still be storing a hand-in that arrived by this time.
    pub(super) async fn still_storing(
        &self,
        db: &mut PgConnection,
        time: DateTime<Utc>,
    ) -> Result<bool> {
        let elsewhere = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM receivers WHERE id <> $1 AND stored_until <= $2
                                                    AND seen_at > now() - interval '15 seconds')",
        );
        Ok(self.arrivals.stored_until() <= time
            || elsewhere.bind(self.db.process_id).bind(time).fetch_one(db).await?)
    }
}
