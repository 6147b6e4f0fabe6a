//! The queue of matches, and the workers that play them.
//!
//! A match waits in a [`Lane`]: one for each tournament, and each account's ladder,
//! trials and challenges. A lane with matches waiting has one ticket in graphile_worker. The worker
//! that draws it claims a fraction of a second's worth of matches and issues a new ticket, so lanes
//! [share] the workers however long they are, and cheap games are written in bulk.
//!
//! A claim is a lease. If its worker dies, the lease runs out and the match is started again.
//! Results are written in the transaction that deletes the match from the queue, so a match that
//! was played twice is recorded once.

mod claim;
mod ids;
mod lane;
mod play;
mod pool;
mod record;
mod schedule;
mod share;
mod status;

pub(crate) use claim::revive;
pub(crate) use ids::IdBlock;
pub(crate) use lane::{Lane, add_job, migrate};
pub(crate) use pool::WorkerPool;
pub(crate) use schedule::{Batch, NewMatch, TournamentLeg, schedule};
pub(crate) use status::{WorkerRecord, failures};
