//! `stallmanite new`.

use std::path::PathBuf;

use stallmanite_kit::Language;
use stallmanite_kit::{Starter, StarterError};

use crate::games::GameChoice;
use crate::{exit, terminal};

/// Start a bot, in a new folder
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, which names the bot
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_name = "python|javascript|rust|cpp|c", default_value = "rust")]
    lang: String,
    #[command(flatten)]
    choice: GameChoice,
}

pub fn run(Args { name: folder, lang, choice }: Args) -> anyhow::Result<()> {
    let whole = std::path::absolute(&folder)?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let (game, path) =
        (choice.game.find()?, choice.game.path().map(std::path::absolute).transpose()?);
    // Its README's commands are run from inside the bot's folder.
    let typed = path.map_or(game.name().to_owned(), |path| terminal::quoted(&path));
    let refuse = |problem: String| {
        let others = Vec::from_iter(Starter::languages(game.abi()).into_iter().map(Language::name));
        exit::usage(format!("{problem}: use --lang with one of {}", others.join(", ")))
    };
    let unknown = || refuse(format!("there is no language called {}", terminal::safe(&lang)));
    let language = Language::typed(&lang).ok_or_else(unknown)?;
    let starter =
        Starter::for_game(&game, &typed, language, &name).map_err(|error| match error {
            StarterError::Unavailable { .. } => {
                refuse(format!("there is no {} starter for {game}", language.title()))
            }
            _ => error.into(),
        })?;
    starter.write(&folder)?;
    let code = folder.join(starter.code());
    terminal::print(terminal::safe_lines(&format!(
        "Wrote a {} bot. Its code is {}. Play it with:\n\n    {}",
        language.title(),
        code.display(),
        starter.first_game(&terminal::quoted(&folder)),
    )))
}
