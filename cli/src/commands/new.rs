//! `stallmanite new`.

use std::path::PathBuf;

use stallmanite_kit::{Starter, StarterError};
use stallmanite_referee::Game;

use crate::{exit, options, terminal};

/// Start a bot, in a new folder
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, which names the bot
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_name = "python|javascript|rust|cpp|c", default_value = "rust")]
    lang: String,
    /// The game it plays
    #[arg(long, default_value = "conveyor", value_parser = options::game_parser(), ignore_case = true)]
    game: Game,
}

pub fn run(Args { name: folder, lang, game }: Args) -> anyhow::Result<()> {
    let whole = std::path::absolute(&folder)?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let starter = Starter::named(game.name(), &lang, &name).map_err(|error| match error {
        StarterError::Unavailable { .. } => {
            exit::usage(format!("{error}: use --lang rust or --lang python"))
        }
        StarterError::Language if lang.eq_ignore_ascii_case("c") => {
            exit::usage(format!("there is no C starter for {game}: use --lang cpp"))
        }
        StarterError::Language => exit::usage(format!("--lang {}: {error}", terminal::safe(&lang))),
        _ => error.into(),
    })?;
    starter.write(&folder)?;
    let code = folder.join(starter.code());
    terminal::print(terminal::safe_lines(&format!(
        "Wrote a {} bot. Its code is {}. Play it with:\n\n    {}",
        starter.language(),
        code.display(),
        starter.first_game(&terminal::quoted(&folder)),
    )))
}
