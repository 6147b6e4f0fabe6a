//! Putting matches and runs in the queue. The floor of matches takes them out and plays them.
//!
//! Work waits in a [`Lane`], and each lane with work waiting has one job in graphile_worker, its
//! [`Ticket`]. The engine holds the leases, retries and recovers. What is here is only the policy: a
//! lane's [`Pace`], and that among lanes of one pace, the payer who has lately used least goes next.

mod ids;
mod lane;
mod pace;
mod schedule;
mod ticket;

pub use ids::IdBlock;
pub use lane::{Lane, LaneState, Payer};
pub use pace::{ALLOWANCE, Pace};
pub use schedule::{Batch, NewMatch, TournamentLeg, schedule, schedule_run};
pub use ticket::{Ticket, wake};
