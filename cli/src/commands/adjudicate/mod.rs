//! `stallmanite adjudicate`.

mod answer;
pub(super) mod lines;
pub(super) mod setup;

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use serde::Deserialize;
use serde_json::Value;
use stallmanite_rules::diplomacy::{Order, Position, Power};

use crate::terminal;
use answer::{Answer, Unreadable};
use lines::Lines;
use setup::{Dislodged, Entries, Lists, Setup, Text};

/// Resolve Diplomacy orders given as JSON lines
///
/// Each line is a position and the orders for one or more phases:
///
/// {"id": "a", "phase": "S1901M", "units": {"FRANCE": ["A PAR"]}, "steps": [{"orders": {"FRANCE": ["Par-Bur"]}}]}
///
/// Each answer has the position after every step, and each order's result.
#[derive(clap::Args)]
pub struct Args {
    /// The cases [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(expecting = "a case")]
struct Case<'a> {
    #[serde(default)]
    id: Value,
    #[serde(borrow)]
    phase: Text<'a>,
    units: Lists<'a>,
    #[serde(alias = "centres")]
    centers: Option<Lists<'a>>,
    dislodged: Option<Entries<'a, Dislodged>>,
    steps: Vec<Step<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a step, such as {\"orders\": {}}")]
struct Step<'a> {
    #[serde(borrow)]
    orders: Lists<'a>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut answer = Answer::default();
    Lines::open(args.file.as_deref())?.for_each(|number, line| {
        Ok(match adjudicate(number, line, &mut answer) {
            Ok(()) => Ok(terminal::print(answer.finish())?),
            Err(malformed) => Err(malformed),
        })
    })
}

fn adjudicate(number: usize, line: &str, answer: &mut Answer) -> anyhow::Result<()> {
    let Case { id, phase, units, centers, dislodged, steps } = lines::parse(line)?;
    let mut position = Setup { phase, units, centers, dislodged }.position()?;
    answer.start(&id);
    for (step, Step { orders }) in (1..).zip(steps) {
        let (orders, unreadable) =
            read(&orders, &position).with_context(|| format!("step {step}"))?;
        for Unreadable { power, text, error, .. } in &unreadable {
            let text: String = text.chars().take(80).collect();
            terminal::remark(format_args!(
                "warning: line {number}: step {step}: {power}'s order {text:?} is ignored: {error}"
            ));
        }
        let reports = position.adjudicate(&orders);
        answer.step(&position, &reports, &unreadable);
    }
    Ok(())
}

fn read<'a>(
    lists: &'a Lists,
    position: &Position,
) -> anyhow::Result<(Vec<Order>, Vec<Unreadable<'a>>)> {
    let (mut orders, mut unreadable) = (Vec::with_capacity(34), Vec::new());
    for (power, texts) in &lists.0 {
        let power: Power = power.parse()?;
        for text in texts {
            match Order::parse(text, power, position) {
                Ok(order) => orders.push(order),
                Err(error) => {
                    unreadable.push(Unreadable { power, before: orders.len(), text, error })
                }
            }
        }
    }
    Ok((orders, unreadable))
}
