//! Who finished ahead of whom in a round robin.

use std::cmp::Ordering;
use std::collections::HashMap;

use stallmanite_arena::{Standing, TournamentView};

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
    pub fn new(tournament: &'a TournamentView, rows: usize, columns: usize) -> Self {
        let standings = &tournament.standings;
        let ends = |first: usize| (first + 1, (first + SIDE).min(standings.len()));
        let blocks: Vec<_> = (0..standings.len()).step_by(SIDE).map(ends).collect();
        let block = |index: usize| {
            let index = index.min(blocks.len().saturating_sub(1));
            Block { index, bots: (1..).zip(standings).skip(index * SIDE).take(SIDE).collect() }
        };
        let (rows, columns) = (block(rows), block(columns));

        let mut meetings = HashMap::new();
        let names = |block: &Block<'a>| Vec::from_iter(block.bots.iter().map(|(_, it)| &*it.bot));
        let (in_rows, in_columns) = (names(&rows), names(&columns));
        for table in tournament.meetings(&in_rows, &in_columns) {
            let Some(&first_match) = table.match_ids.first() else { continue };
            let ranks = |names: &[&'a str]| -> Vec<(&'a str, u32)> {
                let rank = |it: &Standing| Some((*names.iter().find(|&&n| n == it.bot)?, it.rank));
                table.results.iter().filter_map(rank).collect()
            };
            let opponents = ranks(&in_columns);
            for (bot, ours) in ranks(&in_rows) {
                for &(opponent, theirs) in opponents.iter().filter(|(other, _)| *other != bot) {
                    let none = Meetings { first_match, count: 0, halves: 0 };
                    let met = meetings.entry((bot, opponent)).or_insert(none);
                    met.count += 1;
                    met.halves += (theirs.cmp(&ours) as i32 + 1) as u32;
                }
            }
        }
        Self { rows, columns, blocks, meetings }
    }

    pub fn cell(&self, row: &Standing, column: &Standing) -> Option<Meetings> {
        self.meetings.get(&(row.bot.as_str(), column.bot.as_str())).copied()
    }
}
