//! Several values of A's parameters, each compared with B on the same seeds.

use std::fmt;

use serde::Serialize;
use stallmanite_formats::Comparison;
use stallmanite_referee::Params;

use super::report::Report;
use crate::params::in_words;
use crate::table::Columns;
use crate::terminal::{safe, thousands};

#[derive(Serialize)]
pub struct Sweep {
    sweep: Vec<Report>,
    best: Params,
    /// The other values that these games cannot tell from the best.
    as_good: Vec<Params>,
}

impl Sweep {
    pub fn new(sweep: Vec<Report>) -> Sweep {
        let lead = |report: &Report| report.mean_scores[0] - report.mean_scores[1];
        let best =
            sweep.iter().rev().max_by(|a, b| lead(a).total_cmp(&lead(b))).expect("it has values");
        let is_as_good = |other: &&Report| {
            let mut gap = Comparison::default();
            best.leads.iter().zip(&other.leads).for_each(|(best, other)| gap.add(best.1 - other.1));
            other.params != best.params && gap.fixed_interval().is_none_or(|it| it.low <= 0.0)
        };
        let as_good = sweep.iter().filter(is_as_good).map(|it| it.params[0].clone()).collect();
        Sweep { best: best.params[0].clone(), as_good, sweep }
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table =
            Columns::new(&["A's values", ">mean score", ">A - B", "95% interval", ">lost turns"]);
        for report in &self.sweep {
            table.row([
                in_words(&report.params[0]),
                format!("{:.1}", report.mean_scores[0]),
                format!("{:+.1}", report.mean_scores[0] - report.mean_scores[1]),
                report
                    .interval
                    .map_or("-".into(), |[low, high]| format!("{low:+.1} to {high:+.1}")),
                thousands(report.lost_turns[0]),
            ]);
        }
        let first = &self.sweep[0];
        writeln!(
            f,
            "{table}\n\nB: {}\nGames: {} for each, from seed {}",
            first.title(1),
            thousands(first.games),
            first.seed
        )?;
        write!(f, "Best: {}", safe(&in_words(&self.best)))?;
        match self.as_good.iter().map(in_words).collect::<Vec<_>>() {
            none if none.is_empty() => write!(f, ", clearly."),
            others => write!(f, ". These games cannot tell it from {}.", safe(&others.join(", "))),
        }
    }
}
