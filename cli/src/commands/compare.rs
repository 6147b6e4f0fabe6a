//! `stallmanite compare`.

use std::fmt;
use std::ops::ControlFlow;

use anyhow::Result;
use serde::Serialize;
use stallmanite_formats::{Comparison, Interval, MAX_GAMES};
use stallmanite_referee::{MAX_SEED, Stream};

use super::tournament::games::{GameResult, Games};
use super::tournament::parallel::Threads;
use crate::bot::BotArg;
use crate::options::{GameOptions, parse_seed, random_seed};
use crate::table::Columns;
use crate::terminal::{self, safe, thousands};

/// Find out which of two bots is stronger
///
/// They play each seed with their seats swapped, until the difference in score is clear or the
/// games run out. Equal bots are called different at most about one time in twenty.
#[derive(clap::Args)]
pub struct Args {
    /// A .wasm or .cpp file, a Cargo project, a login or house:NAME
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    a: BotArg,
    /// The bot to compare it with
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    b: BotArg,
    #[command(flatten)]
    game: GameOptions,
    /// Play exactly this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Give up after this many games
    #[arg(long, value_name = "N", default_value_t = 1000, conflicts_with = "games")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    max_games: u64,
    /// The seed from which the games' seeds are drawn [default: a random one, printed]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
enum Stronger {
    A,
    B,
    #[default]
    Undecided,
}

/// Each pair of figures is A's, then B's.
#[derive(Default, Serialize)]
struct Report {
    bots: [String; 2],
    seed: u64,
    games: u64,
    mean_scores: [f64; 2],
    /// A's mean score less B's, over the seeds that were played from both sides.
    difference: f64,
    interval: Option<[f64; 2]>,
    verdict: Stronger,
    wins: [u64; 2],
    draws: u64,
    lost_turns: [u64; 2],
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.game.settings()?;
    let referee = crate::bot::referee()?;
    let entrants = [args.a.load(&referee, &settings)?, args.b.load(&referee, &settings)?];
    if entrants[0].bot.digest() == entrants[1].bot.digest() {
        terminal::remark("note: A and B are the same module");
    }
    let games = Games::new(&referee, &settings, &entrants, usize::MAX);
    let per_seed = games.lineups(2).len();
    let most = args.games.unwrap_or(args.max_games);
    let seed = args.seed.unwrap_or_else(random_seed);
    let mut stream = Stream::new(seed, "compare");
    let seeds: Vec<u64> = (0..most).step_by(per_seed).map(|_| stream.draw() & MAX_SEED).collect();

    let bots = entrants.each_ref().map(|entrant| entrant.name.clone());
    let mut report = Report { bots, seed, ..Report::default() };
    let (mut comparison, mut totals, mut lead) = (Comparison::default(), [0.0; 2], 0.0);
    let bar = terminal::progress_bar(most, "games");
    let play = |game: usize| Ok(games.play(&[0, 1], seeds[game / per_seed], game % per_seed)?.0);
    let record = |game: usize, result: GameResult| {
        report.count(&result);
        totals = [0, 1].map(|bot| totals[bot] + result.placings[bot].score);
        lead += result.placings[0].score - result.placings[1].score;
        bar.inc(1);
        if !(game + 1).is_multiple_of(per_seed) {
            return ControlFlow::Continue(());
        }
        comparison.add(std::mem::take(&mut lead) / per_seed as f64);
        let is_clear = || comparison.sequential_interval().is_some_and(|found| found.is_decisive());
        if args.games.is_none() && is_clear() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let played = args.threads.in_order(most as usize, play, record);
    bar.finish_and_clear();
    played?;

    report.mean_scores = totals.map(|total| total / report.games as f64);
    report.difference = comparison.mean();
    report.conclude(match args.games {
        Some(_) => comparison.fixed_interval(),
        None => comparison.sequential_interval(),
    });
    if args.json { terminal::print_json(&report) } else { terminal::print(&report) }
}

impl Report {
    fn count(&mut self, result: &GameResult) {
        self.games += 1;
        let [a, b] = [0, 1].map(|bot| result.placings[bot].rank);
        *if a == b { &mut self.draws } else { &mut self.wins[usize::from(b < a)] } += 1;
        self.lost_turns = [0, 1].map(|bot| self.lost_turns[bot] + result.lost_turns[bot]);
    }

    fn conclude(&mut self, interval: Option<Interval>) {
        self.interval = interval.map(|Interval { low, high }| [low, high]);
        if let Some(interval) = interval.filter(Interval::is_decisive) {
            self.verdict = if interval.low > 0.0 { Stronger::A } else { Stronger::B };
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Columns::new(&["", "bot", ">mean score", ">wins", ">draws", ">lost turns"]);
        for (bot, label) in ["A", "B"].into_iter().enumerate() {
            table.row([
                label.to_owned(),
                self.bots[bot].clone(),
                format!("{:.1}", self.mean_scores[bot]),
                thousands(self.wins[bot]),
                thousands(self.draws),
                thousands(self.lost_turns[bot]),
            ]);
        }
        writeln!(f, "{table}\n\nGames: {}, from seed {}", thousands(self.games), self.seed)?;
        let Some([low, high]) = self.interval else {
            return write!(f, "Undecided: these are too few games to tell.");
        };
        writeln!(
            f,
            "A - B: {:+.1} a game (95% interval {low:+.1} to {high:+.1})",
            self.difference
        )?;
        match self.verdict {
            Stronger::A => write!(f, "A ({}) is stronger.", safe(&self.bots[0])),
            Stronger::B => write!(f, "B ({}) is stronger.", safe(&self.bots[1])),
            Stronger::Undecided => write!(f, "Undecided: these games cannot tell them apart."),
        }
    }
}
