//! Hand-ins: uploads that are stored as they arrive, and checked afterwards by any worker.
//!
//! The time of arrival is all that counts. It decides whether a hand-in is in time and which
//! version is active, and whatever needs the final entries waits for the checks still to come.

mod accept;
mod arrivals;
mod check;
mod naming;
mod read;
mod receive;
mod wait;

pub(crate) use arrivals::Arrivals;
pub use check::CheckJob;
pub use naming::bot_name_for;
