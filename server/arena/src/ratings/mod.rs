//! Ratings: fitted in the background, and read as a leaderboard.

mod leaderboard;
mod refit;

pub(crate) use leaderboard::Boards;
