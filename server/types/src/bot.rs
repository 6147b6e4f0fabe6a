use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Authors, MatchStatus, Rating};

/// A bot in a list.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct BotSummary {
    /// It stays the same when the bot is renamed.
    pub id: i64,
    pub name: String,
    pub owner: String,
    /// The active version.
    pub version: i32,
    pub disqualified: bool,
    #[serde(flatten)]
    #[cfg_attr(feature = "sqlx", sqlx(skip))]
    pub authors: Authors,
    /// Its active version lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
}

/// A named entry with its versions.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Bot {
    /// It stays the same when the bot is renamed.
    pub id: i64,
    pub name: String,
    pub owner: String,
    pub contest: String,
    /// The active version.
    pub version: i32,
    pub disqualified: bool,
    pub disqualified_for: Option<String>,
    /// Its rank on the leaderboard, unless it is disqualified.
    pub rank: Option<i32>,
    /// Oldest first.
    pub versions: Vec<Version>,
    /// The active version against the 50 active bots that it has met most, strongest first.
    pub head_to_head: Vec<HeadToHead>,
    #[serde(flatten)]
    pub authors: Authors,
    /// The version that tournaments and exports take: the active one, or after the deadline the
    /// one that was active then. `null` if all came under an extension that was taken back.
    pub counted_version: Option<i32>,
    /// Its rank, once it has a rating.
    pub rated_rank: Option<i32>,
    /// Staff chose `counted_version` after the deadline.
    pub counted_by_ruling: bool,
    /// Its active version lost nearly all its trial's turns, and plays no ladder games. It still
    /// plays in tournaments.
    pub benched: bool,
    /// Its team or the staff chose to have it published with the contest, even if it is a script
    /// or a secret opponent.
    pub published: bool,
}

/// One upload.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Version {
    pub version: i32,
    pub sha256: String,
    /// The module's size in bytes.
    pub size: i32,
    pub uploaded_at: DateTime<Utc>,
    pub active: bool,
    pub has_source: bool,
    /// Its source is known to be what plays: the server built it, or it is a script. Otherwise any
    /// source is only what was sent beside a ready module.
    pub source_built: bool,
    /// `python`, `javascript`, `cpp`, `c`, `rust`, or `wasm` for a ready module.
    pub language: String,
    /// Whether the caller may download the module.
    pub downloadable: bool,
    /// `null` until it has a ranked game.
    pub rating: Option<Rating>,
    /// The turns that it lost in its ranked games, by reason.
    pub lost_reasons: BTreeMap<String, u64>,
    /// House bots have none.
    pub trial: Option<Trial>,
    /// Who sent it: one of its team, or staff. Blank where the contest hides owners.
    pub uploaded_by: String,
    /// It lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
}

/// The unranked game that a version plays when it is accepted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Trial {
    pub status: MatchStatus,
    pub match_id: i64,
    /// `null`, like the seat, rank, score and turns, until the trial is finished.
    pub game_id: Option<i64>,
    /// The seat whose logs to read.
    pub seat: Option<String>,
    pub rank: Option<u32>,
    pub score: Option<f64>,
    pub turns: Option<u64>,
    pub lost_turns: Option<u64>,
    pub lost_reasons: BTreeMap<String, u64>,
    /// Set when most turns were lost.
    pub warning: Option<String>,
    /// With a warning: the version to go back to, if there is one.
    pub previous_version: Option<i32>,
    /// Unless `null`, it lost so many turns from the first on and was stopped early. The rest count
    /// as lost in the same way.
    pub stopped_after: Option<u32>,
}

/// How often a version outranked, tied with and was outranked by one opponent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HeadToHead {
    pub opponent: String,
    pub wins: i64,
    pub ties: i64,
    pub losses: i64,
}

/// The choice of a bot's active version.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Activation {
    pub version: u32,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}

/// A disqualification, or the lifting of one.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Disqualification {
    /// `false` lets the bot back in. Default: true.
    pub disqualified: Option<bool>,
    /// Shown on the bot's page.
    pub reason: Option<String>,
}

/// A new name.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Renaming {
    /// It follows the same rules as the first name did.
    pub name: String,
}

/// Whether a bot is published with its contest.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BotPublication {
    /// A script's module is its source code, comments and all.
    pub published: bool,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}
