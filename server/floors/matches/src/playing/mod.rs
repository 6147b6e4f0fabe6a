//! Taking matches from the queue, playing them and recording them.
//!
//! The worker that draws a lane's ticket claims a fraction of a second's worth of matches and issues
//! a new ticket, so lanes share the workers however long they are, and cheap games are written in bulk.
//!
//! A claim is a lease. If its worker dies, the lease runs out and the match is started again.
//! Results are written in the transaction that deletes the match from the queue, so a match that
//! was played twice is recorded once.

mod claim;
mod heartbeat;
mod play;
mod pool;
mod record;

pub use claim::{LEASE, RENEWAL, failures, revive};
pub use heartbeat::WorkerRecord;
pub use pool::WorkerPool;
