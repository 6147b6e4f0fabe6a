//! Who sits where. A seat is fed by the one before it, so a match plays every cyclic order.

use crate::{BotResult, Lineup, SeatOutcome};

/// The six cyclic orders of four bots. Each is followed by its mirror, so a shortened match stays
/// fair, and they are turned so that the bots get each seat as evenly as six games allow.
const FOUR: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [1, 0, 3, 2], [3, 2, 0, 1], [2, 3, 1, 0], [0, 2, 1, 3], [3, 1, 2, 0]];

pub fn deal(bots: usize) -> Lineup {
    (0..4).map(|seat| (seat < bots).then_some(seat)).collect()
}

pub fn lineups(bots: usize) -> Vec<Lineup> {
    match bots {
        2 => vec![vec![Some(0), None, Some(1), None], vec![Some(1), None, Some(0), None]],
        3 => vec![deal(3), vec![Some(1), Some(0), Some(2), None]],
        4 => FOUR.iter().map(|order| order.map(Some).into()).collect(),
        _ => vec![deal(bots)],
    }
}

pub fn rank(bots: &[Vec<&SeatOutcome>]) -> Vec<BotResult> {
    bots.iter()
        .map(|seats| BotResult { rank: seats[0].rank, score: seats[0].score as f64 })
        .collect()
}
