//! What `game new` writes.

use std::path::Path;

use rust_embed::Embed;
use stallmanite_languages::ScriptLanguage;

use crate::starter::{embedded, write_folder};
use crate::{Starter, StarterError};

/// The languages that rules can be written in.
pub const LANGUAGES: [&str; 3] = ["python", "javascript", "rust"];

/// A folder for each language, and `common/`.
#[derive(Embed)]
#[folder = "templates/game"]
#[exclude = "*cache*"]
struct Templates;

/// Writes a small game that already plays into a folder, which must be new or empty. Returns the
/// path of its rules from there.
pub fn write_new(folder: &Path, name: &str, language: &str) -> Result<String, StarterError> {
    let of = |group: &str| embedded::<Templates>(&format!("{group}/"), "");
    let (mut files, rules) = match ScriptLanguage::named(language) {
        Some(script) => {
            let mut files = [of(script.name()), script.stubs()].concat();
            files.extend(
                script
                    .templates("common")
                    .into_iter()
                    .filter(|(path, _)| path.contains("tsconfig")),
            );
            (files, format!("game.{}", script.extension()))
        }
        None if language.eq_ignore_ascii_case("rust") => {
            // A bot's project will do for the rules, and its bots need no compiler.
            let mut files = Starter::named("json", "rust", name)?.files().to_vec();
            files.retain(|(path, _)| !["README.md", "src/lib.rs"].contains(&path.as_str()));
            files.extend(of("python").into_iter().filter(|(path, _)| path.contains('/')));
            ([files, of("rust")].concat(), "lib/game.rs".to_owned())
        }
        None => return Err(StarterError::Language),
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
