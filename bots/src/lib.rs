//! The house bots, written against the SDK alone.
//!
//! Each public module of a game is one bot, and its `play` function is one turn.
//! `scripts/build-house-bots` compiles them to the modules in `bots/wasm/`.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod conveyor;
pub mod diplomacy;

/// A house bot, to run natively with its game's `testing` module.
#[derive(Clone, Copy, Debug)]
pub struct HouseBot {
    /// Its name after `house:`.
    pub name: &'static str,
    /// Plays one turn.
    pub play: fn(),
}
