//! `stallmanite verify`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;
use stallmanite_referee::{Proof, Replay};

use crate::bot::{self, BotArg};
use crate::terminal;

/// Prove a replay against the rules, and against its bots if given
#[derive(clap::Args)]
pub struct Args {
    /// The replay
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The bots that played, in any order: they are run again, and every action and the fuel compared
    #[arg(value_name = "BOT", value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<BotArg>,
    /// Print what was proved, and the game's result, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let replay = read_replay(&args.file)?;
    let proof = if args.bots.is_empty() {
        replay.verify()
    } else {
        let referee = bot::referee()?;
        let bots = args.bots.iter().filter(|bot| !bot.is_dash());
        let bots = bots.map(|bot| bot.load(&referee, replay.settings()));
        referee.verify(&replay, &bots.collect::<Result<Vec<_>, _>>()?)
    };
    let proof = proof.with_context(|| format!("{} is not verified", args.file.display()))?;
    if args.json {
        let checked = if proof == Proof::Bots { "bots" } else { "rules" };
        return terminal::print_json(&json!({"checked": checked, "outcome": replay.outcome()}));
    }
    terminal::print(match proof {
        Proof::Bots => {
            "Verified: the bots, run again, gave every action and used the same fuel.".into()
        }
        Proof::Rules => {
            "Verified: under the rules, the recorded actions give the recorded result.\n\
                         To prove that the bots chose those actions, name them after the replay."
                .into()
        }
        Proof::RulesAcrossMetering { recorded, current } => format!(
            "Verified by the rules alone: the game was played under metering version {recorded} \
             and this release has version {current}, so the bots were not run."
        ),
    })?;
    for stop in replay.too_slow() {
        let (seat, turn) = (replay.game().seats().get(stop.seat).unwrap_or(&"a seat"), stop.turn);
        let leg = if stop.tiebreak { " of the tie-break" } else { "" };
        terminal::print(format!(
            "Taken on trust: {seat} was stopped as too_slow from turn {turn}{leg}."
        ))?;
    }
    Ok(())
}

/// Reads no more of a file than a replay can be.
pub fn read_replay(file: &Path) -> anyhow::Result<Replay> {
    let read = || -> anyhow::Result<Replay> {
        let mut bytes = Vec::new();
        File::open(file)?.take(2 * Replay::MAX_UNPACKED as u64).read_to_end(&mut bytes)?;
        Ok(Replay::from_bytes(&bytes)?)
    };
    read().with_context(|| file.display().to_string())
}
