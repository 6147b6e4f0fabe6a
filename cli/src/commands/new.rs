//! `stallmanite new`.

use std::path::PathBuf;

use stallmanite_kit::{Language, Starter, StarterError};
use stallmanite_referee::Game;

use crate::{exit, options, terminal};

/// Start a bot, in a new folder
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, which names the bot
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_name = "rust|cpp", default_value = "rust")]
    lang: Language,
    /// The game it plays
    #[arg(long, default_value = "conveyor", value_parser = options::game_parser(), ignore_case = true)]
    game: Game,
}

pub fn run(Args { name: folder, lang, game }: Args) -> anyhow::Result<()> {
    let whole = std::path::absolute(&folder)?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let starter = Starter::new(game.name(), lang, &name).map_err(|error| match error {
        StarterError::Unavailable { .. } => exit::usage(format!("{error}: use --lang rust")),
        _ => error.into(),
    })?;
    starter.write(&folder)?;
    let code = folder.join(starter.code());
    terminal::print(terminal::safe_lines(&format!(
        "Wrote a {lang} bot. Its code is {}. Play it with:\n\n    {}",
        code.display(),
        starter.first_game(&terminal::quoted(&folder)),
    )))
}
