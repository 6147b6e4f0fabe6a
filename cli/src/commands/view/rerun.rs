//! A replay holds no logs, so the bots play its game again.

use anyhow::{bail, ensure};
use serde_json::Value;
use stallmanite_cause::{Cause, cause};
use stallmanite_kit::house;
use stallmanite_referee::{Digest, Entrant, Fixture, Replay};

use crate::bot::{BotArg, referee};

/// Every seat's journal, as the viewer takes them. Those of the first of `bots` come first.
pub fn journals(replay: &Replay, bots: &[BotArg]) -> anyhow::Result<Value> {
    let (referee, settings) = (referee()?, replay.settings());
    let modules = modules(replay, bots)?;
    let seat = |(index, digest): (usize, &Option<Digest>)| {
        let Some(seat) = replay.result().seat(index) else { return Ok(None) };
        let Some(module) = modules.iter().find(|module| Some(Digest::of(module)) == *digest) else {
            bail!(cause!(
                "replay-bot-missing",
                "logs need every bot of the game: add {bot}, which played {seat}",
                bot = seat.bot.as_str(),
                seat = seat.seat.as_str()
            ));
        };
        crate::runtimes::prepare_for(module, &referee)?;
        Ok(Some(Entrant { name: seat.bot.clone(), bot: referee.check_for_replay(module, replay)? }))
    };
    let seats = replay.modules().iter().enumerate().map(seat).collect::<Result<_, _>>()?;
    let fixture =
        Fixture { settings: settings.clone(), seed: replay.seed(), seats, keep_journals: true };
    let played = referee.play(&fixture)?;
    ensure!(
        played.replay == *replay,
        cause!(
            "replay-differs",
            "run again, the bots played another game, so their logs would mislead; \
             `stallmanite verify` says where it differs"
        )
    );

    let names = replay.description().seats();
    let first = modules.first().map(|module| Digest::of(module));
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&seat| replay.modules()[seat] != first);
    let journal = |seat: usize| Some((names[seat].as_str(), played.journals[seat].as_ref()?));
    Ok(stallmanite_viewer::journals(order.into_iter().filter_map(journal)))
}

/// Those of `bots`, each of which must have played, then the house bots'.
fn modules(replay: &Replay, bots: &[BotArg]) -> anyhow::Result<Vec<Vec<u8>>> {
    let game = replay.description();
    let mut modules = Vec::new();
    for bot in bots {
        let module = bot.module_for(game)?;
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
    let house_bot = |name: String| house::module_of(game, &name).ok()?;
    modules.extend(house::names_of(game).into_iter().filter_map(house_bot));
    Ok(modules)
}
