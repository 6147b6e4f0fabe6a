//! Tables built one at a time, for up to 64 bots: a set of bots is the bits of a `u64`.

use crate::lot::Lot;

/// Each try costs about the cube of the number of bots; this much is spent on them in all.
const EFFORT: usize = 500_000;

/// The best of several tries, if it has fewer tables than `to_beat`.
pub(super) fn tables(bots: usize, size: usize, mut to_beat: usize) -> Option<Vec<Vec<usize>>> {
    let mut lot = Lot::new(0, "greedy");
    let mut best = None;
    for _ in 0..(EFFORT / bots.pow(3)).clamp(4, 100) {
        if let Some(tables) = attempt(bots, size, to_beat, &mut lot) {
            to_beat = tables.len();
            best = Some(tables);
        }
    }
    best
}

fn attempt(bots: usize, size: usize, to_beat: usize, lot: &mut Lot) -> Option<Vec<Vec<usize>>> {
    let everyone = u64::MAX >> (64 - bots);
    let mut strangers: Vec<u64> = (0..bots).map(|bot| everyone & !(1 << bot)).collect();
    // Nobody sits down again until all have, which keeps the meeting counts within 1.
    let mut waiting = everyone;
    let mut tables = Vec::new();
    while strangers.iter().any(|&set| set != 0) {
        if tables.len() + 1 >= to_beat {
            return None;
        }
        let mut table = Vec::with_capacity(size);
        let mut seated = 0u64;
        for _ in 0..size {
            if waiting == 0 {
                waiting = everyone;
            }
            let free = waiting & !seated;
            let merit = |&bot: &usize| {
                let met_here = (strangers[bot] & seated).count_ones();
                (met_here, strangers[bot].count_ones(), lot.below(1 << 16))
            };
            let bot = (0..bots).filter(|bot| free >> bot & 1 == 1).max_by_key(merit)?;
            table.push(bot);
            seated |= 1 << bot;
            waiting &= !(1 << bot);
        }
        for &bot in &table {
            strangers[bot] &= !seated;
        }
        tables.push(table);
    }
    Some(tables)
}
