//! The games of one comparison.

use std::ops::ControlFlow;

use anyhow::Result;
use stallmanite_formats::Comparison;
use stallmanite_referee::{MAX_SEED, Replay, Stream};

use super::report::{Pair, Report};
use crate::commands::tournament::files::ReplayFolder;
use crate::commands::tournament::games::{Finish, Games};
use crate::commands::tournament::parallel::Threads;
use crate::{params, terminal};

/// The entrants are A, B, and then the pool.
const POOL: usize = 2;

pub struct Duel<'a> {
    games: &'a Games<'a>,
    seed: u64,
    seeds: Vec<u64>,
    /// A and B are measured once in a game that they share, or in two against the pool.
    games_per_pair: usize,
    pairs_per_seed: usize,
    pairs: usize,
}

impl<'a> Duel<'a> {
    pub fn new(games: &'a Games, seed: u64, most_games: u64) -> Self {
        let (games_per_pair, table) = match games.entrants.len() {
            POOL => (1, 2),
            _ => (2, games.settings.description().seats().len()),
        };
        let (pairs_per_seed, pairs) =
            (games.lineups(table).len(), (most_games as usize).div_ceil(games_per_pair));
        let mut stream = Stream::new(seed, "compare");
        let seeds = (0..pairs).step_by(pairs_per_seed).map(|_| stream.draw() & MAX_SEED).collect();
        Self { games, seed, seeds, games_per_pair, pairs_per_seed, pairs }
    }

    /// A's or B's table on a seed. The pool fills it in a new order each time.
    fn table(&self, own: usize, seed: u64) -> Vec<usize> {
        let (mut pool, mut lot) =
            (Vec::from_iter(POOL..self.games.entrants.len()), Stream::new(seed, "pool"));
        for last in (1..pool.len()).rev() {
            pool.swap(last, lot.below(last as u32 + 1) as usize);
        }
        let seats = self.games.settings.description().seats().len();
        let mut table: Vec<_> =
            [own].into_iter().chain(pool.into_iter().cycle()).take(seats).collect();
        table.rotate_right(lot.below(seats as u32) as usize);
        table
    }

    fn play_pair(&self, seed: u64, game: usize) -> Result<(Pair, Vec<Replay>)> {
        let result = |finish: &Finish, at: usize| (finish.placings[at], finish.lost_turns[at]);
        if self.games_per_pair == 1 {
            let (finish, replay) = self.games.play(&[0, 1], seed, game)?;
            return Ok(([0, 1].map(|at| result(&finish, at)), vec![replay]));
        }
        let play = |own| {
            let table = self.table(own, seed);
            let (finish, replay) = self.games.play(&table, seed, game)?;
            anyhow::Ok((
                result(&finish, table.iter().position(|&it| it == own).unwrap_or(0)),
                replay,
            ))
        };
        let (a, b) = (play(0)?, play(1)?);
        Ok(([a.0, b.0], vec![a.1, b.1]))
    }

    pub fn play(&self, threads: Threads, stop_when_clear: bool) -> Result<Report> {
        let (entrants, per_seed) = (self.games.entrants, self.pairs_per_seed);
        let mut report = Report::new(entrants, self.seed);
        let (mut comparison, mut lead, mut asked) = (Comparison::default(), 0.0, Ok(()));
        let bar = terminal::progress_bar((self.pairs * self.games_per_pair) as u64, "games");
        let play =
            |pair: usize| Ok(self.play_pair(self.seeds[pair / per_seed], pair % per_seed)?.0);
        let record = |pair: usize, results: Pair| {
            report.count(&results, self.games_per_pair as u64);
            lead += results[0].0.score - results[1].0.score;
            bar.inc(self.games_per_pair as u64);
            if pair + 1 == per_seed.min(self.pairs) {
                asked = entrants[..POOL].iter().try_for_each(params::expect_asked);
            }
            if (pair + 1).is_multiple_of(per_seed) {
                let lead = std::mem::take(&mut lead) / per_seed as f64;
                comparison.add(lead);
                report.leads.push((self.seeds[pair / per_seed], lead));
            }
            let is_clear =
                || comparison.sequential_interval().is_some_and(|found| found.is_decisive());
            if asked.is_err() || stop_when_clear && is_clear() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let played = threads.in_order(self.pairs, play, record);
        bar.finish_and_clear();
        played.and(asked)?;
        let interval = if stop_when_clear {
            comparison.sequential_interval()
        } else {
            comparison.fixed_interval()
        };
        report.conclude(comparison.mean(), interval);
        Ok(report)
    }

    /// Plays those seeds again, which costs less than keeping every replay.
    pub fn save_worst(&self, report: &mut Report, folder: &ReplayFolder) -> Result<()> {
        for worst in &mut report.worst_seeds {
            for game in 0..self.pairs_per_seed {
                let sides = if self.games_per_pair == 1 { [""; 2] } else { ["-a", "-b"] };
                for (replay, side) in self.play_pair(worst.seed, game)?.1.iter().zip(sides) {
                    worst.replays.push(
                        folder
                            .save(&format!("seed{}-game{}{side}", worst.seed, game + 1), replay)?,
                    );
                }
            }
        }
        Ok(())
    }
}
