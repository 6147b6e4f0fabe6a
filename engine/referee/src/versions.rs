use serde::{Deserialize, Serialize};

use crate::Game;

/// Changes whenever the same module could be billed other fuel: with the operator costs, the
/// host-call prices, the rewrite, or a wasmtime that meters differently.
pub(crate) const METERING: u32 = 1;

/// Everything besides the bots, settings and seed that decides a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Versions {
    /// Of the game's rules.
    pub rules: u32,
    /// Of the newest ABI.
    pub abi: u32,
    /// Of the metering.
    pub metering: u32,
}

impl Versions {
    /// The versions this build plays `game` under.
    pub fn current(game: Game) -> Versions {
        Versions { rules: game.definition().rules_version, abi: 1, metering: METERING }
    }
}
