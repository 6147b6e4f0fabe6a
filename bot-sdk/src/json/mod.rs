//! An organiser's own games, whose views and actions are JSON. It needs the feature `json`.
//!
//! A bot is a function from a view to an action. Both are any serde types: your own, with only the
//! fields that you need, or [`Value`].
//!
//! ```
//! #[derive(serde::Deserialize)]
//! struct View {
//!     open: Vec<u32>,
//! }
//!
//! stallmanite_sdk::json_bot!(play);
//!
//! fn play(view: View) -> u32 {
//!     view.open[view.open.len() / 2]
//! }
//! # assert_eq!(play(View { open: vec![2, 3, 5] }), 3);
//! ```
//!
//! The rules of such a game are a [`Game`]. If they are a [`Model`] too, bots can search with them.

mod exchange;
mod finite;
mod model;
mod rules;
mod shape;

pub use model::Model;
pub use rules::{Actions, Game, Remarks};
pub use serde_json::{Value, json};
pub use shape::Shape;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use super::exchange::turns;
    pub use super::model::answers_and_probes;
    pub use super::rules::answers;
}

/// Exports a function or closure, from a view to an action, as the bot. As with [`bot!`](crate::bot),
/// a closure can own what the bot remembers.
#[macro_export]
macro_rules! json_bot {
    ($play:expr $(,)?) => {
        $crate::bot!($crate::json::__private::turns($play));
    };
}

/// Exports a [`Game`] as the rules of a package, whose `game.wasm` the module is. Write
/// `game!(MyGame, Model)` if it is a [`Model`] too.
#[macro_export]
macro_rules! game {
    ($game:ty $(,)?) => {
        $crate::bot!($crate::json::__private::answers::<$game>());
    };
    ($game:ty, Model $(,)?) => {
        $crate::bot!($crate::json::__private::answers_and_probes::<$game>());
    };
}

/// Runs a test of a bot or of rules on your own machine. Inside it, [`random`](crate::random) draws
/// what the rules would draw on that seed.
#[cfg(not(target_arch = "wasm32"))]
pub fn with_seed<T>(seed: u64, test: impl FnOnce() -> T) -> T {
    let mut guest = crate::host::Guest::new(Box::new(crate::host::seeded_stream(seed, "game")));
    let mut result = None;
    guest.play_turn(5_000_000, || result = Some(test()));
    result.expect("the turn ran the test")
}
