//! Who sits where. The powers are not equal, so in a match each bot plays each of them once.

use std::cmp::Reverse;

use stallmanite_rules::diplomacy::{CENTRES_TO_WIN, Power};

use crate::{BotResult, Lineup, SeatOutcome};

pub fn deal(bots: usize) -> Lineup {
    (0..Power::ALL.len()).map(|seat| seat.checked_rem(bots)).collect()
}

pub fn lineups(bots: usize) -> Vec<Lineup> {
    let moved_on =
        |game| (0..Power::ALL.len()).map(|seat| Some((seat + bots - game) % bots)).collect();
    (0..bots).map(moved_on).collect()
}

/// A bot gets the mean of its seats, but a solo ranks first. Bots left with nothing rank by the
/// seat that lasted longest.
pub fn rank(bots: &[Vec<&SeatOutcome>]) -> Vec<BotResult> {
    let merit = |seats: &Vec<&SeatOutcome>| {
        let best = seats.iter().min_by_key(|seat| seat.rank)?;
        let mean = seats.iter().map(|seat| seat.score).sum::<i64>() as f64 / seats.len() as f64;
        let lasted = (best.score == 0).then_some(Reverse(best.rank));
        Some((best.score >= CENTRES_TO_WIN as i64, mean, lasted))
    };
    let merits: Vec<_> = bots.iter().map_while(merit).collect();
    let result = |merit: &(bool, f64, _)| BotResult {
        rank: 1 + merits.iter().filter(|&other| other > merit).count() as u32,
        score: merit.1,
    };
    merits.iter().map(result).collect()
}
