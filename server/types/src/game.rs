use crate::Wait;
use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// A match's purpose, which decides who sees it, how soon it is played and what it counts toward.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum MatchKind {
    /// A new version's first game. It is public, and counts toward nothing.
    Trial,
    /// A draft's game in the editor. Only its team and the staff see it.
    Run,
    /// A public match that someone asked for, which counts toward nothing.
    Challenge,
    /// It is public, and counts toward the ratings.
    Ladder,
    /// A milestone on a practice seed. Only its team and the staff see it.
    Practice,
    /// A milestone on a secret seed, which counts toward the marks. The staff see it, and its team
    /// does once that team's deadline has passed.
    Marking,
    /// It is public once it is revealed, and counts toward the standings and the ratings.
    Tournament,
}

impl MatchKind {
    /// Every one.
    pub const ALL: [Self; 7] = [
        Self::Trial,
        Self::Run,
        Self::Challenge,
        Self::Ladder,
        Self::Practice,
        Self::Marking,
        Self::Tournament,
    ];

    /// Whether a person is waiting for the result.
    pub fn is_urgent(self) -> bool {
        matches!(self, Self::Trial | Self::Run | Self::Challenge)
    }

    /// Whether it belongs to one team, and so stays out of every list of games.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Run | Self::Practice | Self::Marking)
    }

    /// The name that JSON has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trial => "trial",
            Self::Challenge => "challenge",
            Self::Ladder => "ladder",
            Self::Run => "run",
            Self::Practice => "practice",
            Self::Marking => "marking",
            Self::Tournament => "tournament",
        }
    }
}

/// How far a match has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum MatchStatus {
    Queued,
    Running,
    Finished,
    /// It was started three times without a result, or its package's rules failed whatever was played.
    /// An admin can retry it, and staff can void it.
    Failed,
    Cancelled,
}

impl MatchStatus {
    /// Whether it will be played as things are.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

/// One play from one seed: what `stallmanite play --json` prints, and where it belongs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Game {
    pub id: i64,
    pub game: String,
    pub seed: u64,
    /// The winning seat, if there is one.
    pub winner: Option<String>,
    pub seats: Vec<Seat>,
    pub contest: String,
    pub kind: MatchKind,
    pub match_id: i64,
    pub tournament_id: Option<i64>,
    pub round: Option<i32>,
    pub played_at: DateTime<Utc>,
    /// A bot was `too_slow` twice running, so the clock had a say in this result.
    pub flagged: bool,
    /// The fields that only this game has. A package's games have its SHA-256 as `package`.
    #[serde(flatten)]
    pub details: BTreeMap<String, Value>,
}

/// An occupied seat's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Seat {
    pub seat: String,
    pub bot: String,
    #[serde(default)]
    #[schema(required)]
    pub owner: String,
    #[serde(default)]
    #[schema(required)]
    pub version: i32,
    pub rank: u32,
    pub score: i64,
    pub fuel: u64,
    pub lost_turns: u64,
    pub lost_reasons: BTreeMap<String, u64>,
    /// The bot has since been withdrawn, and has no page. It stays out of JSON, where a finished
    /// result never changes.
    #[serde(skip)]
    pub withdrawn: bool,
    /// Whether the caller is of this bot's team, or of the staff.
    #[serde(default)]
    #[schema(required)]
    pub logs_readable: bool,
    /// The fields that only this game has, such as `delivered`.
    #[serde(flatten)]
    pub details: BTreeMap<String, Value>,
}

/// The games of one table of bots on one seed.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Match {
    pub id: i64,
    pub contest: String,
    pub kind: MatchKind,
    pub status: MatchStatus,
    pub tournament_id: Option<i64>,
    pub round: Option<i32>,
    /// In finishing order once the match is finished.
    pub bots: Vec<String>,
    /// In the order of `bots`; empty until the match is finished.
    pub results: Vec<Standing>,
    pub games_total: u32,
    /// Empty until the match is finished.
    pub games: Vec<Game>,
    /// Those of its bots that have been disqualified. Its results stand as they were played.
    pub disqualified: Vec<String>,
    /// It failed and staff gave it up. It has no games, and its bots are level.
    pub void: bool,
    /// Why it waits, or is played slowly.
    pub waiting: Option<Wait>,
    /// Whether the caller may cancel it.
    pub cancellable: bool,
}

/// A bot's place in a match or a tournament.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Standing {
    /// Bots that are level share a rank.
    pub rank: u32,
    pub bot: String,
    pub owner: String,
    pub version: i32,
    /// The mean, over its games, of the share of opponents that it outranked; a tie counts half.
    pub points: f64,
    pub mean_score: f64,
    pub games: u64,
    /// The bot has since been withdrawn, and has no page. It stays out of JSON, where a finished
    /// result never changes.
    #[serde(skip)]
    pub withdrawn: bool,
    /// The bot has been disqualified.
    pub disqualified: bool,
    /// Only in a tournament's own standings, as on the leaderboard.
    #[serde(flatten)]
    pub lineup: Option<TeamLineup>,
}

/// Who is behind a bot in a tournament's standings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct TeamLineup {
    /// `null` if it has no team.
    pub team: Option<String>,
    /// The logins of the team, or of the owner alone. Those that the caller may not know are left out.
    pub members: Vec<String>,
}

/// A request for an unranked match.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewChallenge {
    /// The names of the bots, at most one for each seat. Their active versions play.
    pub bots: Vec<String>,
    /// Left out, the server picks one.
    pub seed: Option<u64>,
}

/// Whose games to list.
#[derive(Debug, Clone, Copy)]
pub enum GamesOf<'a> {
    /// Newest match first.
    Contest(&'a str),
    /// Newest match first.
    Bot { contest: &'a str, name: &'a str },
    /// In the order of play.
    Tournament(i64),
}
