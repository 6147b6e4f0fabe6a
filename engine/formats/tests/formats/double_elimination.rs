use stallmanite_formats::*;

use crate::run::*;

fn check(run: &Run) {
    let entrants = run.plan().entrants();
    let mut losses = vec![0; entrants];
    let mut out_in = vec![u32::MAX; entrants];
    for played in &run.matches {
        let before: Vec<u32> = played.pairing.bots.iter().map(|&bot| losses[bot]).collect();
        match played.pairing.stage {
            Stage::Upper => assert!(before.iter().all(|&lost| lost == 0)),
            Stage::Lower => assert!(before.iter().all(|&lost| lost == 1)),
            _ => assert!(before == [0, 1] || before == [1, 1]),
        }
        if let [_, loser] = run.tournament.verdict(played).standings[..] {
            losses[loser.bot] += 1;
            if losses[loser.bot] == 2 {
                out_in[loser.bot] = played.pairing.round;
            }
        }
    }
    assert_eq!(losses.iter().filter(|&&lost| lost == 2).count(), entrants - 1);
    let rank = |round| 1 + out_in.iter().filter(|&other| other > round).count() as u32;
    assert_eq!(run.ranks(), out_in.iter().map(rank).collect::<Vec<_>>());
}

fn finals(run: &Run) -> usize {
    run.matches.iter().filter(|played| played.pairing.stage == Stage::Final).count()
}

#[test]
fn all_but_the_winner_lose_twice() {
    every_size(Format::DoubleElimination, check);
}

#[test]
fn a_bye_in_the_lower_bracket_keeps_nobody_waiting() {
    let run = Run::new(&Options::new(Format::DoubleElimination), 7, 1, BEST_SEED_WINS);
    check(&run);
    let byes = run.matches.iter().map(|played| &played.pairing).filter(|pairing| pairing.is_bye());
    let byes: Vec<_> = byes.map(|pairing| (pairing.stage, pairing.bots[0])).collect();
    assert_eq!(byes, [(Stage::Upper, 0), (Stage::Lower, 4)]);
    assert_eq!(run.ranks(), [1, 2, 3, 4, 5, 5, 7]);
    assert_eq!(finals(&run), 1);
}

#[test]
fn the_final_is_played_again_when_the_lower_brackets_winner_takes_it() {
    for entrants in [2, 3, 7, 16] {
        let first_final = 2 * usize::next_power_of_two(entrants).ilog2();
        for (upsets, winner) in [(first_final..=first_final, 0), (first_final..=first_final + 1, 1)]
        {
            let scorer = |bot: usize, _, pairing: &Pairing| {
                if upsets.contains(&pairing.round) { bot as u32 } else { 100 - bot as u32 }
            };
            let run = Run::new(&Options::new(Format::DoubleElimination), entrants, 1, &scorer);
            check(&run);
            assert_eq!((finals(&run), run.standings[0].bot), (2, winner));
        }
    }
}

#[test]
fn the_first_to_drop_do_not_meet_the_same_opponent_again_at_once() {
    let run = Run::new(&Options::new(Format::DoubleElimination), 16, 1, BEST_SEED_WINS);
    let early = meetings(run.matches.iter().filter(|played| played.pairing.round <= 4));
    assert_eq!(early.values().max(), Some(&1));
}
