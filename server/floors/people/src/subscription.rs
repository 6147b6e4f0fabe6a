//! The changes that a caller may hear of.

use std::collections::HashMap;

use stallmanite_ground::Database;
use stallmanite_ground::changes::Notice;
use stallmanite_types::{Change, Error, Result};
use tokio::sync::broadcast;
use tokio::sync::broadcast::error::RecvError;

use crate::People;
use crate::access::Access;
use crate::caller::Caller;

/// The changes from now on that one caller may know of.
pub struct Subscription {
    db: Database,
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
        let notice = match self.db.closing.run_until_cancelled(self.notices.recv()).await? {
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
            let access = Access::to(&mut *self.db.connection().await?, &self.caller, slug).await;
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

impl People {
    /// Listens for changes made by any server or worker on this database.
    pub fn subscribe(&self, caller: &Caller) -> Subscription {
        let (db, caller, notices) = (self.db.clone(), caller.clone(), self.db.notices());
        Subscription { db, caller, notices, held: None, places: HashMap::new() }
    }
}
