use stallmanite_formats::{Comparison, Interval};

use crate::chance::Chance;

const RUNS: u32 = 2000;
/// As many as `stallmanite compare` plays at most.
const SEEDS: u32 = 500;

type Difference = fn(&mut Chance) -> f64;

/// Ways in which bots of equal strength can differ on a seed.
const EQUAL_BOTS: [(&str, Difference); 5] = [
    ("normal", Chance::normal),
    ("win or loss", |chance| [-1.0, 1.0][chance.below(2)]),
    ("mostly drawn", |chance| if chance.below(10) == 0 { chance.normal() } else { 0.0 }),
    ("rare jackpots", |chance| chance.normal().exp() - chance.normal().exp()),
    ("steady against erratic", |chance| chance.normal() + 1.0 - chance.exponential()),
];

/// The seeds played and the interval, if the sequential test decides.
fn decide(mut difference: impl FnMut() -> f64) -> Option<(u32, Interval)> {
    let mut comparison = Comparison::default();
    (1..=SEEDS).find_map(|seeds| {
        comparison.add(difference());
        Some((seeds, comparison.sequential_interval().filter(Interval::is_decisive)?))
    })
}

#[test]
fn looking_after_every_seed_calls_equal_bots_different_at_most_5_times_in_100() {
    let mut chance = Chance::new(1);
    for (name, difference) in EQUAL_BOTS {
        let calls = (0..RUNS).filter(|_| decide(|| difference(&mut chance)).is_some()).count();
        let percent = 100.0 * calls as f64 / f64::from(RUNS);
        println!("sequential, {name}: {percent:.1}% false calls");
        assert!(percent <= 5.0, "{name}: {percent}%");
    }
}

#[test]
fn a_fixed_number_of_seeds_does_so_about_5_times_in_100() {
    let mut chance = Chance::new(2);
    for (name, difference) in EQUAL_BOTS {
        for seeds in [2, 5, 20, 100] {
            let is_called = |_: &u32| {
                let mut comparison = Comparison::default();
                (0..seeds).for_each(|_| comparison.add(difference(&mut chance)));
                comparison.fixed_interval().is_some_and(|interval| interval.is_decisive())
            };
            let percent = 100.0 * (0..RUNS).filter(is_called).count() as f64 / f64::from(RUNS);
            println!("{seeds} seeds, {name}: {percent:.1}% false calls");
            assert!(percent <= 6.5, "{seeds} seeds, {name}: {percent}%");
        }
    }
}

#[test]
fn a_real_lead_is_found_and_the_sooner_the_larger_it_is() {
    let mut chance = Chance::new(3);
    for (lead, most_seeds) in [(2.0, 11), (-0.5, 50), (0.25, 200)] {
        let calls: Vec<_> = (0..200).filter_map(|_| decide(|| lead + chance.normal())).collect();
        let right = calls.iter().filter(|(_, interval)| interval.low * lead > 0.0).count();
        let seeds = calls.iter().map(|call| call.0).sum::<u32>() / calls.len() as u32;
        println!("a lead of {lead} deviations: found in {right} of 200 runs, after {seeds} seeds");
        assert!(right >= 190 && seeds <= most_seeds);
    }
}

#[test]
fn identical_bots_are_never_told_apart() {
    assert_eq!(decide(|| 0.0), None);
}
