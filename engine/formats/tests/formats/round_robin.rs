use std::collections::BTreeSet;

use stallmanite_formats::*;

use crate::run::*;

/// Every two of `bots` meet, and all play equally often, give or take one match.
pub fn check_covering(bots: &[usize], matches: &[&Meeting]) {
    assert_eq!(meetings(matches.iter().copied()).len(), bots.len() * (bots.len() - 1) / 2);
    let played = |bot| matches.iter().filter(|played| played.pairing.bots.contains(bot)).count();
    assert!(spread(bots.iter().map(played).collect::<Vec<_>>().into_iter()) <= 1);
}

fn check(run: &Run) {
    let (entrants, size) = (run.plan().entrants(), run.plan().table_size());
    check_covering(&(0..entrants).collect::<Vec<_>>(), &run.matches.iter().collect::<Vec<_>>());
    assert!(run.matches.iter().all(|played| played.pairing.bots.len() == size.min(entrants)));
    run.check_ranked_by_points();
}

#[test]
fn everyone_meets_everyone_and_plays_as_much() {
    every_size(Format::RoundRobin, |run| {
        check(run);
        let entrants = run.plan().entrants();
        if run.plan().table_size() == 2 {
            assert_eq!(run.matches.len(), entrants * (entrants - 1) / 2);
            assert_eq!(run.rounds().count(), entrants - 1 + entrants % 2);
        }
    });
}

#[test]
fn so_do_large_fields() {
    for (entrants, size) in [(65, 7), (100, 4), (101, 3), (200, 5)] {
        check(&Run::new(&options(Format::RoundRobin, size), entrants, 1, CHAOS));
    }
}

#[test]
fn tables_of_four_stay_within_half_again_of_the_fewest_possible() {
    let mut worst = (0.0, 0);
    for entrants in (4..=200).chain([333, 500, 1000]) {
        let plan = Plan::new(&Options::new(Format::RoundRobin), entrants, 4, |_| 1).unwrap();
        let schonheim = (entrants * (entrants - 1).div_ceil(3)).div_ceil(4);
        let ratio = plan.games_total() as f64 / schonheim as f64;
        assert!((1.0..=1.5).contains(&ratio), "{entrants} bots: {ratio}");
        if ratio > worst.0 {
            worst = (ratio, entrants);
        }
    }
    println!("worst ratio {:.3}, for {} bots", worst.0, worst.1);
}

#[test]
fn all_tables_plays_each_combination_once() {
    for (entrants, size, combinations) in [(9, 4, 126), (8, 7, 8), (6, 2, 15), (3, 4, 1)] {
        let options = Options { all_tables: true, ..options(Format::RoundRobin, size) };
        let run = Run::new(&options, entrants, 1, CHAOS);
        check(&run);
        let distinct: BTreeSet<_> =
            tables(&run.matches).into_iter().map(BTreeSet::from_iter).collect();
        assert_eq!((distinct.len(), run.matches.len()), (combinations, combinations));
    }
}

#[test]
fn points_are_the_share_of_opponents_outranked() {
    let scores = [30, 20, 20, 0];
    let run = Run::new(&options(Format::RoundRobin, 4), 4, 1, &|bot, _, _| scores[bot]);
    let lines: Vec<_> =
        run.standings.iter().map(|line| (line.rank, line.points, line.mean_score)).collect();
    assert_eq!(lines, [(1, 1.0, 30.0), (2, 0.5, 20.0), (2, 0.5, 20.0), (4, 0.0, 0.0)]);
}
