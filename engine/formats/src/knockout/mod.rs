//! Single elimination. Each round is dealt afresh from the seeds that are left.

mod mates;

use crate::{Pairing, Stage};

/// The number of tables in a round of so many bots, and how many go on from each.
pub(crate) fn shape(bots: usize, table_size: usize) -> (usize, usize) {
    match bots.div_ceil(table_size) {
        1 => (1, 1),
        tables if table_size == 2 => (tables.next_power_of_two(), 1),
        tables => (tables, table_size / 2),
    }
}

/// Table sizes within 1 of each other, the shorter first.
pub(crate) fn even_sizes(bots: usize, tables: usize) -> impl Iterator<Item = usize> + Clone {
    (0..tables).map(move |table| (bots + table) / tables)
}

/// `0..count` in the order of a bracket: the first two are in opposite halves, the first four in
/// different quarters, and so on.
pub(crate) fn bracket_order(count: usize) -> Vec<usize> {
    let mut order = vec![0];
    while order.len() < count {
        let last = 2 * order.len() - 1;
        order = order.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    order.retain(|&seed| seed < count);
    order
}

/// A round among `seeds`, best first. `group_of` gives each bot's group, to keep mates apart.
pub(crate) fn pairings(
    round: u32,
    seeds: &[usize],
    table_size: usize,
    group_of: Option<&[usize]>,
) -> Vec<Pairing> {
    if seeds.len() < 2 {
        return Vec::new();
    }
    let (count, advance) = shape(seeds.len(), table_size);
    let mut tables = vec![Vec::new(); count];
    for (row, bots) in seeds.chunks(count).enumerate() {
        // A last, partial row goes to the last tables, which leaves the top seeds the shorter ones.
        let first = count - bots.len();
        for (column, &bot) in bots.iter().enumerate() {
            tables[if row % 2 == 0 { first + column } else { count - 1 - column }].push(bot);
        }
    }
    if let Some(group_of) = group_of {
        mates::part(&mut tables, group_of);
    }
    let stage = if count == 1 { Stage::Final } else { Stage::Knockout };
    let pairing = |(table, head): (u32, usize)| {
        let bots = std::mem::take(&mut tables[head]);
        Pairing { round, table, stage, group: None, bots, advance }
    };
    (0..).zip(bracket_order(count)).map(pairing).collect()
}
