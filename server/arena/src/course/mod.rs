//! The people of a contest, and what its staff decide and say.

mod announcements;
mod members;
mod rulings;
mod teams;

pub(crate) use members::enrol;
pub(crate) use rulings::{bots_ruling, rule};
pub(crate) use teams::{Roster, leave_open_contests, lock_teams, place, require_room};
