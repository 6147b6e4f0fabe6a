//! The conveyor game: four beams flip belts to steer packets from the factory to their neighbour.
//!
//! Positions and directions are global unless their name says local.

mod action;
mod belt;
mod board;
mod direction;
pub mod encoding;
mod event;
mod packet;
mod pos;
mod seat;
mod settings;
mod state;
pub mod view;

pub use action::Action;
pub use belt::{Belt, Part};
pub use board::Board;
pub use direction::Direction;
pub use event::Event;
pub use packet::Packet;
pub use pos::{Frame, Pos};
pub use seat::{BySeat, Seat};
pub use settings::{InvalidSetting, Schedule, Settings};
pub use state::{Chance, Player, State};

/// Changes whenever the same actions and chance could give another game.
pub const RULES_VERSION: u32 = 1;

/// Turns in one second of the game's clock.
pub const TURNS_PER_SECOND: u32 = 4;
/// Width of the out-of-play border, in cells.
pub const BORDER_SIZE: i32 = 1;
/// Width of the lanes between two zones, in cells.
pub const MIDDLE_SIZE: i32 = 2;
/// The narrowest zone an organiser may set.
pub const MIN_LOCAL_SIZE: i32 = 3;
/// The widest zone an organiser may set.
pub const MAX_LOCAL_SIZE: i32 = 9;
/// Width of the largest board.
pub const MAX_TERRAIN_SIZE: i32 = 2 * (BORDER_SIZE + MAX_LOCAL_SIZE) + MIDDLE_SIZE;
/// No board carries more packets than this, since a cell holds one.
pub const MAX_PACKETS: usize = 400;
/// What a new packet is worth, and what each delivery adds to it.
pub const PACKET_VALUE: u32 = 10;
