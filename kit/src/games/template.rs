//! What `game new` writes.

use std::path::Path;

use rust_embed::Embed;
use stallmanite_languages::{stubs, templates};

use crate::starter::{embedded, write_folder};
use crate::{Language, Starter, StarterError};

/// The languages that rules can be written in.
pub const LANGUAGES: [Language; 3] = [Language::Python, Language::JavaScript, Language::Rust];

/// A folder for each language, and `common/`.
#[derive(Embed)]
#[folder = "templates/game"]
#[exclude = "*cache*"]
struct Templates;

/// Writes a small game that already plays into a folder, which must be new or empty. Returns the
/// path of its rules from there.
pub fn write_new(folder: &Path, name: &str, language: Language) -> Result<String, StarterError> {
    let of = |group: &str| embedded::<Templates>(&format!("{group}/"), "");
    let (mut files, rules) = match language.as_script() {
        Some(script) => {
            let mut files = [of(script.name()), stubs(script)].concat();
            files.extend(
                templates(script, "common")
                    .into_iter()
                    .filter(|(path, _)| path.contains("tsconfig")),
            );
            (files, format!("game.{}", script.extension()))
        }
        None if language == Language::Rust => {
            // A bot's project will do for the rules, and its bots need no compiler.
            let mut files = Starter::named("json", language, name)?.files().to_vec();
            files.retain(|(path, _)| !["README.md", "src/lib.rs"].contains(&path.as_str()));
            files.extend(
                of(Language::Python.name()).into_iter().filter(|(path, _)| path.contains('/')),
            );
            ([files, of(language.name())].concat(), "lib/game.rs".to_owned())
        }
        None => return Err(StarterError::Unavailable { game: name.to_owned(), language }),
    };
    let mut title = name.replace('-', " ");
    title.get_mut(..1).map(str::make_ascii_uppercase);
    for (path, bytes) in of("common") {
        let text = String::from_utf8_lossy(&bytes).replace("{{name}}", name);
        files.push((path, text.replace("{{title}}", &title).into_bytes()));
    }
    files.iter_mut().for_each(|(path, _)| *path = path.trim_end_matches(".in").to_owned());
    write_folder(folder, &files).map(|()| rules)
}
