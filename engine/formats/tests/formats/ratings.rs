use std::f64::consts::LN_10;

use stallmanite_formats::*;

use crate::chance::Chance;
use crate::run::tally;

type Legs = Vec<(Vec<usize>, Tally)>;

fn rate(legs: &Legs, active: impl IntoIterator<Item = usize>) -> Ratings<usize> {
    let mut fit = RatingFit::default();
    legs.iter().for_each(|(versions, tally)| fit.add(versions, tally));
    fit.rate(&Vec::from_iter(active))
}

/// One-game legs in which `a` beats `b` so often, and loses so often.
fn duel(a: usize, b: usize, wins: usize, losses: usize) -> Legs {
    let legs = |scores: [u32; 2], count| vec![(vec![a, b], tally(&scores, 1)); count];
    [legs([1, 0], wins), legs([0, 1], losses)].concat()
}

/// A contest among bots of known strength.
#[derive(Clone, Copy, Debug)]
struct World {
    bots: usize,
    /// The deviation of their strengths, in Elo.
    spread: f64,
    table: usize,
    leg_games: usize,
    /// Of 10 games, how many repeat the one before, as they share its seed.
    repeated: usize,
    legs_each: usize,
}

impl World {
    fn play(&self, chance: &mut Chance) -> (Vec<f64>, Legs) {
        let strengths: Vec<f64> = (0..self.bots).map(|_| self.spread * chance.normal()).collect();
        let mut order: Vec<usize> = (0..self.bots).collect();
        let mut legs = Vec::new();
        for _ in 0..self.legs_each {
            chance.shuffle(&mut order);
            for table in order.chunks_exact(self.table) {
                let (mut leg, mut placings) = (Tally::new(self.table), Vec::new());
                for game in 0..self.leg_games {
                    if game == 0 || chance.below(10) >= self.repeated {
                        let luck = |&bot: &usize| strengths[bot] * LN_10 / 400.0 + chance.gumbel();
                        let form: Vec<f64> = table.iter().map(luck).collect();
                        let rank = |own| form.iter().filter(|&other| other >= own).count() as u32;
                        placings = form
                            .iter()
                            .map(|own| Placing { rank: rank(own), score: 0.0 })
                            .collect();
                    }
                    leg.add_game(&placings);
                }
                legs.push((table.to_vec(), leg));
            }
        }
        (strengths, legs)
    }
}

const LADDER: World =
    World { bots: 20, spread: 200.0, table: 4, leg_games: 6, repeated: 5, legs_each: 20 };

#[test]
fn intervals_cover_the_truth_92_to_98_times_in_100() {
    let worlds = [
        LADDER,
        World { repeated: 0, ..LADDER },
        World { repeated: 10, ..LADDER },
        World { spread: 400.0, ..LADDER },
        World { legs_each: 4, ..LADDER },
        World { bots: 4, ..LADDER },
        World { bots: 8, legs_each: 3, ..LADDER },
        World { bots: 100, ..LADDER },
        World { table: 2, leg_games: 2, legs_each: 60, ..LADDER },
        World { table: 2, leg_games: 1, legs_each: 30, ..LADDER },
        World { bots: 21, table: 7, leg_games: 7, legs_each: 17, ..LADDER },
    ];
    let mut chance = Chance::new(1);
    let coverage = worlds.map(|world| {
        let (mut covered, mut rated) = (0, 0);
        while rated < 2000 {
            let (strengths, legs) = world.play(&mut chance);
            let mean = strengths.iter().sum::<f64>() / world.bots as f64;
            for line in rate(&legs, 0..world.bots).board {
                let truth = 1500.0 + strengths[line.version] - mean;
                covered += u32::from((line.low..=line.high).contains(&truth));
                rated += 1;
            }
        }
        let percent = 100.0 * f64::from(covered) / f64::from(rated);
        println!("{percent:.1}% in {world:?}");
        percent
    });
    assert!(coverage.iter().all(|percent| (92.0..=98.0).contains(percent)), "{coverage:?}");
}

#[test]
fn the_order_of_the_games_changes_no_digit() {
    let mut chance = Chance::new(2);
    let (_, mut legs) = LADDER.play(&mut chance);
    let ratings = rate(&legs, 0..15);
    for _ in 0..5 {
        chance.shuffle(&mut legs);
        assert_eq!(rate(&legs, (0..15).rev()), ratings);
    }
}

#[test]
fn three_wins_in_four_are_191_elo() {
    let Ratings { board, .. } = rate(&duel(1, 2, 3000, 1000), [1, 2]);
    assert!((board[0].rating - board[1].rating - 400.0 * 3f64.log10()).abs() < 0.01);
    // Each is half the difference from the mean, whose variance is 1 / (games * p * q).
    let margin = 1.96 * 400.0 / LN_10 / 750f64.sqrt() / 2.0;
    assert!((board[0].high - board[0].rating - margin).abs() < 0.01);
    assert_eq!((board[0].version, board[0].games, board[0].mean_score), (1, 4000, 0.75));
}

#[test]
fn the_prior_holds_back_an_unbeaten_bot() {
    for wins in [1, 10, 100_000] {
        let legs = vec![(vec![1, 2], tally(&[1, 0], wins))];
        let board = rate(&legs, [1, 2]).board;
        // At the optimum, the wins not expected balance the pull of a prior of deviation 1,000.
        let lead = board[0].rating - 1500.0;
        let unexpected = wins as f64 / (1.0 + 10f64.powf(2.0 * lead / 400.0));
        assert!((unexpected * LN_10 / 400.0 / (lead / 1e6) - 1.0).abs() < 1e-4, "{board:?}");
        assert_eq!(
            [board[0].provisional, board[1].provisional],
            [Some(Provisional::Unbeaten), None]
        );
    }
}

#[test]
fn old_versions_stay_in_the_fit_and_leave_the_board() {
    let legs = [duel(1, 9, 300, 100), duel(2, 9, 100, 300)].concat();
    let Ratings { board, retired, .. } = rate(&legs, [1, 2]);
    assert_eq!(board.iter().map(|line| line.version).collect::<Vec<_>>(), [1, 2]);
    assert!((board[0].rating - 1691.0).abs() < 1.0 && (board[1].rating - 1309.0).abs() < 1.0);
    assert_eq!((retired.len(), retired[0].version, retired[0].rating), (1, 9, 1500.0));
    assert_eq!(rate(&legs, []).retired.len(), 3);
}

#[test]
fn bots_apart_from_the_rest_are_provisional() {
    let legs = [duel(1, 2, 6, 4), duel(2, 3, 6, 4), duel(4, 5, 6, 4)].concat();
    let board = rate(&legs, 1..=6).board;
    for line in &board {
        assert_eq!(line.provisional, (line.version > 3).then_some(Provisional::Unconnected));
    }
    assert!((board.iter().map(|line| line.rating).sum::<f64>() / 6.0 - 1500.0).abs() < 0.001);
}

#[test]
fn a_bot_without_games_moves_nobody() {
    let legs = duel(1, 2, 30, 10);
    let (with, without) = (rate(&legs, 1..=3).board, rate(&legs, 1..=2).board);
    assert_eq!((with[0].low, with[0].high), (without[0].low, without[0].high));
    assert_eq!((with[1].version, with[1].rating, with[1].games), (3, 1500.0, 0));
    assert_eq!(rate(&vec![(vec![1], tally(&[5], 1))], [1]), rate(&vec![], [1]));
}

#[test]
fn level_bots_share_a_rank_and_close_ones_are_marked() {
    let legs = [duel(1, 2, 50, 50), duel(1, 3, 53, 47), duel(2, 3, 53, 47), duel(3, 4, 90, 10)];
    let board = rate(&legs.concat(), 1..=4).board;
    let lines: Vec<_> = board.iter().map(|line| (line.rank, line.close_to_next)).collect();
    assert_eq!(lines, [(1, true), (1, true), (3, false), (4, false)]);
}

#[test]
fn playing_the_same_game_again_adds_no_certainty() {
    let world = World { repeated: 10, leg_games: 1, ..LADDER };
    let (_, once) = world.play(&mut Chance::new(3));
    let (_, sixfold) = World { leg_games: 6, ..world }.play(&mut Chance::new(3));
    let ratio = rate(&sixfold, 0..20).dispersion / rate(&once, 0..20).dispersion;
    assert!((5.0..7.0).contains(&ratio), "{ratio}");
}

#[test]
fn bots_that_never_upset_each_other_are_rated_in_order() {
    let always = |a, b| (vec![a, b], tally(&[1, 0], 1000));
    let chain: Legs = (1..100).map(|bot| always(bot - 1, bot)).collect();
    let league: Legs = (0..100).flat_map(|a| (a + 1..100).map(move |b| always(a, b))).collect();
    for legs in [chain, league] {
        let board = rate(&legs, 0..100).board;
        assert!(board.iter().map(|line| line.version).eq(0..100));
        assert!(board.iter().all(|line| line.low < line.rating && line.rating < line.high));
        // Once the fit has converged, the leader's unexpected wins balance the prior's pull.
        let beaten =
            legs.iter().filter(|(table, _)| table[0] == 0).map(|(table, _)| &board[table[1]]);
        let unexpected =
            |line: &Rating<_>| 1000.0 / (1.0 + 10f64.powf((board[0].rating - line.rating) / 400.0));
        let pull = (board[0].rating - 1500.0) / 1e6 * 400.0 / LN_10;
        assert!((beaten.map(unexpected).sum::<f64>() / pull - 1.0).abs() < 1e-3);
    }
}
