//! Servers store results and work out standings from them on each read. A change to seating, lots
//! or ranking would therefore rewrite finished tournaments, and must fail here first.

use sha2::{Digest, Sha256};
use stallmanite_formats::Format;

use crate::run::{CHAOS, Run, options};

/// Of every table's seating and finishing order, and of the standings.
fn fingerprint(run: &Run) -> u32 {
    let mut story = Vec::new();
    for played in &run.matches {
        story.extend(
            played.legs.keys().flat_map(|&leg| run.tournament.seating(&played.pairing, leg)),
        );
        let verdict = run.tournament.verdict(played);
        story.extend(verdict.standings.iter().map(|line| line.bot).chain(verdict.advanced));
    }
    story.extend(run.standings.iter().flat_map(|line| [line.bot, line.rank as usize]));
    let hash = Sha256::digest(format!("{story:?}"));
    u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
}

#[test]
fn the_same_seed_and_results_give_the_tournaments_they_always_gave() {
    let actual = [
        (Format::RoundRobin, 4),
        (Format::SingleElimination, 4),
        (Format::DoubleElimination, 2),
        (Format::Swiss, 3),
        (Format::Groups, 2),
    ]
    .map(|(format, size)| fingerprint(&Run::new(&options(format, size), 23, 2005, CHAOS)));
    assert_eq!(actual, [3470310510, 3199660811, 1049365369, 3605734880, 1876569895]);
}
