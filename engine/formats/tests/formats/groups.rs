use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stallmanite_formats::*;

use crate::round_robin::check_covering;
use crate::run::*;
use crate::single_elimination::check_knockout;

fn members(group: &Verdict) -> Vec<usize> {
    let mut bots: Vec<usize> = group.standings.iter().map(|line| line.bot).collect();
    bots.sort();
    bots
}

fn check(run: &Run) {
    let groups = run.tournament.groups(&run.matches);
    let advance = run.plan().options().advance.unwrap() as usize;
    assert!(spread(groups.iter().map(|group| group.standings.len())) <= 1);
    for (number, group) in (0..).zip(&groups) {
        let played = run.matches.iter().filter(|played| played.pairing.group == Some(number));
        check_covering(&members(group), &played.collect::<Vec<_>>());
        let best = group.standings.iter().take(advance).map(|line| line.bot);
        assert!(best.eq(group.advanced.iter().copied()));
        assert!(
            group
                .standings
                .is_sorted_by(|a, b| (a.points, a.mean_score) >= (b.points, b.mean_score))
        );
    }
    let through: Vec<usize> = groups.iter().flat_map(|group| group.advanced.clone()).collect();
    assert!(through.iter().all(|&bot| run.rank(bot) as usize <= through.len()));
    check_knockout(run, through);

    let Some(first) = run.rounds().find(|round| round[0].pairing.stage != Stage::Group) else {
        return;
    };
    for group in groups.iter().filter(|_| groups.len() >= run.plan().table_size() || advance <= 2) {
        for table in tables(first) {
            let mates = table.iter().filter(|bot| group.advanced.contains(bot)).count();
            assert!(mates <= advance.div_ceil(first.len()), "{:?}", run.plan());
        }
    }
}

#[test]
fn the_best_of_each_group_go_on_and_are_kept_apart() {
    every_size(Format::Groups, check);
}

#[test]
fn six_bots_or_more_make_several_groups_by_default() {
    let sizes = |options: &Options, bots| -> Vec<usize> {
        let run = Run::new(options, bots, 1, BEST_SEED_WINS);
        run.tournament.groups(&run.matches).iter().map(|group| group.standings.len()).collect()
    };
    for table_size in 2..=4 {
        for bots in 6..=30 {
            let sizes = sizes(&options(Format::Groups, table_size), bots);
            assert!(sizes.len() > 1 && sizes.iter().all(|&size| size > 2), "{bots}: {sizes:?}");
        }
    }
    let usual = options(Format::Groups, 4);
    assert_eq!((sizes(&usual, 11), sizes(&usual, 5)), (vec![5, 6], vec![5]));
    // A stored plan has its size filled in, so one from before this default keeps its one group.
    assert_eq!(sizes(&Options { group_size: Some(8), ..usual.clone() }, 11), [11]);
    assert_eq!(sizes(&Options { advance: Some(8), ..usual }, 11), [11]);
}

#[test]
fn groups_are_dealt_in_a_snake() {
    let run = Run::new(&options(Format::Groups, 2), 12, 1, BEST_SEED_WINS);
    let groups: Vec<_> = run.tournament.groups(&run.matches).iter().map(members).collect();
    assert_eq!(groups, [[0, 5, 6, 11], [1, 4, 7, 10], [2, 3, 8, 9]]);
    assert_eq!(run.ranks()[6..], [7, 7, 7, 10, 10, 10]);
}

#[test]
fn nobody_goes_on_from_a_group_stage_that_is_partly_revealed() {
    let run = Run::new(&options(Format::Groups, 2), 8, 1, BEST_SEED_WINS);
    let groups = run.tournament.groups(run.rounds().next().unwrap());
    assert_eq!(groups.len(), 2);
    assert!(groups.iter().all(|group| !group.finished && group.advanced.is_empty()));
}

proptest! {
    #![proptest_config(Config {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_group_size_advance_and_repeats_work(
        entrants in 2..40usize,
        size in 2..=SEATS,
        (group_size, advance) in (2..10u32).prop_flat_map(|size| (Just(size), 1..=size)),
        repeats in 1..3u32,
        seed in 0..=MAX_SEED,
    ) {
        let options = Options {
            group_size: Some(group_size),
            advance: Some(advance),
            repeats: Some(repeats),
            ..options(Format::Groups, size)
        };
        let run = Run::new(&options, entrants, seed, CHAOS);
        run.is_the_same_in_another_order(CHAOS);
        check(&run);
    }
}
