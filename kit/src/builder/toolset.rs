//! The tools that each kind of bot is built with.

use stallmanite_referee::Registry;

use super::serde_crates;
use crate::{BotFiles, Language, Starter};

/// The tools that one kind of bot is built with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Toolset {
    /// For C and C++.
    Clang,
    /// For Rust.
    Rustc,
    /// For Rust in the games of packages.
    RustcWithSerde,
}

impl Toolset {
    /// Every one.
    pub const ALL: [Toolset; 3] = [Toolset::Clang, Toolset::Rustc, Toolset::RustcWithSerde];

    /// That of a bot which is no script.
    pub fn of(bot: &BotFiles) -> Toolset {
        match bot.language() {
            Language::Rust if serde_crates::are_needed_by(bot) => Toolset::RustcWithSerde,
            Language::Rust => Toolset::Rustc,
            _ => Toolset::Clang,
        }
    }

    /// That of a language's starter in the games of one ABI, unless it is a script.
    pub fn of_starter(abi: &str, language: Language) -> Option<Toolset> {
        match language {
            Language::C | Language::Cpp => Some(Toolset::Clang),
            Language::Rust if abi == Toolset::RustcWithSerde.abi() => Some(Toolset::RustcWithSerde),
            Language::Rust => Some(Toolset::Rustc),
            _ => None,
        }
    }

    /// What it builds, as the API names it. The first name also stands for the tools.
    pub fn languages(self) -> &'static [&'static str] {
        match self {
            Toolset::Clang => &["cpp", "c"],
            Toolset::Rustc => &["rust"],
            Toolset::RustcWithSerde => &["rust with serde"],
        }
    }

    /// A starter that needs these tools.
    pub(super) fn starter(self) -> Starter {
        let language = if self == Toolset::Clang { Language::Cpp } else { Language::Rust };
        Starter::named(self.abi(), language, "bot").expect("the starters are built in")
    }

    /// A bot that these tools must be able to build.
    pub(super) fn sample(self) -> BotFiles {
        let name = if self == Toolset::Clang { "bot.cpp" } else { "bot.rs" };
        let starter = self.starter();
        let code = starter.files().iter().find(|(path, _)| path == starter.code());
        code.and_then(|(_, text)| BotFiles::read(name, text).ok()).expect("a starter is a bot")
    }

    fn abi(self) -> &'static str {
        if self == Toolset::RustcWithSerde { "json" } else { Registry::default_game().abi() }
    }
}
