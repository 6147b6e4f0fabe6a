//! The list of games. Adding one changes this file and no other in the crate, `lib.rs` apart.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wasmtime::Linker;

use crate::error::quoted;
use crate::outcome::Verdict;
use crate::sandbox::{Hall, Host};
use crate::settings::SettingsReader;
use crate::{
    BotResult, HostFault, Outcome, Replay, ReplayError, SettingError, Settings, conveyor, diplomacy,
};

/// A game that the referee can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    /// The conveyor game of the 2005 contest.
    Conveyor,
    /// Diplomacy on the standard map, with no press.
    Diplomacy,
}

/// The settings of a game's own rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleSettings {
    /// Of [`Game::Conveyor`].
    Conveyor(stallmanite_rules::conveyor::Settings),
    /// Of [`Game::Diplomacy`].
    Diplomacy(stallmanite_rules::diplomacy::Settings),
}

/// For each of a game's seats, the index at the table of the bot that sits there.
pub type Lineup = Vec<Option<usize>>;

/// A seat's actions, in the game's own encoding.
pub(crate) type Track = Vec<u8>;

/// How a game ended, and the actions that led there.
pub(crate) type Record = (Verdict, Vec<Track>);

/// What the referee needs to know of a game.
pub(crate) struct Definition {
    pub name: &'static str,
    pub seats: &'static [&'static str],
    /// The import module of its host calls.
    pub abi_module: &'static str,
    pub rules_version: u32,
    /// The game under the previous version of its rules, which its old replays still need.
    pub earlier: Option<&'static Definition>,
    pub default_fuel: u64,
    pub read_settings: fn(&mut SettingsReader) -> Result<RuleSettings, SettingError>,
    /// Defines its host calls.
    pub link: fn(&mut Linker<Host>) -> wasmtime::Result<()>,
    /// A view of some first turn, for trying a bot's start-up.
    pub opening_view: fn(&Settings) -> Vec<u8>,
    pub deal: fn(usize) -> Lineup,
    pub lineups: fn(usize) -> Vec<Lineup>,
    pub by_bot: fn(&Outcome, &Lineup) -> Vec<BotResult>,
    pub play: fn(&mut Hall) -> Result<Record, HostFault>,
    /// Runs a replay's actions through the rules.
    pub judge: fn(&Replay) -> Result<Verdict, ReplayError>,
    /// Names the first action in which a replay differs from the same game played again.
    pub first_difference: fn(&Replay, &Replay) -> Option<String>,
}

impl Game {
    /// Every game.
    pub const ALL: &[Game] = &[Game::Conveyor, Game::Diplomacy];

    pub(crate) fn definition(self) -> &'static Definition {
        match self {
            Game::Conveyor => &conveyor::DEFINITION,
            Game::Diplomacy => &diplomacy::DEFINITION,
        }
    }

    pub(crate) fn definition_at(self, rules: u32) -> Option<&'static Definition> {
        std::iter::successors(Some(self.definition()), |definition| definition.earlier)
            .find(|definition| definition.rules_version == rules)
    }

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The names of its seats, in order.
    pub fn seats(self) -> &'static [&'static str] {
        self.definition().seats
    }

    /// Where `bots` bots, from 1 to the number of seats, sit in a single game.
    pub fn deal(self, bots: usize) -> Lineup {
        (self.definition().deal)(bots)
    }

    /// The games of a match among `bots` bots; none if that is 0 or more than the seats.
    pub fn lineups(self, bots: usize) -> Vec<Lineup> {
        let fits = (1..=self.seats().len()).contains(&bots);
        if fits { (self.definition().lineups)(bots) } else { Vec::new() }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no game's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no game called \"{name}\"; the games are {games}")]
pub struct UnknownGame {
    name: String,
    games: String,
}

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Game, UnknownGame> {
        let games = || Game::ALL.iter().copied();
        games().find(|game| game.name().eq_ignore_ascii_case(name)).ok_or_else(|| UnknownGame {
            name: quoted(name, 40),
            games: games().map(Game::name).collect::<Vec<_>>().join(", "),
        })
    }
}
