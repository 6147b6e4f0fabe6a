use std::collections::BTreeSet;

use stallmanite_formats::*;

use crate::run::*;

/// Stands for the bye, as an opponent.
const BYE: usize = usize::MAX;

fn can_pair(free: &[usize], met: &BTreeSet<(usize, usize)>) -> bool {
    let Some((&first, rest)) = free.split_first() else { return true };
    rest.iter().filter(|&&other| !met.contains(&(first, other))).any(|other| {
        can_pair(&rest.iter().copied().filter(|bot| bot != other).collect::<Vec<_>>(), met)
    })
}

/// Returns the number of rounds in which a rematch or second bye could not be avoided.
fn check_couples(run: &Run) -> usize {
    let entrants = run.plan().entrants();
    let everyone: Vec<usize> = (0..entrants).chain((entrants % 2 == 1).then_some(BYE)).collect();
    let (mut met, mut forced) = (BTreeSet::new(), 0);
    for round in run.rounds() {
        assert_eq!(round.len(), entrants.div_ceil(2));
        let couple = |table: &Vec<usize>| {
            let (a, b) = (table[0], *table.get(1).unwrap_or(&BYE));
            (a.min(b), a.max(b))
        };
        let couples: Vec<_> = tables(round).iter().map(couple).collect();
        if couples.iter().any(|couple| met.contains(couple)) {
            assert!(!can_pair(&everyone, &met), "needless rematch: {:?}", run.plan());
            forced += 1;
        }
        met.extend(couples);
    }
    forced
}

#[test]
fn everyone_plays_every_round_at_even_tables() {
    every_size(Format::Swiss, |run| {
        let (entrants, size) = (run.plan().entrants(), run.plan().table_size());
        assert_eq!(run.rounds().count(), (entrants as f64).log2().ceil() as usize);
        run.check_ranked_by_points();
        for round in run.rounds() {
            assert_eq!(tables(round).concat().len(), entrants);
            assert!(spread(round.iter().map(|played| played.pairing.bots.len())) <= 1);
            assert!(size == 2 || !round.iter().any(|played| played.pairing.is_bye()));
        }
        if size == 2 {
            check_couples(run);
        }
    });
}

#[test]
fn a_long_swiss_repeats_a_pairing_only_when_it_must() {
    let mut forced = 0;
    for (entrants, seed) in (2..=14).flat_map(|entrants| (0..12).map(move |seed| (entrants, seed)))
    {
        let options = Options { rounds: Some(entrants + 2), ..options(Format::Swiss, 2) };
        forced += check_couples(&Run::new(&options, entrants as usize, seed, CHAOS));
    }
    assert!(forced > 0);
}

#[test]
fn like_meets_like_and_the_last_gets_the_bye() {
    let run = Run::new(&options(Format::Swiss, 2), 8, 1, BEST_SEED_WINS);
    let rounds: Vec<_> = run.rounds().map(tables).collect();
    assert_eq!(rounds[0], [[0, 4], [1, 5], [2, 6], [3, 7]]);
    assert_eq!(rounds[1], [[0, 1], [2, 3], [4, 5], [6, 7]]);
    assert_eq!(rounds[2], [[0, 2], [1, 3], [4, 6], [5, 7]]);

    let run = Run::new(&options(Format::Swiss, 2), 5, 1, BEST_SEED_WINS);
    let byes: Vec<_> = tables(&run.matches).into_iter().filter(|table| table.len() == 1).collect();
    assert_eq!(byes, [[4], [3], [2]]);
}

#[test]
fn larger_tables_have_no_rematch_while_there_is_room() {
    for (entrants, size, rounds) in [(9, 3, 2), (16, 4, 2), (49, 7, 2), (30, 3, 5), (64, 4, 6)] {
        for seed in 0..5 {
            let options = Options { rounds: Some(rounds), ..options(Format::Swiss, size) };
            let run = Run::new(&options, entrants, seed, CHAOS);
            let most = meetings(&run.matches).into_values().max();
            assert_eq!(most, Some(1), "{entrants} bots at tables of {size}");
        }
    }
}
