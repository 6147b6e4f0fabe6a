//! Learning platforms, through LTI 1.3: who comes from them, and what goes back to their gradebooks.

// Its futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod courses;
mod enrolment;
mod entering;
mod http;
mod keys;
mod launch;
mod message;
mod registration;
mod roster;
mod scores;
mod sync;

use std::sync::Arc;

use stallmanite_entries::Entries;
use stallmanite_ground::Database;
use stallmanite_reports::Reports;

pub use entering::{Arrival, Choice, DeepLink, Entered, Step};
pub use launch::{Login, LoginRequest};
pub use registration::Addresses;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct Platforms {
    db: Database,
    entries: Arc<Entries>,
    reports: Arc<Reports>,
    http: Arc<http::Http>,
    keys: Arc<keys::Keys>,
}

impl Platforms {
    /// It stands on the floors below it.
    pub fn new(db: Database, entries: Arc<Entries>, reports: Arc<Reports>) -> Self {
        Self { db, entries, reports, http: Arc::default(), keys: Arc::default() }
    }
}
