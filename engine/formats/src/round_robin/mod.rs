//! Tables at which every two bots meet, and everyone plays equally often, give or take one meeting.
//!
//! The tables depend only on the number of bots and their size, so they can be counted before the
//! seed is known. The lot decides which bot takes which place in them.

mod cyclic;
mod greedy;

use crate::lot::Lot;
use crate::{Format, MAX_GAMES, Pairing, Plan, Stage};

/// Up to this many bots, a table-by-table search is quick and may beat the cyclic design.
const GREEDY_LIMIT: usize = 64;

/// The number of tables of `size` for so many bots; past [`MAX_GAMES`], only some larger number.
pub(crate) fn count(bots: usize, size: usize, all_tables: bool) -> u64 {
    let (n, k) = (bots as u64, size as u64);
    let fewest = n.saturating_mul((n - 1).div_ceil(k - 1)).div_ceil(k);
    if fewest > MAX_GAMES || size == 2 {
        fewest
    } else if all_tables {
        // Each step is a binomial coefficient and none is less than the one before.
        let step = |count: u64, taken| {
            if count > MAX_GAMES { count } else { count * (n - k + taken) / taken }
        };
        (1..=k).fold(1, step)
    } else if bots > GREEDY_LIMIT {
        n * cyclic::base_tables(bots, size).len() as u64
    } else {
        covering(bots, size).len() as u64
    }
}

/// A round robin within each group, all played side by side.
pub(crate) fn pairings(plan: &Plan, groups: Vec<Vec<usize>>, mut lot: Lot) -> Vec<Pairing> {
    let stage = if plan.format() == Format::Groups { Stage::Group } else { Stage::League };
    let mut rounds: Vec<Vec<Pairing>> = Vec::new();
    for (group, mut members) in (0..).zip(groups) {
        lot.shuffle(&mut members);
        let size = plan.table_size().min(members.len());
        let tables = match size {
            2 => circle(members.len()),
            _ if plan.options().all_tables => {
                let mut tables = combinations(members.len(), size);
                lot.shuffle(&mut tables);
                tables
            }
            _ => covering(members.len(), size),
        };
        let mut diary = Diary(vec![Vec::new(); members.len()]);
        for table in tables {
            let round = diary.book(&table);
            if round == rounds.len() {
                rounds.push(Vec::new());
            }
            let pairing = Pairing {
                round: round as u32 + 1,
                table: rounds[round].len() as u32,
                stage,
                group: (stage == Stage::Group).then_some(group),
                bots: table.iter().map(|&place| members[place]).collect(),
                advance: 0,
            };
            rounds[round].push(pairing);
        }
    }
    rounds.into_iter().flatten().collect()
}

fn covering(bots: usize, size: usize) -> Vec<Vec<usize>> {
    if bots == size {
        return vec![(0..bots).collect()];
    }
    let cyclic = cyclic::tables(bots, size);
    if bots > GREEDY_LIMIT {
        return cyclic;
    }
    greedy::tables(bots, size, cyclic.len()).unwrap_or(cyclic)
}

/// Every pair, round by round: one place stays still while the others turn.
fn circle(bots: usize) -> Vec<Vec<usize>> {
    let turning = bots - 1 + bots % 2;
    let mut tables = Vec::new();
    for round in 0..turning {
        if turning < bots {
            tables.push(vec![round, turning]);
        }
        for step in 1..=turning / 2 {
            tables.push(vec![(round + step) % turning, (round + turning - step) % turning]);
        }
    }
    tables
}

fn combinations(bots: usize, size: usize) -> Vec<Vec<usize>> {
    let mut tables = Vec::new();
    let mut table: Vec<usize> = (0..size).collect();
    loop {
        tables.push(table.clone());
        let Some(seat) = (0..size).rfind(|&seat| table[seat] < bots - size + seat) else {
            return tables;
        };
        let next = table[seat] + 1;
        table.splice(seat.., next..next + size - seat);
    }
}

/// For each bot, a bit for each round in which it plays.
struct Diary(Vec<Vec<u64>>);

impl Diary {
    /// Books the first round, from 0, in which the whole table is free.
    fn book(&mut self, table: &[usize]) -> usize {
        let mut word = 0;
        let busy = loop {
            let busy =
                table.iter().fold(0, |busy, &bot| busy | self.0[bot].get(word).unwrap_or(&0));
            if busy != u64::MAX {
                break busy;
            }
            word += 1;
        };
        for &bot in table {
            let rounds = &mut self.0[bot];
            rounds.resize(rounds.len().max(word + 1), 0);
            rounds[word] |= 1 << busy.trailing_ones();
        }
        64 * word + busy.trailing_ones() as usize
    }
}
