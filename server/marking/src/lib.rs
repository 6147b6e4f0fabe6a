//! The arithmetic of marks: what games and ranks earn at a milestone, and what that adds up to.
//! The floors above only fetch what it needs, and store or show what it gives.

mod games;
mod ranks;
mod total;

pub use games::{Game, by_games};
pub use ranks::{Ranked, by_rank};
use stallmanite_types::Milestone;
pub use total::{Attempt, Total, late_penalty, out_of, total};

/// What these mean points earn on a milestone's scale, or with no scale between 0 and 1.
fn in_proportion(milestone: &Milestone, points: f64) -> f64 {
    let (low, high) = milestone.scale.as_ref().map_or((0.0, 1.0), |scale| (scale[0], scale[1]));
    match (points - low) / (high - low) {
        1.0.. => milestone.marks,
        share => hundredths(milestone.marks * share.max(0.0)).min(milestone.marks),
    }
}

/// Marks that come of a division are rounded as a gradebook shows them.
pub fn hundredths(marks: f64) -> f64 {
    (marks * 100.0).round() / 100.0
}
