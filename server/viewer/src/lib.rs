//! The replay viewer's server side, which needs no database.
//!
//! [`router`] serves the `<stallmanite-viewer>` element. [`frames_of`] and [`journals`] make what its
//! two addresses answer. Both formats are private to a release: store the replay, not them.

#![warn(missing_docs)]

mod files;
mod frames;
mod journal;
mod standalone;
mod words;

pub use files::{files, page, router};
pub use frames::{DamagedReplay, frames_in_parts, frames_of};
pub use journal::{Journals, journals};
pub use standalone::standalone;
pub use words::{preferred_language, refusal};
