//! Write a Stallmanite bot in Rust.
//!
//! A bot is a function that the referee calls once a turn. [`bot!`] exports it from a `cdylib`
//! built for `wasm32-unknown-unknown`:
//!
//! ```
//! use stallmanite_sdk::conveyor::{self, Direction};
//! use stallmanite_sdk::{bot, log};
//!
//! bot!(play);
//!
//! fn play() {
//!     let beam = conveyor::beam();
//!     if conveyor::belt(beam) == Some(Direction::Left) {
//!         log!("turning {beam:?} towards the exit");
//!         conveyor::reverse();
//!     } else {
//!         conveyor::move_beam(Direction::ALL[stallmanite_sdk::random(4) as usize]);
//!     }
//! }
//! # conveyor::testing::Game::new(1).play_turn(|_| play());
//! ```
//!
//! Each game has a module, [`conveyor`] and [`diplomacy`]; an organiser's own games share
//! `json`. The calls on this page work in all.
//! Searching these docs for a name of the 2005 API, such as `RollingFloor`, finds its counterpart.
//!
//! A panic loses the turn, and its message, file and line are in the game's report. `println!`
//! prints nothing in the sandbox: use [`log!`]. For the time use [`Instant`], and for chance [`random`].
//!
//! Built for your own machine, the same calls are answered by the game's `testing` module, so
//! `cargo test` and debuggers work on a bot as on any other code.

#![deny(missing_docs)]

pub mod conveyor;
pub mod diplomacy;
mod entry;
mod host;
#[cfg(feature = "json")]
pub mod json;
mod log;
mod saved;
mod time;

#[doc(alias = "RecoverInt")]
pub use saved::recover_int;
#[doc(alias = "RecoverTab")]
pub use saved::recover_tab;
#[doc(alias = "SaveInt")]
pub use saved::save_int;
#[doc(alias = "SaveTab")]
pub use saved::save_tab;
pub use time::Instant;

/// What the macros expand to, and what the Python package plays a native bot with.
#[doc(hidden)]
pub mod __private {
    pub use crate::entry::play_turn;
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::host::Guest;
    pub use crate::log::log_line;
}

/// A number from 0 to `max` - 1. The same seed gives the same numbers, and they say nothing about
/// the game's own draws.
///
/// A `max` under 1 is a bad call, which loses the turn.
#[doc(alias = "Random")]
#[inline]
pub fn random(max: i32) -> i32 {
    host::random(max)
}

/// What is left of this turn's own fuel. A unit is about one WebAssembly instruction.
///
/// Native code is not metered. There, each call of this function uses up 10,000 units, so a
/// search that runs until its fuel is low still ends.
#[inline]
pub fn fuel_left() -> u64 {
    host::fuel_left()
}

/// The fuel left in the game's bank, which the setting `bank_ms` fills. A turn that has spent its
/// own fuel goes on with the bank's, for at most three turns' worth.
///
/// In native code the bank is empty.
#[inline]
pub fn bank_left() -> u64 {
    host::bank_left()
}

/// The number given on the command line with `--param NAME=VALUE`, or else `default`, as in every
/// contest and in native code. It is the same all game, so read it once.
#[inline]
pub fn param(name: &str, default: f64) -> f64 {
    host::param(name, default)
}
