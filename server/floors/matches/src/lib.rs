//! Matches: playing and recording any match, whatever its purpose, and reading its games back.

// Its futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

pub mod games;
pub mod playing;
pub mod runs;

use std::sync::Arc;

use stallmanite_entries::Entries;
use stallmanite_ground::Database;
use stallmanite_ground::threads::Threads;
use stallmanite_people::People;
use tokio::sync::Semaphore;

use crate::games::rereading::Rereading;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct Matches {
    db: Database,
    people: Arc<People>,
    entries: Arc<Entries>,
    /// Bounds the memory of the answers that are being made.
    large_answers: Arc<Semaphore>,
    /// Also bounds those whose reader has hung up.
    unpacking: Threads,
    rereading: Arc<Rereading>,
}

impl Matches {
    /// It stands on the floors below it.
    pub fn new(db: Database, people: Arc<People>, entries: Arc<Entries>) -> Self {
        Self {
            db,
            people,
            entries,
            large_answers: Arc::new(Semaphore::new(2)),
            unpacking: Threads::new(2),
            rereading: Arc::new(Rereading::new()),
        }
    }
}
