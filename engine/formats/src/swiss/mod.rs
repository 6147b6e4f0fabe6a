//! Swiss rounds: like against like, without rematches.
//!
//! Within this module a bot is its place in the standings, 0 being the leader.

mod matching;

use std::collections::BTreeMap;

use crate::knockout::even_sizes;
use crate::standings::{Record, records};
use crate::tally::pairs;
use crate::{Meeting, Pairing, Plan, Stage};
use matching::Matching;

/// How often each two have met. The place after the last stands for the bye.
struct Meetings(Vec<BTreeMap<usize, u32>>);

impl Meetings {
    fn new(order: &[usize], earlier: &[Meeting]) -> Self {
        let mut place = vec![0; order.len()];
        for (index, &bot) in order.iter().enumerate() {
            place[bot] = index;
        }
        let mut meetings = vec![BTreeMap::new(); order.len() + 1];
        for played in earlier {
            let mut table: Vec<usize> = played.pairing.bots.iter().map(|&bot| place[bot]).collect();
            if played.pairing.is_bye() {
                table.push(order.len());
            }
            for (a, b) in pairs(table.len()) {
                *meetings[table[a]].entry(table[b]).or_default() += 1;
                *meetings[table[b]].entry(table[a]).or_default() += 1;
            }
        }
        Self(meetings)
    }

    fn between(&self, a: usize, b: usize) -> u32 {
        self.0[a].get(&b).copied().unwrap_or(0)
    }

    /// How often a bot has met those at a table, leaving out the one in the seat `skip`.
    fn with_table(&self, bot: usize, table: &[usize], skip: Option<usize>) -> u32 {
        let others = table.iter().enumerate().filter(|&(seat, _)| Some(seat) != skip);
        others.map(|(_, &other)| self.between(bot, other)).sum()
    }
}

pub(crate) fn pairings(plan: &Plan, round: u32, meetings: &[Meeting]) -> Vec<Pairing> {
    if round > plan.swiss_rounds() {
        return Vec::new();
    }
    let bots = plan.entrants();
    let mut records = records(bots, meetings);
    records.sort_by(Record::compare);
    let order: Vec<usize> = records.iter().map(|record| record.bot).collect();
    let meetings = Meetings::new(&order, meetings);
    let tables = match plan.table_size() {
        size if round == 1 => opening(bots, size),
        2 => couples(bots, &meetings),
        size => larger_tables(bots, size, &meetings),
    };
    let pairing = |(table, places): (u32, Vec<usize>)| {
        let bots = places.into_iter().map(|place| order[place]).collect();
        Pairing { round, table, stage: Stage::League, group: None, bots, advance: 0 }
    };
    (0..).zip(tables).map(pairing).collect()
}

/// All are level at the start, so the seeds are dealt like cards. Any bye goes to the last.
fn opening(bots: usize, size: usize) -> Vec<Vec<usize>> {
    let dealt = if size == 2 { bots - bots % 2 } else { bots };
    let count = dealt.div_ceil(size);
    let tables = (0..count).map(|first| (first..dealt).step_by(count).collect());
    tables.chain((dealt..bots).map(|bye| vec![bye])).collect()
}

/// The bye goes to the lowest bot, and then each from the top gets the nearest opponent, that still
/// leaves as many new pairs as can be. Whoever is left over has the least repeated rematch.
fn couples(bots: usize, meetings: &Meetings) -> Vec<Vec<usize>> {
    let mut left: Vec<usize> = (0..bots + bots % 2).collect();
    let mut tables = Vec::new();
    let mut tolerated = 0;
    while !left.is_empty() {
        let allowed = |a: usize, b: usize| meetings.between(left[a], left[b]) <= tolerated;
        let mut matching = Matching::maximum(left.len(), allowed);
        let last = left.len() - 1;
        let mut fixed = Vec::new();
        if left[last] == bots {
            fixed.extend((0..last).rfind(|&a| matching.fix(a, last)).map(|a| [a, last]));
        }
        for a in 0..last {
            fixed.extend((a + 1..=last).find(|&b| matching.fix(a, b)).map(|b| [a, b]));
        }
        let unfixed = (0..=last).filter(|&a| !matching.is_fixed(a)).map(|a| left[a]).collect();
        tables.extend(fixed.into_iter().map(|pair| pair.map(|a| left[a]).to_vec()));
        left = unfixed;
        let met = pairs(left.len()).map(|(a, b)| meetings.between(left[a], left[b]));
        tolerated = met.min().unwrap_or(0).max(tolerated + 1);
    }
    tables.sort_by_key(|table| (table[1] == bots, table[0]));
    for table in &mut tables {
        table.retain(|&place| place < bots);
    }
    tables
}

/// Fills tables from the top with the nearest strangers, then swaps bots while that saves rematches.
fn larger_tables(bots: usize, size: usize, meetings: &Meetings) -> Vec<Vec<usize>> {
    let mut left: Vec<usize> = (0..bots).collect();
    let mut tables = Vec::new();
    for size in even_sizes(bots, bots.div_ceil(size)).collect::<Vec<_>>().into_iter().rev() {
        let mut table = Vec::new();
        for _ in 0..size {
            let met = |&index: &usize| meetings.with_table(left[index], &table, None);
            let stranger = (0..left.len()).find(|index| met(index) == 0);
            let index = stranger.or_else(|| (0..left.len()).min_by_key(met));
            table.extend(index.map(|index| left.remove(index)));
        }
        tables.push(table);
    }
    let seats: Vec<(usize, usize)> = (0..tables.len())
        .flat_map(|table| (0..tables[table].len()).map(move |seat| (table, seat)))
        .collect();
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for &here in &seats {
            if let Some(there) = best_swap(&tables, &seats, here, meetings) {
                let bot = tables[here.0][here.1];
                tables[here.0][here.1] = std::mem::replace(&mut tables[there.0][there.1], bot);
                improved = true;
            }
        }
    }
    tables.iter_mut().for_each(|table| table.sort_unstable());
    tables.sort_unstable();
    tables
}

/// The seat of the nearest bot in the standings with which swapping `here` saves a rematch.
fn best_swap(
    tables: &[Vec<usize>],
    seats: &[(usize, usize)],
    here: (usize, usize),
    meetings: &Meetings,
) -> Option<(usize, usize)> {
    let at = |(table, seat): (usize, usize)| tables[table][seat];
    let cost =
        |bot, (table, seat): (usize, usize)| meetings.with_table(bot, &tables[table], Some(seat));
    let (bot, now) = (at(here), cost(at(here), here));
    if now == 0 {
        return None;
    }
    let saves = |&there: &(usize, usize)| {
        there.0 != here.0 && cost(bot, there) + cost(at(there), here) < now + cost(at(there), there)
    };
    seats.iter().copied().filter(saves).min_by_key(|&there| at(there).abs_diff(bot))
}
