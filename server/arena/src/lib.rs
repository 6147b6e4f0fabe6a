//! Everything that the server knows and does, without HTTP.
//!
//! An [`Arena`] holds the floors, which are crates in `server/floors`. Each uses only those below
//! it. A floor's methods take the [`Caller`], check what that caller may do, and answer with the
//! REST interface's types or an [`Error`]. [`Arena::run`] plays the queued matches and keeps
//! tournaments, ladders and ratings moving.

// The floors' futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod recovery;
mod upkeep;
mod workers;

use std::sync::Arc;

use stallmanite_competitions::Competitions;
pub use stallmanite_competitions::tournaments::{RoundProgress, TournamentView};
use stallmanite_entries::Entries;
pub use stallmanite_entries::hand_ins::bot_name_for;
pub use stallmanite_entries::uploads::{MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES};
use stallmanite_ground::Database;
pub use stallmanite_ground::streaming::{Archive, Chunks, Spool};
pub use stallmanite_ground::table::csv_table;
use stallmanite_matches::Matches;
use stallmanite_people::People;
pub use stallmanite_people::accounts::SESSION_DAYS;
pub use stallmanite_people::caller::Caller;
pub use stallmanite_people::limits::Limits;
pub use stallmanite_people::packages::MAX_PACKAGE_UPLOAD;
pub use stallmanite_people::subscription::Subscription;
use stallmanite_platforms::Platforms;
pub use stallmanite_platforms::{
    Addresses, Arrival, Choice, DeepLink, Entered, Login, LoginRequest, Step,
};
use stallmanite_referee::Referee;
use stallmanite_reports::Reports;
pub use stallmanite_types::*;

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

/// The floors of one database, from the ground up. Cloning is cheap.
#[derive(Clone)]
pub struct Arena {
    pub db: Database,
    pub people: Arc<People>,
    pub entries: Arc<Entries>,
    pub matches: Arc<Matches>,
    pub competitions: Arc<Competitions>,
    pub reports: Arc<Reports>,
    pub platforms: Arc<Platforms>,
}

impl Arena {
    /// Connects to PostgreSQL and brings its schema up to date.
    pub async fn open(database_url: &str, options: Options) -> Result<Self> {
        let Options { referee, admin_token, limits } = options;
        let db = Database::open(database_url).await?;
        db.resume_queue().await?;
        let people = Arc::new(People::new(db.clone(), referee, limits, admin_token.as_deref()));
        let entries = Arc::new(Entries::new(db.clone(), people.clone()));
        entries.resume_checks().await?;
        let matches = Arc::new(Matches::new(db.clone(), people.clone(), entries.clone()));
        let competitions = Arc::new(Competitions::new(
            db.clone(),
            people.clone(),
            entries.clone(),
            matches.clone(),
        ));
        let reports = Arc::new(Reports::new(
            db.clone(),
            people.clone(),
            entries.clone(),
            matches.clone(),
            competitions.clone(),
        ));
        let platforms = Arc::new(Platforms::new(db.clone(), entries.clone(), reports.clone()));
        Ok(Self { db, people, entries, matches, competitions, reports, platforms })
    }
}
