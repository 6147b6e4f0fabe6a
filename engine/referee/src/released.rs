//! The face that knows only the built-in games, for programs that were written against it.
//!
//! [`Game`] cannot name a package, so the rest of Stallmanite uses [`Description`] and
//! [`GameResult`]. Packages come only through those, so nothing here panics in such a program.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stallmanite_rules::{conveyor::Seat, diplomacy::Power};

use crate::{
    BotResult, Description, GameResult, Lineup, Registry, Replay, ReplayError, SeatOutcome,
    SettingError, Settings, UnknownGame, Versions,
};

/// A built-in game. [`Description`] stands for any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    /// The conveyor game of the 2005 contest.
    Conveyor,
    /// Diplomacy on the standard map, with no press.
    Diplomacy,
}

impl Game {
    /// Every one.
    pub const ALL: &[Game] = &[Game::Conveyor, Game::Diplomacy];

    fn description(self) -> &'static Description {
        &Registry::built_in().games()[self as usize]
    }

    fn of(game: &Description) -> Option<Game> {
        Game::ALL.iter().copied().find(|known| known.name() == game.name())
    }

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.description().name()
    }

    /// The names of its seats, in order.
    pub fn seats(self) -> &'static [&'static str] {
        match self {
            Game::Conveyor => &Seat::NAMES,
            Game::Diplomacy => &Power::NAMES,
        }
    }

    /// Where `bots` bots, from 1 to the number of seats, sit in a single game.
    pub fn deal(self, bots: usize) -> Lineup {
        self.description().deal(bots)
    }

    /// The games of a match among `bots` bots; none if that is 0 or more than the seats.
    pub fn lineups(self, bots: usize) -> Vec<Lineup> {
        self.description().lineups(bots)
    }
}

impl From<Game> for Description {
    fn from(game: Game) -> Description {
        game.description().clone()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Game, UnknownGame> {
        let games = Registry::built_in();
        Game::of(games.named(name)?).ok_or_else(|| games.unknown(name))
    }
}

/// A built-in game's result, as `play --json` prints it. [`GameResult`] is any game's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The game.
    pub game: Game,
    /// Its seed.
    pub seed: u64,
    /// The winning seat, or `None` for a draw.
    pub winner: Option<String>,
    /// Whether first place was tied, and went to a tie-break.
    pub tiebreak: bool,
    /// The occupied seats, in order. Their figures leave out the tie-break.
    pub seats: Vec<SeatOutcome>,
}

impl Outcome {
    pub(crate) fn of(result: &GameResult) -> Option<Outcome> {
        let game = Game::of(&result.game)?;
        let GameResult { seed, winner, tiebreak, seats, .. } = result.clone();
        Some(Outcome { game, seed, winner, tiebreak, seats })
    }

    /// The result at the seat with this index in [`Game::seats`], unless it was empty.
    pub fn seat(&self, index: usize) -> Option<&SeatOutcome> {
        self.game.description().seat_among(&self.seats, index)
    }

    /// Each bot's result, by its index in the `lineup` that the game was played with.
    pub fn by_bot(&self, lineup: &Lineup) -> Vec<BotResult> {
        self.game.description().by_bot(&self.seats, lineup)
    }

    /// Whether the CPU backstop stopped a bot, so that another machine may give another game.
    pub fn has_too_slow(&self) -> bool {
        self.seats.iter().any(SeatOutcome::was_too_slow)
    }
}

const NOT_BUILT_IN: &str = "the game is a package: ask for its description or its result";

impl Settings {
    /// [`Settings::defaults`], for a built-in game.
    pub fn default_for(game: Game) -> Settings {
        Settings::defaults(game.description())
    }

    /// [`Settings::new`], for a built-in game.
    pub fn resolve(game: Game, given: &Map<String, Value>) -> Result<Settings, SettingError> {
        Settings::new(game.description(), given)
    }

    /// The game.
    ///
    /// # Panics
    ///
    /// If it is a package. [`Settings::description`] gives any game.
    pub fn game(&self) -> Game {
        Game::of(self.description()).expect(NOT_BUILT_IN)
    }
}

impl Versions {
    /// [`Versions::of`], for a built-in game.
    pub fn current(game: Game) -> Versions {
        Versions::of(game.description())
    }
}

impl Replay {
    /// [`Replay::read`], for a built-in game.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, ReplayError> {
        Replay::read(bytes, Registry::built_in())
    }

    /// The game.
    ///
    /// # Panics
    ///
    /// If it is a package. [`Replay::description`] gives any game.
    pub fn game(&self) -> Game {
        Game::of(self.description()).expect(NOT_BUILT_IN)
    }

    /// The result, as recorded. [`Replay::verify`] checks it.
    ///
    /// # Panics
    ///
    /// If the game is a package. [`Replay::result`] gives any game's.
    pub fn outcome(&self) -> &Outcome {
        self.outcome.0.get_or_init(|| Outcome::of(self.result()).expect(NOT_BUILT_IN))
    }
}

/// A replay's result in the older form, made when it is first asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct LazyOutcome(std::sync::OnceLock<Outcome>);

impl PartialEq for LazyOutcome {
    fn eq(&self, _: &LazyOutcome) -> bool {
        true
    }
}

impl Eq for LazyOutcome {}
