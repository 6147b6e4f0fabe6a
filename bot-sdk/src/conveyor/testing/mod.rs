//! Runs bots natively, for `cargo test` and debuggers.
//!
//! Set up a position and ask for an action, or play a whole game:
//!
//! ```
//! use stallmanite_sdk::conveyor::testing::Game;
//! use stallmanite_sdk::conveyor::{self, Action, Direction, Pos, Seat};
//!
//! fn play() {
//!     if conveyor::belt(conveyor::beam()) == Some(Direction::Left) {
//!         conveyor::reverse();
//!     }
//! }
//!
//! let mut game = Game::new(1);
//! game.place_beam(Seat::Red, Pos::new(0, 2));
//! game.point_belt(Seat::Red, Pos::new(0, 2), Direction::Left);
//! assert_eq!(game.ask(Seat::Red, play), Action::Reverse);
//!
//! // Red plays, and the other three pass.
//! let scores = Game::new(1).play(|seat| if seat == Seat::Red { play() });
//! assert!(scores[Seat::Red] > scores[Seat::Green]);
//! ```
//!
//! A seed gives the same game as in the sandbox, with these differences:
//!
//! - Fuel is not metered; see [`fuel_left`](crate::fuel_left).
//! - A panic or a bad call fails the test, where the sandbox would only lose the turn.
//! - The seats share the program's `static` items.
//! - A tie is not played off.

mod game;
mod position;

pub use game::Game;

use super::{Pos, Rgb};

/// Something a bot drew on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The cell, in global coordinates.
    pub pos: Pos,
    /// Its colour.
    pub colour: Rgb,
    /// A label's text; empty for an outline.
    pub text: String,
}
