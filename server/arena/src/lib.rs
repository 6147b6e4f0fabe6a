//! Everything that the server knows and does, without HTTP.
//!
//! An [`Arena`] is a handle on one PostgreSQL database. Its methods take the [`Caller`], check
//! what that caller may do, and answer with the REST interface's types or an [`Error`].
//! [`Arena::run`] plays the queued matches and keeps tournaments, ladders and ratings moving.

// The arena's futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod access;
mod accounts;
mod arena;
mod bots;
mod caller;
mod chance;
mod changes;
mod connections;
mod contests;
mod copying;
mod course;
mod entries;
mod error;
mod exports;
mod findings;
mod games;
mod hand_ins;
mod ladder;
mod limits;
mod mending;
mod milestones;
mod packages;
mod queue;
mod ratings;
mod sources;
mod store;
mod stored_cause;
mod streaming;
mod table;
mod text;
mod tournaments;
mod types;
mod upkeep;
mod uploads;
mod workshop;

pub use accounts::SESSION_DAYS;
pub use arena::{Arena, Options};
pub use caller::Caller;
pub use changes::Subscription;
pub use error::{Error, ErrorKind, Result};
pub use hand_ins::bot_name_for;
pub use limits::Limits;
pub use packages::MAX_PACKAGE_UPLOAD;
pub use streaming::{Archive, Chunks};
pub use table::csv_table;
pub use tournaments::{RoundProgress, TournamentView};
pub use types::*;
pub use uploads::{MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES};
