use std::fmt;
use std::ops::Deref;

use crate::{Runtime, Script};

/// What a bot is written in. It displays as its [name](Language::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A script.
    Python,
    /// A script.
    JavaScript,
    /// Compiled by clang.
    Cpp,
    /// Compiled by clang.
    C,
    /// Compiled by rustc.
    Rust,
    /// A module that came ready, whatever it was made from.
    Wasm,
}

impl Language {
    /// Every one, in the order in which they are offered.
    pub const ALL: [Self; 6] =
        [Self::Python, Self::JavaScript, Self::Cpp, Self::C, Self::Rust, Self::Wasm];

    /// Its name, its title, and the extensions of the sources that can be a bot, the usual one first.
    fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Python => ("python", "Python", &["py"]),
            Self::JavaScript => ("javascript", "JavaScript", &["js", "mjs"]),
            Self::Cpp => ("cpp", "C++", &["cpp", "cc", "cxx", "c++"]),
            Self::C => ("c", "C", &["c"]),
            Self::Rust => ("rust", "Rust", &["rs"]),
            Self::Wasm => ("wasm", "WebAssembly", &["wasm"]),
        }
    }

    /// Those that source can be in.
    pub fn of_sources() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(|&it| it != Self::Wasm)
    }

    /// The one with exactly this [name](Language::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    /// The language of source that someone means by a name or an extension, in any case.
    pub fn typed(word: &str) -> Option<Self> {
        let is_meant = |own: &&str| own.eq_ignore_ascii_case(word);
        Self::of_sources().find(|it| it.words().2.iter().chain([&it.name()]).any(is_meant))
    }

    /// That of a source file which can be a bot, by its extension.
    pub fn of_file(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::of_sources().find(|it| it.words().2.iter().any(|e| e.eq_ignore_ascii_case(extension)))
    }

    /// A script's module says its language, and no other does.
    pub fn of_module(module: &[u8]) -> Self {
        ScriptLanguage::of_module(module).map_or(Self::Wasm, |script| *script)
    }

    /// Its name on the command line, in JSON and in the database: `cpp`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Its name for people: `C++`.
    pub fn title(self) -> &'static str {
        self.words().1
    }

    /// Its files' usual extension: `py`.
    pub fn extension(self) -> &'static str {
        self.words().2[0]
    }

    /// Whether it is C or C++, which include each other.
    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether its bots need no compiler.
    pub fn is_script(self) -> bool {
        self.as_script().is_some()
    }

    /// The same, if it has a runtime.
    pub fn as_script(self) -> Option<ScriptLanguage> {
        Runtime::all_of(self).next().map(|_| ScriptLanguage(self))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A language whose bots are scripts. It displays as its title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScriptLanguage(Language);

impl ScriptLanguage {
    /// Every one, Python first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Language::ALL.into_iter().filter_map(Language::as_script)
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Language::named(name)?.as_script()
    }

    /// The one that a file's extension stands for.
    pub fn of_file(path: &str) -> Option<Self> {
        Language::of_file(path)?.as_script()
    }

    /// The language of a script's module; `None` for any other bytes.
    pub fn of_module(module: &[u8]) -> Option<Self> {
        Some(Script::from_module(module)?.language())
    }

    /// A guess, for telling a folder's main file from its others.
    pub fn seems_to_define_play(self, source: &[u8]) -> bool {
        let signs: &[&str] = match *self {
            Language::Python => &["def play("],
            _ => &["function play(", "const play "],
        };
        let source = String::from_utf8_lossy(source);
        signs.iter().any(|sign| source.contains(sign))
    }

    /// The runtime that new modules name.
    pub fn runtime(self) -> &'static Runtime {
        Runtime::all_of(*self).last().expect("a script's language has a runtime")
    }
}

impl Deref for ScriptLanguage {
    type Target = Language;

    fn deref(&self) -> &Language {
        &self.0
    }
}

impl fmt::Display for ScriptLanguage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.title())
    }
}
