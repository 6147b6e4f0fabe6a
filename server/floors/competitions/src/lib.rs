//! Competitions: what the ladder, tournaments and milestones play next, and what a result means.

// Its futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

pub mod milestones;
pub mod tournaments;

mod ladder;
mod match_list;
mod mending;
mod organising;
mod refit;
mod steering;

use std::sync::Arc;

use stallmanite_entries::Entries;
use stallmanite_ground::Database;
use stallmanite_matches::Matches;
use stallmanite_people::People;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct Competitions {
    db: Database,
    people: Arc<People>,
    entries: Arc<Entries>,
    matches: Arc<Matches>,
    histories: Arc<tournaments::Histories>,
}

impl Competitions {
    /// It stands on the floors below it.
    pub fn new(
        db: Database,
        people: Arc<People>,
        entries: Arc<Entries>,
        matches: Arc<Matches>,
    ) -> Self {
        Self { db, people, entries, matches, histories: Arc::default() }
    }
}
