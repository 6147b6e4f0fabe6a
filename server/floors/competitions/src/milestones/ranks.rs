//! Marks by rank in a tournament.

use std::collections::{HashMap, HashSet};

use stallmanite_entries::bots::Entrant;
use stallmanite_types::{Milestone, MilestoneResult};

use super::scheme::{hundredths, in_proportion};

/// What each entry earns, from a tournament's entrants and their ranks, best first. Only the
/// contestants' entries are placed, each by its best bot. Those that are level share their places.
pub(super) fn by_entry(
    milestone: &Milestone,
    ranked: &[(u32, Entrant)],
) -> HashMap<i64, MilestoneResult> {
    let mut seen = HashSet::new();
    let placed = Vec::from_iter(
        ranked.iter().filter(|(_, it)| it.competes && !it.disqualified && seen.insert(it.entry_id)),
    );
    let (mut results, others) = (HashMap::new(), placed.len().saturating_sub(1) as f64);
    for level in placed.chunk_by(|a, b| a.0 == b.0) {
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
        results.extend(level.iter().map(|(_, it)| (it.entry_id, result.clone())));
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn level_entries_share_their_places_and_others_bots_take_none() {
        let bot = |entry_id| Entrant { entry_id, competes: true, ..Entrant::default() };
        let ranked = [
            (1, Entrant { competes: false, ..bot(9) }),
            (2, bot(1)),
            (3, Entrant { disqualified: true, ..bot(8) }),
            (4, bot(1)),
            (5, bot(2)),
            (5, bot(3)),
            (7, bot(4)),
            (8, bot(5)),
        ];
        let marks = |scale, places| {
            let results =
                by_entry(&Milestone { marks: 8.0, scale, places, ..Milestone::default() }, &ranked);
            assert_eq!(results.len(), 5);
            assert_eq!([1, 2, 3, 4, 5].map(|id| results[&id].rank.unwrap()), [1, 2, 2, 4, 5]);
            [1, 2, 3, 4, 5].map(|id| results[&id].marks.unwrap())
        };
        assert_eq!(marks(None, None), [8.0, 5.0, 5.0, 2.0, 0.0]);
        assert_eq!(marks(Some(vec![0.0, 0.5]), None), [8.0, 8.0, 8.0, 4.0, 0.0]);
        assert_eq!(marks(None, Some(vec![8.0, 6.0, 3.0])), [8.0, 4.5, 4.5, 3.0, 3.0]);
    }
}
