//! The ladder's choice of opponents, simulated with 40 bots spread over 1,200 Elo points.

use std::collections::HashSet;
use std::f64::consts::LN_10;

use stallmanite_formats::*;

use crate::chance::Chance;

const BOTS: usize = 40;
const GOAL: i32 = 120;

/// A game of two seats, whose matches have two games.
struct World {
    strengths: Vec<f64>,
    climbers: Vec<Climber>,
    fit: RatingFit<usize>,
    chance: Chance,
    /// Without ratings, the ladder has every bot meet the others evenly.
    sees_ratings: bool,
}

impl World {
    fn empty(seed: u64, sees_ratings: bool) -> World {
        let (strengths, climbers, fit) = Default::default();
        World { strengths, climbers, fit, chance: Chance::new(seed), sees_ratings }
    }

    /// A field that has played all its games.
    fn rested(seed: u64, sees_ratings: bool) -> World {
        let mut world = World::empty(seed, sees_ratings);
        (0..BOTS).for_each(|_| world.enter());
        while world.play_a_batch() {}
        world
    }

    /// The same, but its bots came two at a time.
    fn grown(seed: u64) -> World {
        let mut world = World::empty(seed, true);
        for _ in 0..BOTS / 2 {
            (0..2).for_each(|_| world.enter());
            while world.play_a_batch() {}
        }
        world
    }

    fn enter(&mut self) {
        let id = self.climbers.len() as i64;
        self.strengths.push(self.chance.below(1201) as f64);
        self.climbers.push(Climber {
            bot_id: id,
            entry_id: id,
            apart_from_own: true,
            games: 0,
            met: vec![],
            cost: 1 << 40,
            estimate: None,
        });
    }

    fn play_a_batch(&mut self) -> bool {
        let (climbers, lot) =
            (std::mem::take(&mut self.climbers), |bound| self.chance.below(bound));
        let mut ladder = Ladder { climbers, goal: GOAL, seats: 2, games_of: |_| 2, lot };
        let tables = ladder.next_tables(&HashSet::new());
        self.climbers = ladder.climbers;
        // The ratings are those of the batch before, as when a match is chosen while one is played.
        let known = if self.sees_ratings { self.board() } else { vec![] };
        for line in known {
            self.climbers[line.version].estimate =
                Some(Estimate::of(line.rating, line.low, line.high));
        }
        for table in &tables {
            let mut leg = Tally::new(2);
            for _ in 0..2 {
                let [a, b] = [0, 1]
                    .map(|at| self.strengths[table[at]] * LN_10 / 400. + self.chance.gumbel());
                leg.add_game(&[a < b, b < a].map(|lost| Placing { rank: lost.into(), score: 0. }));
            }
            self.fit.add(table, &leg);
        }
        !tables.is_empty()
    }

    fn board(&self) -> Vec<Rating<usize>> {
        let played = (0..self.climbers.len()).filter(|&at| self.climbers[at].games > 0);
        self.fit.rate(&Vec::from_iter(played)).board
    }

    /// Each bot's line, with the rating that it should have.
    fn truths(&self) -> Vec<(Rating<usize>, f64)> {
        let mean = self.strengths.iter().sum::<f64>() / self.strengths.len() as f64;
        let truth = |line: Rating<usize>| (1500. + self.strengths[line.version] - mean, line);
        self.board().into_iter().map(truth).map(|(truth, line)| (line, truth)).collect()
    }
}

/// The root mean square error of a newcomer's rating after each of its matches.
fn errors_of_newcomers(sees_ratings: bool, worlds: u64) -> Vec<f64> {
    const NEWCOMERS: usize = 5;
    let mut squares = vec![0.; GOAL as usize / 2];
    for seed in 0..worlds {
        let mut world = World::rested(seed, sees_ratings);
        for newcomer in BOTS..BOTS + NEWCOMERS {
            world.enter();
            for square in &mut squares {
                world.play_a_batch();
                let (line, truth) =
                    world.truths().into_iter().find(|it| it.0.version == newcomer).unwrap();
                *square += (line.rating - truth).powi(2);
            }
        }
    }
    squares.into_iter().map(|sum| (sum / (NEWCOMERS as f64 * worlds as f64)).sqrt()).collect()
}

#[test]
fn a_newcomer_needs_a_third_fewer_games_than_if_it_met_everyone_evenly() {
    let worlds = 12 * std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let [even, chosen] =
        [false, true].map(|sees_ratings| errors_of_newcomers(sees_ratings, worlds));
    let [_, _, whole] = [20, 40, 60].map(|matches| {
        let error = even[matches - 1];
        let needed = 1 + chosen.iter().position(|&it| it <= error).unwrap_or(usize::MAX / 2);
        println!("an error of {error:.0} takes {} games, against {}", 2 * needed, 2 * matches);
        needed as f64 / matches as f64
    });
    assert!(whole <= 0.67, "{whole}");
}

#[test]
fn intervals_still_cover_the_truth_92_to_98_times_in_100() {
    let together = Vec::from_iter((100..160).map(|seed| World::rested(seed, true)));
    for worlds in [together, Vec::from_iter((100..115).map(World::grown))] {
        let truths = Vec::from_iter(worlds.iter().flat_map(World::truths));
        let covered = truths.iter().filter(|(line, truth)| (line.low..=line.high).contains(truth));
        let percent = 100. * covered.count() as f64 / truths.len() as f64;
        println!("{percent:.1}% are covered");
        assert!((92.0..=98.0).contains(&percent), "{percent}");
    }
}
