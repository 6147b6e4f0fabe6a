use std::cmp::Reverse;

use stallmanite_formats::*;

use crate::run::*;

/// Checks the knockout rounds of a run, which start from `left`, and returns its winner.
pub fn check_knockout(run: &Run, mut left: Vec<usize>) -> usize {
    let size = run.plan().table_size();
    let mut exits = Vec::new();
    for round in run.rounds().filter(|round| round[0].pairing.stage != Stage::Group) {
        let mut seated = tables(round).concat();
        seated.sort();
        left.sort();
        assert_eq!(seated, left);
        let fewest = left.len().div_ceil(size);
        assert_eq!(round.len(), if size == 2 { fewest.next_power_of_two() } else { fewest });
        assert!(spread(round.iter().map(|played| played.pairing.bots.len())) <= 1);
        left.clear();
        for played in round {
            let (verdict, bots) = (run.tournament.verdict(played), played.pairing.bots.len());
            let advance = if round.len() == 1 { 1 } else { size / 2 };
            assert_eq!(played.pairing.stage == Stage::Final, round.len() == 1);
            assert_eq!(played.legs.is_empty(), bots <= advance);
            let (through, out) = verdict.standings.split_at(advance.min(bots));
            assert!(through.iter().map(|line| line.bot).eq(verdict.advanced.iter().copied()));
            assert!(verdict.standings.windows(2).all(|two| two[0].points >= two[1].points));
            exits.extend(
                out.iter().map(|line| (line.bot, (Reverse(played.pairing.round), line.rank))),
            );
            left.extend(verdict.advanced);
        }
    }
    for (bot, exit) in &exits {
        let above = 1 + exits.iter().filter(|(_, other)| other < exit).count() as u32;
        assert_eq!(run.rank(*bot), above + 1, "by round reached, then place at that table");
    }
    let [winner] = left[..] else { panic!("{left:?} are left") };
    assert_eq!(run.rank(winner), 1);
    winner
}

#[test]
fn rounds_are_dealt_fairly_until_one_bot_is_left() {
    every_size(Format::SingleElimination, |run| {
        check_knockout(run, (0..run.plan().entrants()).collect());
        for round in run.rounds() {
            let mut tables = tables(round);
            let mut seeds = tables.concat();
            seeds.sort();
            tables.sort_by_key(|table| table.iter().min().copied());
            assert!(tables.iter().zip(seeds).all(|(table, seed)| table.contains(&seed)), "apart");
            assert!(tables.is_sorted_by_key(Vec::len), "the top seeds sit at the shorter tables");
        }
    });
}

#[test]
fn without_upsets_tables_of_two_make_the_classic_bracket() {
    let run = Run::new(&options(Format::SingleElimination, 2), 7, 1, BEST_SEED_WINS);
    let rounds: Vec<_> = run.rounds().map(tables).collect();
    assert_eq!(rounds[0], [&[0][..], &[3, 4], &[1, 6], &[2, 5]]);
    assert_eq!(rounds[1], [[0, 3], [1, 2]]);
    assert_eq!(rounds[2], [[0, 1]]);
    assert_eq!(run.ranks(), [1, 2, 3, 3, 5, 5, 5]);
}

#[test]
fn standings_of_the_first_rounds_say_nothing_of_the_later_ones() {
    let run = Run::new(&options(Format::SingleElimination, 2), 8, 1, BEST_SEED_WINS);
    let revealed = run.tournament.standings(run.rounds().next().unwrap());
    let lines: Vec<_> = revealed.iter().map(|line| (line.rank, line.games)).collect();
    assert_eq!(lines, [[(1, 1); 4], [(5, 1); 4]].concat());
    assert!(run.tournament.standings(&[]).iter().all(|line| (line.rank, line.games) == (1, 0)));
}
