//! Who sits where. A seat is fed by the one before it, so a match plays every cyclic order.

use crate::{BotResult, Lineup, Outcome};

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

pub fn by_bot(outcome: &Outcome, lineup: &Lineup) -> Vec<BotResult> {
    let result = |bot| {
        let seat = outcome.seat(lineup.iter().position(|&seated| seated == Some(bot))?)?;
        Some(BotResult { rank: seat.rank, score: seat.score as f64 })
    };
    (0..lineup.len()).map_while(result).collect()
}
