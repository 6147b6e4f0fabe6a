//! A replay holds no logs, so the bots that are at hand play its game again.

use std::ffi::OsString;

use anyhow::{anyhow, ensure};
use serde_json::Value;
use stallmanite_cause::{Cause, cause};
use stallmanite_kit::house;
use stallmanite_referee::{Digest, Entrant, Replay, VerifyError};

use crate::bot::{BotArg, referee};

/// Their journals and the house bots', as the viewer takes them. Those of the first of `bots` come first.
pub fn journals(replay: &Replay, bots: &[BotArg]) -> anyhow::Result<Value> {
    let (referee, modules) = (referee()?, modules(replay, bots)?);
    let mut entrants = Vec::new();
    for module in modules.iter().filter(|it| replay.modules().contains(&Some(Digest::of(it)))) {
        crate::runtimes::prepare_for(module, &referee)?;
        entrants
            .push(Entrant { name: String::new(), bot: referee.check_for_replay(module, replay)? });
    }
    let journals = referee.rerun(replay, &entrants).map_err(|error| match error {
        VerifyError::Mismatch(_) => anyhow!(cause!(
            "replay-differs",
            "run again, the bots played another game, so their logs would mislead; \
             `stallmanite verify` says where it differs"
        )),
        other => other.into(),
    })?;

    let names = replay.description().seats();
    let first = modules.first().map(|module| Digest::of(module));
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&seat| replay.modules()[seat] != first);
    let journal = |seat: usize| Some((names[seat].as_str(), journals[seat].as_ref()?));
    Ok(stallmanite_viewer::journals(order.into_iter().filter_map(journal)))
}

/// Those of `bots`, each of which must have played, then the house bots'.
fn modules(replay: &Replay, bots: &[BotArg]) -> anyhow::Result<Vec<Vec<u8>>> {
    let game = replay.description();
    let mut modules = Vec::new();
    for bot in bots {
        let module = bot.module_in(replay)?;
        ensure!(
            replay.modules().contains(&Some(Digest::of(&module))),
            cause!(
                "replay-bot-stranger",
                "{bot} did not play in this game, or has changed since; play again for a new replay",
                bot = Cause::verbatim(bot.name())
            )
        );
        modules.push(module);
    }
    let house_bot =
        |name: String| BotArg::from(OsString::from(format!("house:{name}"))).module_in(replay).ok();
    modules.extend(house::names_of(game).into_iter().filter_map(house_bot));
    Ok(modules)
}
