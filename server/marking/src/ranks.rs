//! Marks by rank in a tournament.

use std::collections::{HashMap, HashSet};

use stallmanite_types::{Milestone, MilestoneResult};

use crate::{hundredths, in_proportion};

/// A bot's place in a tournament.
pub struct Ranked {
    pub rank: u32,
    pub entry_id: i64,
    /// False for the house's and the staff's.
    pub competes: bool,
    pub disqualified: bool,
}

/// What each entry earns, from a tournament's bots, best first. Only the
/// contestants' entries are placed, each by its best bot. Those that are level share their places.
pub fn by_rank(milestone: &Milestone, ranked: &[Ranked]) -> HashMap<i64, MilestoneResult> {
    let mut seen = HashSet::new();
    let placed = Vec::from_iter(
        ranked.iter().filter(|it| it.competes && !it.disqualified && seen.insert(it.entry_id)),
    );
    let (mut results, others) = (HashMap::new(), placed.len().saturating_sub(1) as f64);
    for level in placed.chunk_by(|a, b| a.rank == b.rank) {
        let (above, tied) = (results.len(), level.len());
        let behind = above as f64 + (tied - 1) as f64 / 2.0;
        let points = if others == 0.0 { 1.0 } else { 1.0 - behind / others };
        let marks = match &milestone.places {
            Some(places) => {
                let worth = (above..above + tied).map(|at| places[at.min(places.len() - 1)]);
                hundredths(worth.sum::<f64>() / tied as f64)
            }
            None => in_proportion(milestone, points),
        };
        let result = MilestoneResult {
            milestone: milestone.name.clone(),
            passed: Some(marks > 0.0),
            marks: Some(marks),
            points: Some(points),
            rank: Some(above as u32 + 1),
            ..MilestoneResult::default()
        };
        results.extend(level.iter().map(|it| (it.entry_id, result.clone())));
    }
    results
}
