//! The list of games. Building one in changes this file and no other in the crate, `lib.rs` apart.

use std::sync::LazyLock;

use crate::error::quoted;
use crate::sandbox::Abi;
use crate::{Description, conveyor, diplomacy, package};

pub(crate) static ABIS: &[&Abi] =
    &[&conveyor::ABI, &diplomacy::ABI, &package::BOT_ABI, &package::RULES_ABI];

static BUILT_IN: LazyLock<Registry> =
    LazyLock::new(|| Registry(vec![conveyor::description(), diplomacy::description()]));

/// Games, by name and SHA-256: the built-in ones, and any packages that have been added.
#[derive(Clone, Debug)]
pub struct Registry(Vec<Description>);

/// A name that is no game's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no game called \"{name}\"; the games are {games}")]
pub struct UnknownGame {
    name: String,
    games: String,
}

impl Registry {
    /// The built-in games alone.
    pub fn built_in() -> &'static Registry {
        &BUILT_IN
    }

    /// The game that is meant when none is named.
    pub fn default_game() -> &'static Description {
        &BUILT_IN.0[0]
    }

    /// These games and more.
    #[must_use]
    pub fn with(&self, games: impl IntoIterator<Item = Description>) -> Registry {
        Registry(self.0.iter().cloned().chain(games).collect())
    }

    /// Every game, the built-in ones first.
    pub fn games(&self) -> &[Description] {
        &self.0
    }

    /// The game of this name, in any case. Of several versions, it is the last that was added.
    pub fn named(&self, name: &str) -> Result<&Description, UnknownGame> {
        let found = self.0.iter().rfind(|game| game.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> UnknownGame {
        let games: Vec<_> = self.0.iter().map(Description::name).collect();
        UnknownGame { name: quoted(name, 40), games: games.join(", ") }
    }
}
