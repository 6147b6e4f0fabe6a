use std::fmt;

use rust_embed::Embed;

use crate::registry::LANGUAGES;
use crate::{File, Runtime, Script};

#[derive(Embed)]
#[folder = "."]
#[include = "*/starters/*"]
#[include = "*/stubs/*"]
#[exclude = "*cache*"]
struct Folders;

pub struct Definition {
    /// Its folder's too.
    pub name: &'static str,
    pub title: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
    /// What a file that defines `play` is likely to hold.
    pub signs_of_play: &'static [&'static str],
    /// The newest last.
    pub runtimes: &'static [Runtime],
}

/// A language whose bots are scripts. It displays as its title.
#[derive(Clone, Copy)]
pub struct ScriptLanguage(&'static Definition);

impl ScriptLanguage {
    /// Every one, Python first.
    pub fn all() -> impl Iterator<Item = ScriptLanguage> + Clone {
        LANGUAGES.iter().map(ScriptLanguage)
    }

    /// The one with this name or extension, in any case.
    pub fn named(name: &str) -> Option<ScriptLanguage> {
        let is_called = |language: &ScriptLanguage| {
            [language.name(), language.extension()].iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        Self::all().find(is_called)
    }

    /// The one that a file's extension stands for.
    pub fn of_file(name: &str) -> Option<ScriptLanguage> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::all().find(|language| {
            language.0.extensions.iter().any(|e| e.eq_ignore_ascii_case(extension))
        })
    }

    /// The language of a script's module; `None` for any other bytes.
    pub fn of_module(module: &[u8]) -> Option<ScriptLanguage> {
        Some(Script::from_module(module)?.language())
    }

    /// Its name on the command line and in JSON: `python`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Its name for people: `Python`.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// Its files' usual extension: `py`.
    pub fn extension(self) -> &'static str {
        self.0.extensions[0]
    }

    /// A guess, for telling a folder's main file from its others.
    pub fn seems_to_define_play(self, source: &[u8]) -> bool {
        let source = String::from_utf8_lossy(source);
        self.0.signs_of_play.iter().any(|sign| source.contains(sign))
    }

    /// The runtime that new modules name.
    pub fn runtime(self) -> &'static Runtime {
        self.0.runtimes.last().expect("a language has a runtime")
    }

    pub(crate) fn runtimes(self) -> &'static [Runtime] {
        self.0.runtimes
    }

    /// The SDK's type stubs, with a line of help for each name.
    pub fn stubs(self) -> Vec<File> {
        self.files_in("stubs")
    }

    /// The templates of a game's starter, or with `common`, of what every starter has.
    pub fn templates(self, game: &str) -> Vec<File> {
        self.files_in(&format!("starters/{game}"))
    }

    fn files_in(self, folder: &str) -> Vec<File> {
        let folder = format!("{}/{folder}/", self.name());
        let file = |path: &str| {
            Some((path.strip_prefix(&folder)?.to_owned(), Folders::get(path)?.data.into_owned()))
        };
        Folders::iter().filter_map(|path| file(&path)).collect()
    }
}

impl PartialEq for ScriptLanguage {
    fn eq(&self, other: &ScriptLanguage) -> bool {
        self.name() == other.name()
    }
}

impl Eq for ScriptLanguage {}

impl fmt::Display for ScriptLanguage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.title())
    }
}

impl fmt::Debug for ScriptLanguage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
