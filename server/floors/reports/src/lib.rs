//! Reports: leaderboards, marks, copying, exports and the state of the queue.

// Its futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod bot_profile;
mod copying;
mod exports;
mod leaderboard;
mod marks;
mod queue_status;
mod workload;

use std::sync::Arc;

use stallmanite_competitions::Competitions;
use stallmanite_entries::Entries;
use stallmanite_ground::Database;
use stallmanite_matches::Matches;
use stallmanite_people::People;

pub use marks::ReleasedMarks;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct Reports {
    db: Database,
    people: Arc<People>,
    entries: Arc<Entries>,
    matches: Arc<Matches>,
    competitions: Arc<Competitions>,
    boards: Arc<leaderboard::Boards>,
    copying: Arc<copying::Findings>,
}

impl Reports {
    /// It stands on the floors below it.
    pub fn new(
        db: Database,
        people: Arc<People>,
        entries: Arc<Entries>,
        matches: Arc<Matches>,
        competitions: Arc<Competitions>,
    ) -> Self {
        Self {
            db,
            people,
            entries,
            matches,
            competitions,
            boards: Arc::default(),
            copying: Arc::default(),
        }
    }
}
