//! The classic two brackets, padded with empty places to a power of two.
//!
//! With `2^depth` places, the upper bracket plays in rounds 1, 2, 4, 6, ... `2 * depth - 2`. The
//! lower one plays in every round from 2 to `2 * depth - 1`: among its own in the even ones, and in
//! the odd ones against those who have just dropped. The final is round `2 * depth`.

use std::collections::BTreeMap;

use crate::knockout::bracket_order;
use crate::tournament::in_stage;
use crate::verdict::Exit;
use crate::{Meeting, Pairing, Stage, Tournament};

/// Winners and losers by round and table. A table that had nobody to seat gives `None`, so the
/// next table is a bye and waits for no one.
struct Results(BTreeMap<(u32, usize), Vec<usize>>);

impl Results {
    fn winner(&self, round: u32, table: usize) -> Option<usize> {
        self.0.get(&(round, table))?.first().copied()
    }

    fn loser(&self, round: u32, table: usize) -> Option<usize> {
        self.0.get(&(round, table))?.get(1).copied()
    }
}

pub(crate) fn pairings(tournament: &Tournament, round: u32, meetings: &[Meeting]) -> Vec<Pairing> {
    let entrants = tournament.plan.entrants();
    let places = entrants.next_power_of_two();
    if round >= 2 * places.ilog2() {
        return final_pairing(tournament, round, meetings).into_iter().collect();
    }
    let recent = meetings.iter().filter(|played| played.pairing.round + 2 >= round).map(|played| {
        let order = tournament.verdict(played).standings.iter().map(|line| line.bot).collect();
        ((played.pairing.round, played.pairing.table as usize), order)
    });
    let results = Results(recent.collect());

    let mut pairings = Vec::new();
    let mut seat = |stage, table: usize, bots: [Option<usize>; 2]| {
        let bots: Vec<usize> = bots.into_iter().flatten().collect();
        if !bots.is_empty() {
            let table = table as u32;
            pairings.push(Pairing { round, table, stage, group: None, bots, advance: 1 });
        }
    };
    // The lower bracket's tables are numbered after any of the upper one's.
    let lower = places / 2;
    let tables = places >> (round / 2 + 1);
    if round == 1 {
        for (table, seeds) in bracket_order(places).chunks(2).enumerate() {
            let bots = [seeds[0], seeds[1]].map(|seed| (seed < entrants).then_some(seed));
            seat(Stage::Upper, table, bots);
        }
    } else if round.is_multiple_of(2) {
        let feeders = |table| [2 * table, 2 * table + 1];
        for table in 0..tables {
            let bots = feeders(table).map(|from| results.winner((round - 2).max(1), from));
            seat(Stage::Upper, table, bots);
        }
        for table in 0..tables {
            let bots = feeders(table).map(|from| match round {
                2 => results.loser(1, from),
                _ => results.winner(round - 1, lower + from),
            });
            seat(Stage::Lower, lower + table, bots);
        }
    } else {
        for table in 0..tables {
            // Losers drop into the far side, in a different order each time, to put off rematches.
            let from = if round % 4 == 3 { tables - 1 - table } else { table ^ (tables / 4) };
            let bots = [results.loser(round - 1, from), results.winner(round - 1, lower + table)];
            seat(Stage::Lower, lower + table, bots);
        }
    }
    pairings
}

/// The last two play until one has lost twice.
fn final_pairing(tournament: &Tournament, round: u32, meetings: &[Meeting]) -> Option<Pairing> {
    let exits = tournament.exits(meetings);
    let mut bots: Vec<usize> =
        (0..exits.len()).filter(|&bot| exits[bot] == Exit::StillIn).collect();
    let upper_final = in_stage(meetings, Stage::Upper).max_by_key(|played| played.pairing.round)?;
    let unbeaten = tournament.verdict(upper_final).advanced;
    bots.sort_by_key(|bot| !unbeaten.contains(bot));
    let pairing = Pairing { round, table: 0, stage: Stage::Final, group: None, bots, advance: 1 };
    (!pairing.is_bye()).then_some(pairing)
}

/// Whether the upper bracket's winner, who sits first, took the first final.
pub(crate) fn won_without_reset(tournament: &Tournament, meetings: &[Meeting]) -> bool {
    in_stage(meetings, Stage::Final)
        .min_by_key(|played| played.pairing.round)
        .is_some_and(|first| tournament.verdict(first).advanced == first.pairing.bots[..1])
}
