use stallmanite_formats::*;

use crate::run::*;

#[test]
fn a_drawn_final_goes_on_for_three_seeds_and_then_has_a_winner_by_lot() {
    let options = Options { repeats: Some(2), ..options(Format::SingleElimination, 4) };
    let run = Run::new(&options, 3, 1, ALL_TIE);
    let [last] = &run.matches[..] else { panic!("one table is the final") };
    let verdict = run.tournament.verdict(last);
    assert_eq!((last.legs.len(), verdict.tie_breaks, verdict.by_lot), (5, 3, true));
    assert_eq!(verdict.advanced, [run.standings[0].bot]);
    assert_eq!(run.standings.iter().map(|line| line.rank).collect::<Vec<_>>(), [1, 2, 2]);
}

#[test]
fn a_tie_break_ends_as_soon_as_the_match_is_no_longer_level() {
    let options = options(Format::SingleElimination, 2);
    let drawn = Run::new(&options, 2, 1, ALL_TIE);
    let second = drawn.tournament.leg_seed(&drawn.matches[0].pairing, 2);
    let run = Run::new(&options, 2, 1, &|bot, seed, _| u32::from(bot == 1 && seed == second));
    let verdict = run.tournament.verdict(&run.matches[0]);
    assert_eq!((verdict.advanced, verdict.tie_breaks, verdict.by_lot), (vec![1], 2, false));
}

#[test]
fn only_a_tie_across_the_cut_is_played_off() {
    let run =
        Run::new(&options(Format::SingleElimination, 4), 8, 1, &|bot, _, _| u32::from(bot < 4));
    let legs: Vec<usize> = run.matches.iter().map(|played| played.legs.len()).collect();
    assert_eq!(legs, [1, 1, 4]);
}

#[test]
fn level_points_go_to_the_higher_score() {
    let plan = Plan::new(&options(Format::SingleElimination, 2), 2, 2, |_| 2).unwrap();
    let tournament = Tournament::new(plan, 1);
    let mut played = Meeting::new(tournament.next_pairings(&[]).remove(0));
    let mut leg = tally(&[10, 9], 1);
    leg.add_game(&[Placing { rank: 2, score: 10.0 }, Placing { rank: 1, score: 11.5 }]);
    played.legs.insert(0, leg);
    assert_eq!(tournament.legs_due(&played), []);
    assert_eq!(tournament.verdict(&played).advanced, [1]);
}

#[test]
fn level_bots_share_a_rank_in_a_league() {
    for format in [Format::RoundRobin, Format::Swiss] {
        for size in 2..=SEATS {
            assert_eq!(Run::new(&options(format, size), 11, 1, ALL_TIE).ranks(), [1; 11]);
        }
    }
}

#[test]
fn lots_favour_no_seed() {
    for format in [Format::SingleElimination, Format::DoubleElimination, Format::Groups] {
        let mut titles = [0; 4];
        for seed in 0..400 {
            titles[Run::new(&options(format, 2), 4, seed, ALL_TIE).standings[0].bot] += 1;
        }
        assert!(titles.iter().all(|titles| (70..=130).contains(titles)), "{format}: {titles:?}");
    }
}

#[test]
fn equal_seeds_are_ordered_by_lot_however_they_are_listed() {
    let plan = Plan::new(&Options::new(Format::Swiss), 4, 2, |_| 1).unwrap();
    let bots = [("new", None), ("a", Some(1500.0)), ("b", Some(1500.0)), ("best", Some(1600.0))];
    let reversed: Vec<_> = bots.into_iter().rev().collect();
    let mut a_before_b = 0;
    for seed in 0..200 {
        let tournament = Tournament::new(plan.clone(), seed);
        let names = |bots: &[(&'static str, _)]| -> Vec<&str> {
            tournament.seeding(bots).into_iter().map(|bot| bots[bot].0).collect()
        };
        let order = names(&bots);
        assert_eq!((order[0], order[3]), ("best", "new"));
        assert_eq!(order, names(&reversed));
        a_before_b += u32::from(order[1] == "a");
    }
    assert!((75..=125).contains(&a_before_b), "{a_before_b}");
}

#[test]
fn no_seed_keeps_the_best_seat() {
    let plan = Plan::new(&Options::new(Format::SingleElimination), 3, 4, |_| 2).unwrap();
    let mut first_to_sit = [0; 3];
    for seed in 0..300 {
        let tournament = Tournament::new(plan.clone(), seed);
        let pairing = tournament.next_pairings(&[]).remove(0);
        let mut heads = [0, 1, 2].map(|leg| tournament.seating(&pairing, leg)[0]);
        first_to_sit[heads[0]] += 1;
        heads.sort_unstable();
        assert_eq!(heads, [0, 1, 2]);
    }
    assert!(first_to_sit.iter().all(|times| (75..=125).contains(times)), "{first_to_sit:?}");
}
