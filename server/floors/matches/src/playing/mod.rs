//! Taking work from the queue, playing it and recording it.
//!
//! The job that draws a lane's ticket claims a fraction of a second's worth of matches and issues a
//! new ticket, so lanes share the workers however long they are, and cheap games are written in bulk.
//!
//! If its worker dies, graphile_worker runs the same job again, and it finds its claim. Results are
//! written in the transaction that deletes the match from the queue, so a match that was played twice
//! is recorded once.

mod claim;
mod failures;
mod heartbeat;
mod place;
mod play;
mod pool;
mod record;
pub(crate) mod thread;

pub use claim::Turn;
pub use failures::{failures, revive};
pub use heartbeat::WorkerRecord;
pub(crate) use place::Place;
pub use pool::WorkerPool;
