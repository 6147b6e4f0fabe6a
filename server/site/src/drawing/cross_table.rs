//! Who finished ahead of whom in a round robin.

use std::cmp::Ordering;
use std::collections::HashMap;

use stallmanite_arena::{Standing, TournamentMatch};

/// The most bots along each side. A larger table is shown a block at a time.
const SIDE: usize = 25;

pub struct CrossTable<'a> {
    pub rows: Block<'a>,
    pub columns: Block<'a>,
    /// The first and last line of each block, counted from 1.
    pub blocks: Vec<(usize, usize)>,
    meetings: HashMap<(&'a str, &'a str), Meetings>,
}

pub struct Block<'a> {
    pub index: usize,
    /// Each bot with its line in the standings, counted from 1.
    pub bots: Vec<(usize, &'a Standing)>,
}

/// The matches in which one bot met another.
#[derive(Clone, Copy)]
pub struct Meetings {
    pub first_match: i64,
    count: u32,
    /// Two for finishing ahead, one for finishing level.
    halves: u32,
}

impl Meetings {
    pub fn share(&self) -> f64 {
        f64::from(self.halves) / f64::from(2 * self.count)
    }

    pub fn verdict(&self) -> &'static str {
        match self.halves.cmp(&self.count) {
            Ordering::Greater => "won",
            Ordering::Equal => "level",
            Ordering::Less => "lost",
        }
    }

    /// The share as cross tables write it, if there is a sign for it.
    pub fn sign(&self) -> Option<&'static str> {
        let signs = [(0, "0"), (self.count, "½"), (2 * self.count, "1")];
        signs.into_iter().find(|&(halves, _)| halves == self.halves).map(|(_, sign)| sign)
    }
}

impl<'a> CrossTable<'a> {
    /// The block at `rows` and `columns`, counted in blocks from 0.
    pub fn new(
        standings: &'a [Standing],
        matches: &'a [TournamentMatch],
        rows: usize,
        columns: usize,
    ) -> Self {
        let ends = |first: usize| (first + 1, (first + SIDE).min(standings.len()));
        let blocks: Vec<_> = (0..standings.len()).step_by(SIDE).map(ends).collect();
        let block = |index: usize| {
            let index = index.min(blocks.len().saturating_sub(1));
            Block { index, bots: (1..).zip(standings).skip(index * SIDE).take(SIDE).collect() }
        };
        let (rows, columns) = (block(rows), block(columns));

        let mut meetings = HashMap::new();
        let in_rows = |result: &&Standing| rows.bots.iter().any(|(_, row)| row.bot == result.bot);
        for table in matches {
            let Some(&first_match) = table.match_ids.first() else { continue };
            for ours in table.results.iter().filter(in_rows) {
                for theirs in table.results.iter().filter(|theirs| theirs.bot != ours.bot) {
                    let none = Meetings { first_match, count: 0, halves: 0 };
                    let met = meetings.entry((&*ours.bot, &*theirs.bot)).or_insert(none);
                    met.count += 1;
                    met.halves += (theirs.rank.cmp(&ours.rank) as i32 + 1) as u32;
                }
            }
        }
        Self { rows, columns, blocks, meetings }
    }

    pub fn cell(&self, row: &Standing, column: &Standing) -> Option<Meetings> {
        self.meetings.get(&(row.bot.as_str(), column.bot.as_str())).copied()
    }
}
