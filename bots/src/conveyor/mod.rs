//! The four strategies that the 2005 handbook suggests, and one bot that does nothing.

pub mod big_ones;
pub mod early_chance;
pub mod idle;
pub mod perfectionist;
mod rescue;
pub mod save_all;
mod steering;

use crate::HouseBot;

/// Every conveyor bot, weakest first.
pub const ALL: &[HouseBot] = &[
    HouseBot { name: "idle", play: idle::play },
    HouseBot { name: "save-all", play: save_all::play },
    HouseBot { name: "early-chance", play: early_chance::play },
    HouseBot { name: "big-ones", play: big_ones::play },
    HouseBot { name: "perfectionist", play: perfectionist::play },
];
