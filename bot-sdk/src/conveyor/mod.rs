//! The conveyor game: flip belts to steer packets from your origin lane to your destination lane.
//!
//! The calls here use **local** coordinates, in which every seat's quarter looks as red's does.
//! [`global`] has their counterparts for the whole board. With the default [`local_size`] of 5:
//!
//! ```text
//!     x 0 1 2 3 4 5
//!   y
//!   0   - | - | - v     - |  the zone's two-way belts, horizontal and vertical
//!   1   | - | - | v
//!   2   - | - | - v     v >  the destination lane: a packet scores on reaching it
//!   3   | - | - | v
//!   4   - | - | - >     < ^  the origin lane: packets arrive from the right and
//!   5   < ^ < < <            turn up at the one active belt, here x = 1
//! ```
//!
//! A packet that leaves by the top or the left is lost.
//!
//! Queries read a snapshot in the bot's own memory and cost a few units of fuel. All bots act on
//! the same state; a bot's last action call is the one that counts, and none is a pass.

mod action;
mod clock;
mod drawing;
pub mod global;
#[cfg_attr(target_arch = "wasm32", path = "host/wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "host/native.rs")]
mod host;
mod local;
pub mod model;
mod packet;
mod seats;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;

pub use action::{act, move_beam, pass, reverse};
pub use clock::{duration, next_throw, round, rounds, time_left, turn};
pub use drawing::{Rgb, label, mark};
pub use local::{beam, belt, entrance, inactive_belt, local_size, packets};
pub use packet::Packet;
pub use seats::{player, score, score_of, seat};
pub use stallmanite_rules::conveyor::{
    Action, BORDER_SIZE, BySeat, Direction, MAX_LOCAL_SIZE, MAX_TERRAIN_SIZE, MIDDLE_SIZE,
    PACKET_VALUE, Player, Pos, Seat, TURNS_PER_SECOND,
};
