//! What a comparison found, as JSON and as text.

use std::fmt;

use serde::Serialize;
use stallmanite_formats::{Interval, Placing};
use stallmanite_referee::{Entrant, Params};

use crate::params;
use crate::table::Columns;
use crate::terminal::{safe, thousands};

const WORST_SEEDS: usize = 5;

/// How A and B did in the same place: each one's placing and lost turns.
pub type Pair = [(Placing, u64); 2];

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
pub struct Report {
    bots: [String; 2],
    pub params: [Params; 2],
    against: Vec<String>,
    pub seed: u64,
    pub games: u64,
    pub mean_scores: [f64; 2],
    /// A's mean score less B's, over the seeds that were played from both sides.
    pub difference: f64,
    pub interval: Option<[f64; 2]>,
    verdict: Stronger,
    /// Against a pool, how often each ranked better than the other did in its place.
    wins: [u64; 2],
    draws: u64,
    pub lost_turns: [u64; 2],
    pub worst_seeds: Vec<WorstSeed>,
    /// Each seed, with A's lead on it.
    #[serde(skip)]
    pub leads: Vec<(u64, f64)>,
}

#[derive(Serialize)]
pub struct WorstSeed {
    pub seed: u64,
    difference: f64,
    pub replays: Vec<String>,
}

impl Report {
    pub fn new(entrants: &[Entrant], seed: u64) -> Report {
        Report {
            bots: [0, 1].map(|at| entrants[at].name.clone()),
            params: [0, 1].map(|at| entrants[at].bot.params()),
            against: entrants[2..].iter().map(|entrant| entrant.name.clone()).collect(),
            seed,
            ..Report::default()
        }
    }

    pub fn count(&mut self, pair: &Pair, games: u64) {
        self.games += games;
        let [a, b] = pair.map(|(placing, _)| placing.rank);
        *if a == b { &mut self.draws } else { &mut self.wins[usize::from(b < a)] } += 1;
        for (bot, (placing, lost_turns)) in pair.iter().enumerate() {
            self.lost_turns[bot] += lost_turns;
            self.mean_scores[bot] += placing.score;
        }
    }

    pub fn conclude(&mut self, difference: f64, interval: Option<Interval>) {
        let pairs = self.wins[0] + self.wins[1] + self.draws;
        self.mean_scores = self.mean_scores.map(|total| total / pairs as f64);
        self.difference = difference;
        self.interval = interval.map(|Interval { low, high }| [low, high]);
        if let Some(interval) = interval.filter(Interval::is_decisive) {
            self.verdict = if interval.low > 0.0 { Stronger::A } else { Stronger::B };
        }
        let mut lost: Vec<_> = self.leads.iter().filter(|(_, lead)| *lead < 0.0).collect();
        lost.sort_by(|a, b| a.1.total_cmp(&b.1));
        let worst = |&(seed, difference)| WorstSeed { seed, difference, replays: Vec::new() };
        self.worst_seeds = lost.into_iter().take(WORST_SEEDS).map(worst).collect();
    }

    /// A's or B's name, with its parameters.
    pub fn title(&self, bot: usize) -> String {
        safe(format!("{} {}", self.bots[bot], params::in_words(&self.params[bot])).trim_end())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [wins, draws] = if self.against.is_empty() {
            [">wins", ">draws"]
        } else {
            [">ranked better", ">the same"]
        };
        let mut table = Columns::new(&["", "bot", ">mean score", wins, draws, ">lost turns"]);
        for (bot, label) in ["A", "B"].into_iter().enumerate() {
            table.row([
                label.to_owned(),
                self.title(bot),
                format!("{:.1}", self.mean_scores[bot]),
                thousands(self.wins[bot]),
                thousands(self.draws),
                thousands(self.lost_turns[bot]),
            ]);
        }
        write!(f, "{table}\n\nGames: {}, from seed {}", thousands(self.games), self.seed)?;
        if !self.against.is_empty() {
            write!(f, ", against {}", safe(&self.against.join(", ")))?;
        }
        if !self.worst_seeds.is_empty() {
            let seeds = self
                .worst_seeds
                .iter()
                .map(|it| format!("\n  {} ({:+.1})", it.seed, it.difference));
            write!(f, "\nThe seeds on which A did worst:{}", seeds.collect::<String>())?;
        }
        let Some([low, high]) = self.interval else {
            return write!(f, "\nUndecided: these are too few games to tell.");
        };
        writeln!(
            f,
            "\nA - B: {:+.1} a game (95% interval {low:+.1} to {high:+.1})",
            self.difference
        )?;
        match self.verdict {
            Stronger::A => write!(f, "A ({}) is stronger.", self.title(0)),
            Stronger::B => write!(f, "B ({}) is stronger.", self.title(1)),
            Stronger::Undecided => write!(f, "Undecided: these games cannot tell them apart."),
        }
    }
}
