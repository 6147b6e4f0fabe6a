//! A rule-based strategy for Russia, two bots to measure it against, and a search that beats it.

pub mod idle;
mod lot;
pub mod random;
pub mod russia;
pub mod searcher;

use crate::HouseBot;

/// Every Diplomacy bot, simplest first.
pub const ALL: &[HouseBot] = &[
    HouseBot { name: "idle", play: idle::play },
    HouseBot { name: "random", play: random::play },
    HouseBot { name: "russia", play: russia::play },
    HouseBot { name: "searcher", play: searcher::play },
];
