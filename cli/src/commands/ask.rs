//! `stallmanite ask`.

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueHint;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stallmanite_referee::{Loss, Settings, diplomacy};
use stallmanite_rules::diplomacy::{Order, Position, Power};

use super::adjudicate::lines::{self, Lines};
use super::adjudicate::setup::{Dislodged, Entries, Lists, Setup, Text};
use crate::bot::{self, BotArg};
use crate::{exit, options, terminal};

/// Ask a Diplomacy bot for its orders in positions given as JSON lines
///
/// Each line is a position, and the power that the bot plays in it:
///
/// {"id": "a", "phase": "S1902M", "units": {"RUSSIA": ["A WAR"], "GERMANY": ["A SIL"]}, "power": "RUSSIA"}
///
/// The bot starts afresh for each line, with the same seed.
#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, a bot's folder, a login or house:NAME
    #[arg(value_hint = ValueHint::AnyPath)]
    bot: BotArg,
    /// The positions [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// The same bot, seed and position give the same orders [default: a new one]
    #[arg(long, value_name = "N", value_parser = options::parse_seed)]
    seed: Option<u64>,
    /// Change a contest setting, such as fuel=1000000 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE", value_parser = Settings::parse_assignment)]
    set: Vec<(String, Value)>,
}

#[derive(Deserialize)]
struct Question<'a> {
    #[serde(default)]
    id: Value,
    #[serde(borrow)]
    phase: Text<'a>,
    units: Lists<'a>,
    #[serde(alias = "centres")]
    centers: Option<Lists<'a>>,
    dislodged: Option<Entries<'a, Dislodged>>,
    power: Text<'a>,
}

#[derive(Serialize)]
struct Reply {
    id: Value,
    /// Sorted, so that equal answers are equal lists.
    orders: Vec<String>,
    seed: u64,
    fuel: u64,
    log: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<Loss>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = Settings::new(&diplomacy::description(), &args.set.into_iter().collect());
    let settings = settings.map_err(exit::usage)?;
    let entrant = args.bot.load(&bot::referee()?, &settings)?;
    let seed = args.seed.unwrap_or_else(options::random_seed);
    Lines::open(args.file.as_deref())?.for_each(|number, line| {
        let (id, position, power) = match read(line) {
            Ok(question) => question,
            Err(malformed) => return Ok(Err(malformed)),
        };
        let answer = diplomacy::ask(&entrant, &settings, seed, &position, power)?;
        if let Some(Loss { reason, message, .. }) = &answer.loss {
            let message = terminal::safe(message);
            terminal::remark(format_args!(
                "warning: line {number}: the bot lost its turn ({reason}): {message}"
            ));
        }
        let mut orders: Vec<_> = answer.orders.iter().map(Order::to_string).collect();
        orders.sort();
        let reply =
            Reply { id, orders, seed, fuel: answer.fuel, log: answer.log, lost: answer.loss };
        terminal::print_json(&reply).map(Ok)
    })
}

fn read(line: &str) -> anyhow::Result<(Value, Position, Power)> {
    let Question { id, phase, units, centers, dislodged, power } = lines::parse(line)?;
    let position = Setup { phase, units, centers, dislodged }.position()?;
    Ok((id, position, power.parse().context("power")?))
}
