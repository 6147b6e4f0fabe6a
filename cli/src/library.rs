//! Games, bots and replays by the names that the command line takes, for the Python package.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use stallmanite_kit::Source;
use stallmanite_referee::{Entrant, Replay, Settings};

use crate::bot::{BotArg, referee};
use crate::commands::Command;
pub use crate::commands::play::{is_a_bot, plain_report};
use crate::games::GameArg;
pub use crate::options::random_seed;
use crate::replay_file;

/// A game, with these changes to its settings.
pub fn settings(game: OsString, changes: &Map<String, Value>) -> Result<Settings> {
    GameArg::from(game).settings(changes)
}

/// A bot for the sandbox, built if need be and checked.
pub fn entrant(bot: OsString, settings: &Settings) -> Result<Entrant> {
    BotArg::from(bot).load(&referee()?, settings)
}

/// A Python bot's name, and the file that it starts in.
pub fn python_source(bot: OsString) -> Result<(String, PathBuf)> {
    let bot = BotArg::from(bot);
    let source =
        bot.source().with_context(|| format!("{bot} is not a bot's source file or folder"))?;
    let main = source.main_file();
    ensure!(
        main.extension().is_some_and(|it| it == "py"),
        "only a Python bot can run natively, and {bot} is not one"
    );
    Ok((bot.name(), main))
}

/// The files that the sandbox would give a bot.
pub fn files_of(bot: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    Ok(Source::find(bot)?.files()?.files().to_vec())
}

/// A replay. `game` names its package, if that cannot be found.
pub fn replay(file: &Path, game: Option<OsString>) -> Result<Replay> {
    replay_file::read(file, &replay_file::Package { game: game.map(GameArg::from) })
}

/// What a command line asks for, if it is `play --native`.
pub fn native_play(args: Vec<OsString>) -> Option<Value> {
    match crate::parse(args) {
        Command::Play(play) => play.for_python(),
        _ => None,
    }
}
