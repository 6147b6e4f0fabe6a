use std::path::{Path, PathBuf};
use std::{fs, io};

use rust_embed::Embed;
use stallmanite_referee::{Description, Registry};

use crate::archive::{self, File};
use crate::files::{library, paths};
use crate::{Language, cpp, games, house};

/// `GAME/LANGUAGE/` holds a bot's code, and `common/LANGUAGE/` what goes with it in every game.
/// `json` stands for the games of packages.
///
/// `NAME` in a path and `{{name}}` in a file stand for the bot's name. `.in` is dropped from paths:
/// it keeps Cargo and git from acting on the templates.
#[derive(Embed)]
#[folder = "../bot-sdk/starters"]
struct Templates;

#[derive(Embed)]
#[folder = "../bot-sdk/src"]
struct SdkSources;

#[derive(Embed)]
#[folder = "../engine/rules/src"]
struct RulesSources;

/// Why there is no starter.
#[derive(Debug, thiserror::Error)]
pub enum StarterError {
    #[error("there is no {} starter for {game}", language.title())]
    Unavailable { game: String, language: Language },
    #[error(
        "{0:?} cannot name a bot: use up to 40 letters, digits, spaces and -_. \
         starting with a letter or digit"
    )]
    Name(String),
    #[error("{} already exists and is not an empty folder: choose another name", .0.display())]
    Occupied(PathBuf),
    #[error("cannot write {}: {cause}", folder.display())]
    Write { folder: PathBuf, cause: io::Error },
}

/// A first bot, with all that it needs to build offline, but for serde in a package's Rust starter.
pub struct Starter {
    files: Vec<File>,
    code: String,
    against: String,
}

impl Starter {
    /// All the languages that a game has a starter in.
    pub fn languages(game: &str) -> Vec<Language> {
        let has_starter = |&it: &Language| game != "common" && !templates(game, it).is_empty();
        Language::ALL.into_iter().filter(has_starter).collect()
    }

    /// The starter for a game in a language, for a bot called `name`.
    pub fn named(game: &str, language: Language, name: &str) -> Result<Starter, StarterError> {
        let known = Registry::built_in().named(game).ok();
        let against = known.map(|game| first_opponent(game, game.name())).unwrap_or_default();
        Starter::of_templates(game, language, name, against)
    }

    /// Any game's starter, in one of the [languages](Starter::languages) of its
    /// [ABI](Description::abi): a package's own, or else a plain one. `typed` is what `--game` takes.
    pub fn for_game(
        game: &Description,
        typed: &str,
        language: Language,
        name: &str,
    ) -> Result<Starter, StarterError> {
        let mut starter =
            Starter::of_templates(game.abi(), language, name, first_opponent(game, typed))?;
        let Some(package) = game.package() else { return Ok(starter) };
        let mut own =
            Vec::from_iter(package.rules_page("en").map(|page| ("rules.md".into(), page.into())));
        if let Some(project) = games::starter_in(package, &starter.code) {
            // Its other files keep their places beside the main one.
            let (from, to) = (paths::folder(project.main()), paths::folder(&starter.code));
            own.extend(project.files().iter().filter_map(|(path, bytes)| {
                match path == project.main() {
                    true => Some((starter.code.clone(), bytes.clone())),
                    false => Some((format!("{to}{}", path.strip_prefix(from)?), bytes.clone())),
                }
            }));
        }
        // Editors find the game's library where the bot's own modules would be.
        let copy = |(path, source): File| {
            (format!("{}{path}", paths::folder(&starter.code)), library::copy(language, &source))
        };
        let copies = library::sources(package, language).into_iter().map(copy).collect();
        starter.files = without_repeats([own, starter.files, copies].concat());
        Ok(starter)
    }

    fn of_templates(
        game: &str,
        language: Language,
        name: &str,
        against: String,
    ) -> Result<Starter, StarterError> {
        if !Starter::languages(game).contains(&language) {
            return Err(StarterError::Unavailable { game: game.to_owned(), language });
        }
        let (own, extension) = (templates(game, language), language.extension());
        let (sdk, code) = match (language, language.as_script()) {
            (_, Some(script)) => (stallmanite_languages::stubs(script), format!("bot.{extension}")),
            (Language::C, _) => (cpp::headers_of_sdk(true), format!("{name}.{extension}")),
            (Language::Cpp, _) => (cpp::headers_for(&own), format!("{name}.{extension}")),
            _ => {
                let sdk = embedded::<SdkSources>("", "sdk/src/");
                (
                    [sdk, embedded::<RulesSources>("", "sdk/rules/src/")].concat(),
                    "src/lib.rs".into(),
                )
            }
        };
        let mut files = without_repeats([own, templates("common", language)].concat());
        fill_in(&mut files, name, &against)?;
        files.extend(sdk);
        Ok(Starter { files, code, against })
    }

    /// The name and bytes of a zip file that unpacks into the folder `my-bot`, if there is such a
    /// starter.
    pub fn download(game: &str, language: Language) -> Option<(String, Vec<u8>)> {
        Starter::download_for(Registry::built_in().named(game).ok()?, language)
    }

    /// [`Starter::download`], for any game that has its files.
    pub fn download_for(game: &Description, language: Language) -> Option<(String, Vec<u8>)> {
        Starter::reworded_download(game, language, str::to_owned)
    }

    /// The same, with what `reword` makes of the bot's code.
    pub fn reworded_download(
        game: &Description,
        language: Language,
        reword: impl Fn(&str) -> String,
    ) -> Option<(String, Vec<u8>)> {
        let name = "my-bot";
        let mut starter = Starter::for_game(game, game.name(), language, name).ok()?;
        for (_, code) in starter.files.iter_mut().filter(|(path, _)| *path == starter.code) {
            if let Ok(text) = str::from_utf8(code) {
                *code = reword(text).into_bytes();
            }
        }
        Some((format!("{name}.zip"), archive::zip(name, archive::borrowed(&starter.files), "")))
    }

    /// Each file's path and content.
    pub fn files(&self) -> &[(String, Vec<u8>)] {
        &self.files
    }

    /// The file to edit, from the starter's folder.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The command that plays it against a house bot, once it is in `folder`.
    pub fn first_game(&self, folder: &str) -> String {
        format!("stallmanite play {folder} {}", self.against)
    }

    /// Writes the starter into a folder, which must be new or empty.
    pub fn write(&self, folder: &Path) -> Result<(), StarterError> {
        write_folder(folder, &self.files)
    }
}

pub(crate) fn write_folder(folder: &Path, files: &[File]) -> Result<(), StarterError> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut all| all.next().is_none()) {
        return Err(StarterError::Occupied(folder.to_owned()));
    }
    archive::write(folder, files)
        .map_err(|cause| StarterError::Write { folder: folder.to_owned(), cause })
}

/// Keeps the first file of each path.
fn without_repeats(mut files: Vec<File>) -> Vec<File> {
    let mut seen = std::collections::HashSet::new();
    files.retain(|(path, _)| seen.insert(path.clone()));
    files
}

/// The arguments that set a new bot against a house bot.
fn first_opponent(game: &Description, typed: &str) -> String {
    let chosen = house::first_opponent(game);
    let flag = (game != Registry::default_game()).then(|| format!("--game {typed}"));
    let words = chosen.map(|name| format!("house:{name}")).into_iter().chain(flag);
    words.collect::<Vec<_>>().join(" ")
}

/// Turns templates into a bot's files.
fn fill_in(files: &mut [File], name: &str, against: &str) -> Result<(), StarterError> {
    // A server would refuse it at the first upload.
    if crate::check_bot_name(name).is_err() {
        return Err(StarterError::Name(name.to_owned()));
    }
    for (path, bytes) in files {
        *path = path.trim_end_matches(".in").replace("NAME", name);
        let text = String::from_utf8_lossy(bytes).replace("{{name}}", name);
        let text = text.replace("{{package}}", &package(name)).replace("{{against}}", against);
        *bytes = text.replace("{{version}}", env!("CARGO_PKG_VERSION")).into_bytes();
    }
    Ok(())
}

fn templates(group: &str, language: Language) -> Vec<File> {
    match language.as_script() {
        Some(script) => stallmanite_languages::templates(script, group),
        None => embedded::<Templates>(&format!("{group}/{language}/"), ""),
    }
}

pub(crate) fn embedded<Folder: Embed>(from: &str, to: &str) -> Vec<File> {
    let file = |path: &str| {
        Some((format!("{to}{}", path.strip_prefix(from)?), Folder::get(path)?.data.into_owned()))
    };
    Folder::iter().filter_map(|path| file(&path)).collect()
}

/// A name that Cargo takes, as close to the bot's as can be.
fn package(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let taken =
        ["alloc", "core", "std", "test"].contains(&&*name) || name.starts_with("stallmanite");
    if taken || !name.starts_with(char::is_alphabetic) { format!("bot{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bot_name_gives_a_package_name() {
        let names = ["my-bot", "Zoé la 2e", "007", "機械", "std", "v1.2"];
        assert_eq!(names.map(package), ["my-bot", "zo-la-2e", "bot007", "bot", "botstd", "v1-2"]);
    }

    #[test]
    fn the_zip_holds_the_files_in_one_folder() {
        let starter = Starter::named("conveyor", Language::Cpp, "my-bot").unwrap();
        let (_, zip) = Starter::download("conveyor", Language::Cpp).unwrap();
        let mut zip = zip::ZipArchive::new(io::Cursor::new(zip)).unwrap();
        assert_eq!(zip.len(), starter.files.len());
        let code = io::read_to_string(zip.by_name("my-bot/my-bot.cpp").unwrap()).unwrap();
        assert!(code.contains("IaMain"));
    }

    #[test]
    fn no_placeholder_is_left() {
        for language in Starter::languages("conveyor") {
            let starter = Starter::named("conveyor", language, "my-bot").unwrap();
            for (path, bytes) in starter.files.iter().filter(|(path, _)| !path.ends_with(".rs")) {
                assert!(!String::from_utf8_lossy(bytes).contains("{{"), "{path}");
            }
        }
    }
}
