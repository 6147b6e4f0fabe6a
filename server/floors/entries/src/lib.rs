//! Entries: teams and their work, which is drafts, hand-ins, bots and versions, and the files of those.

// Its futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

pub mod bots;
pub mod building;
pub mod entries;
pub mod hand_ins;
pub mod sources;
pub mod store;
pub mod uploads;

mod account_changes;
mod account_merge;
mod class_import;
mod class_list;
mod editing;
mod members;

use std::sync::Arc;

use stallmanite_ground::Database;
use stallmanite_people::People;
use tokio::sync::Mutex;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct Entries {
    db: Database,
    people: Arc<People>,
    arrivals: Arc<hand_ins::Arrivals>,
    /// Held while this process checks a hand-in for want of workers.
    checking: Arc<Mutex<()>>,
}

impl Entries {
    /// It stands on the floors below it.
    pub fn new(db: Database, people: Arc<People>) -> Self {
        Self { db, people, arrivals: Arc::default(), checking: Arc::default() }
    }
}
