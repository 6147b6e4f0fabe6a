//! Options that several commands take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use stallmanite_referee::{Game, MAX_SEED, Settings};

use crate::exit;

/// `--game` and `--set`, for built-in games alone. The commands have their own, which take packages.
#[derive(clap::Args)]
pub struct GameOptions {
    /// The game
    #[arg(long, default_value = "conveyor", value_parser = game_parser(), ignore_case = true)]
    pub game: Game,
    /// Change a contest setting, such as fuel=1000000 or local_size=7 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE", value_parser = Settings::parse_assignment)]
    set: Vec<(String, Value)>,
}

impl GameOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        Settings::resolve(self.game, &self.set.iter().cloned().collect()).map_err(exit::usage)
    }
}

/// Reads `--game`, and lists the games in help and completions.
pub fn game_parser() -> impl TypedValueParser<Value = Game> {
    PossibleValuesParser::new(Game::ALL.iter().map(|game| game.name()))
        .try_map(|name| name.parse::<Game>())
}

/// Reads `--seed`.
pub fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed <= MAX_SEED);
    seed.ok_or_else(|| format!("a seed is a whole number from 0 to {MAX_SEED}"))
}

/// A seed for a command that was given none, short enough to type again.
pub fn random_seed() -> u64 {
    let seed = stallmanite_referee::random_seed().expect("the system has a source of randomness");
    seed % 1_000_000_000
}
