use std::path::PathBuf;

use stallmanite_kit::{Language, games};
use stallmanite_referee::Registry;
use stallmanite_referee::package::Manifest;

use crate::{exit, terminal};

/// Start a small game that already plays, in a new folder
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, which names the game
    name: PathBuf,
    /// The language of its rules
    #[arg(long, value_name = "python|javascript|rust", default_value = "python")]
    lang: String,
}

pub fn run(Args { name: folder, lang }: Args) -> anyhow::Result<()> {
    let whole = std::path::absolute(&folder)?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    if !Manifest::is_name(&name) {
        let wanted = "up to 40 small letters, digits and hyphens, as in my-game";
        return Err(exit::usage(format!("{name:?} cannot name a game: use {wanted}")));
    } else if Registry::built_in().named(&name).is_ok() {
        return Err(exit::usage(format!("{name} is the name of a built-in game: choose another")));
    }
    let Some(language) = Language::typed(&lang).filter(|it| games::LANGUAGES.contains(it)) else {
        let known = games::LANGUAGES.map(Language::name).join(", ");
        return Err(exit::usage(format!("--lang {}: rules are in {known}", terminal::safe(&lang))));
    };
    let rules = games::write_new(&folder, &name, language)?;
    let typed = terminal::quoted(&folder);
    terminal::print(terminal::safe_lines(&format!(
        "Wrote a game. Its rules are {}. Check it, and play it, with:\n\n    \
         stallmanite game check {typed}\n    \
         stallmanite play house:random house:random --game {typed} --replay first.replay",
        folder.join(rules).display(),
    )))
}
