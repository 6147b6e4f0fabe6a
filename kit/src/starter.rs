use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

use rust_embed::Embed;
use stallmanite_languages::ScriptLanguage;

use crate::archive::{self, File};
use crate::cpp;

/// `GAME/LANGUAGE/` holds a bot's code, and `common/LANGUAGE/` what goes with it in every game.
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

/// C's name. It came after [`Language`] was released.
const C: &str = "c";

/// A compiled language that there is an SDK for. [`Starter::named`] takes scripts' too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Cpp,
}

impl Language {
    /// Every language.
    pub const ALL: [Language; 2] = [Language::Rust, Language::Cpp];

    /// Its name on the command line and in addresses.
    pub fn name(self) -> &'static str {
        match self {
            Language::Rust => "rust",
            Language::Cpp => "cpp",
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Language::Rust => "Rust",
            Language::Cpp => "C++",
        })
    }
}

impl FromStr for Language {
    type Err = StarterError;

    fn from_str(name: &str) -> Result<Language, StarterError> {
        match name.to_ascii_lowercase().as_str() {
            "rust" => Ok(Language::Rust),
            "cpp" | "c++" => Ok(Language::Cpp),
            _ => Err(StarterError::Language),
        }
    }
}

/// Why there is no starter.
#[derive(Debug, thiserror::Error)]
pub enum StarterError {
    #[error("the languages are python, javascript, c, rust and cpp")]
    Language,
    #[error("there is no {language} starter for {game}")]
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

/// A first bot, with all that it needs to build offline.
pub struct Starter {
    files: Vec<File>,
    code: String,
    against: String,
    language: String,
}

impl Starter {
    /// The names of all the languages that a game has a starter in, scripts' first.
    pub fn language_names(game: &str) -> Vec<&'static str> {
        let scripts = ScriptLanguage::all().filter(|language| has_starter(game, *language));
        let compiled = Starter::languages(game).into_iter().map(Language::name);
        let c = has_c_starter(game).then_some(C);
        scripts.map(ScriptLanguage::name).chain(compiled).chain(c).collect()
    }

    /// The compiled languages that a game has a starter in.
    pub fn languages(game: &str) -> Vec<Language> {
        let has_code = |language: &Language| !templates(game, *language).is_empty();
        Language::ALL.into_iter().filter(|_| game != "common").filter(has_code).collect()
    }

    /// The starter for a game in the language of that name, for a bot called `name`.
    pub fn named(game: &str, language: &str, name: &str) -> Result<Starter, StarterError> {
        if language.eq_ignore_ascii_case(C) {
            return Starter::in_c(game, name);
        }
        let script = ScriptLanguage::named(language).filter(|&script| has_starter(game, script));
        let Some(language) = script else { return Starter::new(game, language.parse()?, name) };
        let mut files = [language.templates(game), language.templates("common")].concat();
        let against = fill_in(&mut files, game, name)?;
        files.extend(language.stubs());
        let code = format!("bot.{}", language.extension());
        Ok(Starter { files, code, against, language: language.to_string() })
    }

    fn in_c(game: &str, name: &str) -> Result<Starter, StarterError> {
        if !has_c_starter(game) {
            return Err(StarterError::Language);
        }
        let of = |group: &str| embedded::<Templates>(&format!("{group}/{C}/"), "");
        let mut files = [of(game), of("common")].concat();
        let against = fill_in(&mut files, game, name)?;
        files.extend(cpp::headers_of_sdk(true));
        Ok(Starter { files, code: format!("{name}.c"), against, language: "C".to_owned() })
    }

    /// The starter for a game, for a bot called `name`.
    pub fn new(game: &str, language: Language, name: &str) -> Result<Starter, StarterError> {
        if !Starter::languages(game).contains(&language) {
            return Err(StarterError::Unavailable { game: game.to_owned(), language });
        }
        let mut files = templates(game, language);
        files.extend(templates("common", language));
        let against = fill_in(&mut files, game, name)?;
        let code = match language {
            Language::Cpp => {
                files.extend(cpp::headers_for(&files));
                format!("{name}.cpp")
            }
            Language::Rust => {
                files.extend(embedded::<SdkSources>("", "sdk/src/"));
                files.extend(embedded::<RulesSources>("", "sdk/rules/src/"));
                "src/lib.rs".to_owned()
            }
        };
        Ok(Starter { files, code, against, language: language.to_string() })
    }

    /// The name and bytes of a zip file that unpacks into the folder `my-bot`, if there is such a
    /// starter.
    pub fn download(game: &str, language: &str) -> Option<(String, Vec<u8>)> {
        let name = "my-bot";
        let starter = Starter::named(game, language, name).ok()?;
        Some((format!("{name}.zip"), archive::zip(name, &starter.files)))
    }

    /// Its language, as people write it: `C++`.
    pub fn language(&self) -> &str {
        &self.language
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
        if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut all| all.next().is_none()) {
            return Err(StarterError::Occupied(folder.to_owned()));
        }
        archive::write(folder, &self.files)
            .map_err(|cause| StarterError::Write { folder: folder.to_owned(), cause })
    }
}

fn has_c_starter(game: &str) -> bool {
    game != "common" && Templates::get(&format!("{game}/{C}/NAME.c")).is_some()
}

fn has_starter(game: &str, language: ScriptLanguage) -> bool {
    game != "common" && !language.templates(game).is_empty()
}

/// Turns templates into a bot's files, and returns the arguments that name its first opponent.
fn fill_in(files: &mut [File], game: &str, name: &str) -> Result<String, StarterError> {
    // A server would refuse it at the first upload.
    if crate::check_bot_name(name).is_err() {
        return Err(StarterError::Name(name.to_owned()));
    }
    let against = match game {
        "conveyor" => "house:big-ones".to_owned(),
        _ => format!("house:random --game {game}"),
    };
    for (path, bytes) in files {
        *path = path.trim_end_matches(".in").replace("NAME", name);
        let text = String::from_utf8_lossy(bytes).replace("{{name}}", name);
        let text = text.replace("{{package}}", &package(name)).replace("{{against}}", &against);
        *bytes = text.replace("{{version}}", env!("CARGO_PKG_VERSION")).into_bytes();
    }
    Ok(against)
}

fn templates(group: &str, language: Language) -> Vec<File> {
    embedded::<Templates>(&format!("{group}/{}/", language.name()), "")
}

fn embedded<Folder: Embed>(from: &str, to: &str) -> Vec<File> {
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
        let starter = Starter::new("conveyor", Language::Cpp, "my-bot").unwrap();
        let (_, zip) = Starter::download("conveyor", "cpp").unwrap();
        let mut zip = zip::ZipArchive::new(io::Cursor::new(zip)).unwrap();
        assert_eq!(zip.len(), starter.files.len());
        let code = io::read_to_string(zip.by_name("my-bot/my-bot.cpp").unwrap()).unwrap();
        assert!(code.contains("IaMain"));
    }

    #[test]
    fn no_placeholder_is_left() {
        for language in Starter::language_names("conveyor") {
            let starter = Starter::named("conveyor", language, "my-bot").unwrap();
            for (path, bytes) in starter.files.iter().filter(|(path, _)| !path.ends_with(".rs")) {
                assert!(!String::from_utf8_lossy(bytes).contains("{{"), "{path}");
            }
        }
    }
}
