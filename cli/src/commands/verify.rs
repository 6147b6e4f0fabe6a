//! `stallmanite verify`.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;
use stallmanite_referee::{Entrant, Proof};

use crate::bot::{self, BotArg};
use crate::{replay_file, terminal};

/// Prove a replay against the rules, and against its bots if given
#[derive(clap::Args)]
pub struct Args {
    /// The replay
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The bots that played, in any order: they are run again, and every action and the fuel compared
    #[arg(value_name = "BOT", value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<BotArg>,
    #[command(flatten)]
    package: replay_file::Package,
    /// Print what was proved, and the game's result, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let replay = replay_file::read(&args.file, &args.package)?;
    let proof = if args.bots.is_empty() {
        replay.verify()
    } else {
        let referee = bot::referee()?;
        let bots = args.bots.iter().filter(|bot| !bot.is_dash());
        let load = |bot: &BotArg| {
            let module = bot.module_in(&replay)?;
            crate::runtimes::prepare_for(&module, &referee)?;
            let checked = referee.check_for_replay(&module, &replay);
            Ok(Entrant { name: bot.name(), bot: checked.with_context(|| bot.to_string())? })
        };
        referee.verify(&replay, &bots.map(load).collect::<anyhow::Result<Vec<_>>>()?)
    };
    let proof = proof.with_context(|| format!("{} is not verified", args.file.display()))?;
    if args.json {
        let checked = match proof {
            Proof::Rules => "rules",
            Proof::PublicBots => "public_bots",
            Proof::Bots => "bots",
        };
        let mut proved = json!({"checked": checked, "outcome": replay.result()});
        if replay.trusts_its_download() {
            proved["trusts_download"] = true.into();
        }
        return terminal::print_json(&proved);
    }
    terminal::print(match proof {
        Proof::Bots => "Verified: the bots, run again, gave every action and used the same fuel.",
        Proof::PublicBots => {
            "Verified: the bots that you named, run again, gave every action and used the same fuel.\n\
             Taken on trust: the actions of the secret house bots."
        }
        Proof::Rules => {
            "Verified: under the rules, the recorded actions give the recorded result.\n\
             To prove that the bots chose those actions, name them after the replay."
        }
    })?;
    if replay.trusts_its_download() {
        terminal::print(
            "Taken on trust: that this download is of the package that was played, since the \
             replay is too old to show it. The one on the contest's site is.",
        )?;
    }
    for stop in replay.too_slow() {
        let seat = replay.description().seats().get(stop.seat).map_or("a seat", String::as_str);
        let turn = stop.turn;
        let leg = if stop.tiebreak { " of the tie-break" } else { "" };
        terminal::print(format!(
            "Taken on trust: {seat} was stopped as too_slow from turn {turn}{leg}."
        ))?;
    }
    Ok(())
}
