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
pub(crate) mod host;
mod local;
pub mod model;
mod packet;
mod seats;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;

// The 2005 names go on the re-exports: rustdoc's search misses an alias inside a private module.

pub use action::act;
#[doc(alias = "ActionMove")]
pub use action::move_beam;
#[doc(alias = "ActionPass")]
pub use action::pass;
#[doc(alias = "ActionReverse")]
pub use action::reverse;
#[doc(alias = "MAX_TIME")]
pub use clock::duration;
#[doc(alias = "NewThrow")]
pub use clock::next_throw;
#[doc(alias = "Round")]
pub use clock::round;
#[doc(alias = "MAX_ROUND")]
pub use clock::rounds;
#[doc(alias = "TimeLeft")]
pub use clock::time_left;
#[doc(alias = "Turn")]
pub use clock::turn;
pub use drawing::{Rgb, label, mark};
#[doc(alias = "PlayerPos")]
pub use local::beam;
#[doc(alias("RollingFloor", "NOTHING"))]
pub use local::belt;
pub use local::entrance;
#[doc(alias = "RollingFloor")]
pub use local::inactive_belt;
#[doc(alias = "LOCAL_SIZE")]
pub use local::local_size;
#[doc(alias("NumPacket", "GetPacket"))]
pub use local::packets;
#[doc(alias = "packet")]
pub use packet::Packet;
pub use seats::player;
#[doc(alias = "Score")]
pub use seats::score;
#[doc(alias = "Score")]
pub use seats::score_of;
#[doc(alias("Color", "SELF"))]
pub use seats::seat;
#[doc(alias("vector", "Vector"))]
pub use stallmanite_rules::conveyor::Pos;
pub use stallmanite_rules::conveyor::{
    Action, BORDER_SIZE, BySeat, Direction, MAX_LOCAL_SIZE, MAX_TERRAIN_SIZE, MIDDLE_SIZE,
    PACKET_VALUE, Player, Seat, TURNS_PER_SECOND,
};
