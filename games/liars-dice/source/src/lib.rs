//! Exports the rules, which are in `lib/` so that bots can search with them.

#[path = "../../lib/game.rs"]
mod game;

pub use game::*;

stallmanite_sdk::game!(LiarsDice, Model);
