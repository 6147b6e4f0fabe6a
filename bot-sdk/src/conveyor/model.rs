//! The referee's own rules, to look ahead with.
//!
//! [`now`] copies the game into a [`State`] that a bot may clone and step. A state holds no seed:
//! where the real game draws a new entrance, a step asks your [`Chance`] for a guess.
//!
//! Positions and directions are global here, but for a player's beam and its moves.
//!
//! ```
//! use stallmanite_sdk::conveyor::{self, Action, BySeat, Seat, model};
//!
//! /// Our score in ten turns if we take `first`, and then nobody does anything.
//! fn score_after(first: Action) -> u32 {
//!     let mut guess = |_: Seat, links: u32| links / 2;
//!     let mut state = model::now();
//!     let mut actions = BySeat::default();
//!     actions[conveyor::seat()] = first;
//!     for _ in 0..10 {
//!         state.step(std::mem::take(&mut actions), &mut guess);
//!     }
//!     state.player(conveyor::seat()).map_or(0, |player| player.score)
//! }
//!
//! fn play() {
//!     if score_after(Action::Reverse) > score_after(Action::Pass) {
//!         conveyor::reverse();
//!     }
//! }
//! # conveyor::testing::Game::new(1).play_turn(|_| play());
//! ```
//!
//! A step's fuel grows with the number of packets: [`State::retain_packets`] forgets those that do
//! not matter, and `clone_from` resets a state without allocating.

pub use stallmanite_rules::conveyor::{
    Belt, Board, Chance, Event, Frame, InvalidSetting, Packet, Part, Schedule, Settings, State,
};

/// The game as it stands at the start of this turn.
pub fn now() -> State {
    super::host::with_view(|view| view.to_state())
}
