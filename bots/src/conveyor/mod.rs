//! The four strategies that the 2005 handbook suggests, and one bot that does nothing.

pub mod idle;
pub mod save_all;

use crate::HouseBot;

/// Every conveyor bot, weakest first.
pub const ALL: &[HouseBot] = &[
    HouseBot { name: "idle", play: idle::play },
    HouseBot { name: "save-all", play: save_all::play },
];
