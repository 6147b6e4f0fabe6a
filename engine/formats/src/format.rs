//! What an organiser asks for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use stallmanite_cause::cause;

use crate::PlanError;

/// How a tournament decides who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "utoipa", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Every two bots share a table at least once.
    RoundRobin,
    /// The better half of each table goes on.
    SingleElimination,
    /// Tables of two; a bot is out after two lost meetings.
    DoubleElimination,
    /// A fixed number of rounds, like against like.
    Swiss,
    /// Round-robin groups whose best go on to single elimination.
    Groups,
}

impl Format {
    pub const ALL: [Self; 5] = [
        Self::RoundRobin,
        Self::SingleElimination,
        Self::DoubleElimination,
        Self::Swiss,
        Self::Groups,
    ];

    /// The name used in requests and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round_robin",
            Self::SingleElimination => "single_elimination",
            Self::DoubleElimination => "double_elimination",
            Self::Swiss => "swiss",
            Self::Groups => "groups",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = PlanError;

    fn from_str(name: &str) -> Result<Self, PlanError> {
        Self::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            let name = format!("{name:?}");
            let message =
                cause!("no-such-format", "must be one of {known}, not {name}", known, name);
            PlanError::new("format", message)
        })
    }
}

/// A tournament as requested; `None` asks for the default. [`crate::Plan::new`] checks it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub format: Format,
    /// The most bots at a table. Default: the game's seats, or 2 for double elimination.
    pub table_size: Option<u32>,
    /// The seeds on which each meeting is played. Default: 1.
    pub repeats: Option<u32>,
    /// Swiss only. Default: log2 of the entrants, rounded up.
    pub rounds: Option<u32>,
    /// Groups only: about how many bots make a group. Default: twice the table size, or half the
    /// field where that would make only one group.
    pub group_size: Option<u32>,
    /// Groups only: how many of each group go on. Default: 2.
    pub advance: Option<u32>,
    /// Round robin and groups only: play every combination of bots.
    pub all_tables: bool,
}

impl Options {
    /// The format with all its defaults.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            table_size: None,
            repeats: None,
            rounds: None,
            group_size: None,
            advance: None,
            all_tables: false,
        }
    }
}
