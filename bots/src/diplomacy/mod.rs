//! A rule-based strategy for Russia, and two bots to measure it against.

pub mod idle;
mod lot;
pub mod random;
pub mod russia;

use crate::HouseBot;

/// Every Diplomacy bot, simplest first.
pub const ALL: &[HouseBot] = &[
    HouseBot { name: "idle", play: idle::play },
    HouseBot { name: "random", play: random::play },
    HouseBot { name: "russia", play: russia::play },
];
