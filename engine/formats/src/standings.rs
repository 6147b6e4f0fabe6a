//! Bots in order of mean points, then mean score.

use std::cmp::Ordering;

use crate::tally::UNIT;
use crate::{Meeting, Tally};
use serde::{Deserialize, Serialize};

/// A bot's line in a meeting, a group or a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Its index in the seeding.
    pub bot: usize,
    /// From 1. Level bots share a rank, and the next ones are skipped.
    pub rank: u32,
    /// The mean over its games, from 0 (always last) to 1 (always first).
    pub points: f64,
    pub mean_score: f64,
    pub games: u32,
}

/// A bot's exact totals: points in `1 / (2 * UNIT)`, score in `1 / UNIT`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub bot: usize,
    games: u32,
    points: i128,
    score: i128,
}

impl Record {
    /// The better record is the lesser, so that sorting puts it first.
    pub fn compare(&self, other: &Self) -> Ordering {
        let scaled = |record: &Self, by: &Self| {
            let games = i128::from(by.games.max(1));
            (record.points * games, record.score * games)
        };
        scaled(other, self).cmp(&scaled(self, other))
    }

    fn standing(&self, rank: u32) -> Standing {
        let units = f64::from(self.games.max(1)) * UNIT as f64;
        Standing {
            bot: self.bot,
            rank,
            points: self.points as f64 / (2.0 * units),
            mean_score: self.score as f64 / units,
            games: self.games,
        }
    }
}

/// The records of a meeting's bots, in the table's order.
pub(crate) fn meeting_records(played: &Meeting) -> Vec<Record> {
    let mut records = blank(played.pairing.bots.iter().copied());
    for tally in played.legs.values() {
        credit(&mut records, tally, |seat| seat);
    }
    records
}

impl Tally {
    /// Its bots in finishing order, each by its index at the table.
    pub fn standings(&self) -> Vec<Standing> {
        let mut records = blank(0..self.scores().len());
        credit(&mut records, self, |seat| seat);
        ranked(records, Record::compare)
    }
}

/// The records of all entrants over some meetings, in the order of the seeding.
pub(crate) fn records<'a>(
    entrants: usize,
    meetings: impl IntoIterator<Item = &'a Meeting>,
) -> Vec<Record> {
    let mut records = blank(0..entrants);
    for played in meetings {
        for tally in played.legs.values() {
            credit(&mut records, tally, |seat| played.pairing.bots[seat]);
        }
    }
    records
}

fn blank(bots: impl Iterator<Item = usize>) -> Vec<Record> {
    bots.map(|bot| Record { bot, ..Record::default() }).collect()
}

fn credit(records: &mut [Record], tally: &Tally, index: impl Fn(usize) -> usize) {
    let opponents = tally.scores().len().saturating_sub(1).max(1);
    let half_point = i128::from(UNIT / opponents as i64);
    for (a, b, halves) in tally.duels() {
        records[index(a)].points += half_point * i128::from(halves);
        records[index(b)].points += half_point * i128::from(2 * tally.games() - halves);
    }
    for (seat, &score) in tally.scores().iter().enumerate() {
        records[index(seat)].games += tally.games();
        records[index(seat)].score += i128::from(score);
    }
}

/// Ranks records by `order`. Those it leaves level are listed by points and score, and failing
/// that stay as they were given.
pub(crate) fn ranked(
    mut records: Vec<Record>,
    order: impl Fn(&Record, &Record) -> Ordering,
) -> Vec<Standing> {
    records.sort_by(|a, b| order(a, b).then_with(|| a.compare(b)));
    let mut standings = Vec::with_capacity(records.len());
    for level in records.chunk_by(|a, b| order(a, b).is_eq()) {
        let rank = standings.len() as u32 + 1;
        standings.extend(level.iter().map(|record| record.standing(rank)));
    }
    standings
}
