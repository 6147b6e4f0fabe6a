//! Keeping the bots of a group at different tables.

use std::collections::VecDeque;

/// Moves bots until each group is spread as evenly as the tables allow. Every table keeps its size
/// and its first bot, the top seed.
pub(super) fn part(tables: &mut [Vec<usize>], group_of: &[usize]) {
    let mut members = vec![0usize; group_of.len()];
    for &bot in tables.iter().flatten() {
        members[group_of[bot]] += 1;
    }
    let sizes: Vec<usize> = tables.iter().map(Vec::len).collect();
    let limits = members.iter().map(|members| members.div_ceil(tables.len())).collect();
    let mut seating = Seating { tables, sizes, group_of, limits };

    let mut standing = Vec::new();
    for table in 0..seating.tables.len() {
        for bot in std::mem::take(&mut seating.tables[table]) {
            if seating.admits(table, bot) {
                seating.tables[table].push(bot);
            } else {
                standing.push((bot, table));
            }
        }
    }
    while !standing.is_empty() {
        standing.retain(|&(bot, table)| !seating.seat(bot, table));
        for &(bot, _) in &standing {
            seating.limits[group_of[bot]] += 1;
        }
    }
}

struct Seating<'a> {
    tables: &'a mut [Vec<usize>],
    sizes: Vec<usize>,
    group_of: &'a [usize],
    /// By group: the most of its bots that may share a table.
    limits: Vec<usize>,
}

impl Seating<'_> {
    fn admits(&self, table: usize, bot: usize) -> bool {
        let group = self.group_of[bot];
        let mates = self.tables[table].iter().filter(|&&other| self.group_of[other] == group);
        mates.count() < self.limits[group]
    }

    /// Seats a bot by the shortest chain in which each takes the next one's seat and the last takes
    /// a free one, trying nearby tables and low seeds first. False if there is no such chain.
    fn seat(&mut self, bot: usize, from: usize) -> bool {
        // By table: the bot that would move in, and the table that it would leave.
        let mut arrivals = vec![None; self.tables.len()];
        let mut queue = VecDeque::from([(bot, None)]);
        while let Some((mover, left)) = queue.pop_front() {
            let mut nearest: Vec<usize> = (0..self.tables.len())
                .filter(|&table| arrivals[table].is_none() && self.admits(table, mover))
                .collect();
            nearest.sort_by_key(|table| table.abs_diff(left.unwrap_or(from)));
            for table in nearest {
                arrivals[table] = Some((mover, left));
                if self.tables[table].len() < self.sizes[table] {
                    self.shift(table, &arrivals);
                    return true;
                }
                queue.extend(self.tables[table][1..].iter().rev().map(|&bot| (bot, Some(table))));
            }
        }
        false
    }

    fn shift(&mut self, mut table: usize, arrivals: &[Option<(usize, Option<usize>)>]) {
        while let Some((mover, left)) = arrivals[table] {
            self.tables[table].push(mover);
            let Some(left) = left else { return };
            self.tables[left].retain(|&bot| bot != mover);
            table = left;
        }
    }
}
