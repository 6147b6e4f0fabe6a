//! The people of a contest, and what its staff decide and say.

mod announcements;
mod members;
mod rulings;

pub(crate) use rulings::{bots_ruling, rule};
