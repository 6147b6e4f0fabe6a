//! A table of bots, and what has been played there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Tally;

/// The part of a tournament to which a meeting belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "utoipa", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// A round robin or a Swiss.
    League,
    /// One of the groups before a knockout.
    Group,
    /// Single elimination, before the final.
    Knockout,
    /// Double elimination, among bots that have not lost.
    Upper,
    /// Double elimination, among bots that have lost once.
    Lower,
    /// The final. Double elimination may have two.
    Final,
}

impl Stage {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::League => "league",
            Self::Group => "group",
            Self::Knockout => "knockout",
            Self::Upper => "upper",
            Self::Lower => "lower",
            Self::Final => "final",
        }
    }
}

/// Who sits at a table. `(round, table)` is its key within the tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    /// From 1. No bot is at two tables of a round.
    pub round: u32,
    /// From 0, top to bottom as a bracket is drawn. Numbers may be skipped.
    pub table: u32,
    pub stage: Stage,
    /// From 0, in the group stage.
    pub group: Option<u32>,
    /// Indices in the seeding. Each leg has its own [`crate::Tournament::seating`].
    pub bots: Vec<usize>,
    /// How many go on from this table: 1 in a final, 0 where only points are at stake.
    pub advance: usize,
}

impl Pairing {
    /// Whether its bots go on without playing.
    pub fn is_bye(&self) -> bool {
        self.bots.len() <= self.advance.max(1)
    }
}

/// A pairing with its results so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub pairing: Pairing,
    /// By [`Leg::number`], with the bots in the pairing's order: see [`crate::Tournament::record`].
    pub legs: BTreeMap<u32, Tally>,
}

impl Meeting {
    pub fn new(pairing: Pairing) -> Self {
        Self { pairing, legs: BTreeMap::new() }
    }
}

/// The games of a meeting on one seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    /// From 0: first the repeats, then any tie-breaks.
    pub number: u32,
    pub seed: u64,
}

pub(crate) fn last_round(meetings: &[Meeting]) -> u32 {
    meetings.iter().map(|played| played.pairing.round).max().unwrap_or(0)
}
