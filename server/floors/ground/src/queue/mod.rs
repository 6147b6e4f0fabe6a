//! Putting matches in the queue. The floor of matches takes them out and plays them.
//!
//! A match waits in a [`Lane`]: one for each tournament, and each account's ladder, trials and
//! challenges. A lane with matches waiting has one ticket in graphile_worker, and the lane that has
//! lately used least CPU time goes next.

mod ids;
mod lane;
mod schedule;
mod share;

pub use ids::IdBlock;
pub use lane::{Lane, TASK, Ticket, URGENT, under_each_metering};
pub use schedule::{Batch, NewMatch, TournamentLeg, schedule};
