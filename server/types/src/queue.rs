use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{HandIn, MatchKind, MissingCompiler};

/// The work that waits, who is there to do it, and what went wrong.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Queue {
    /// One for each kind of match that has any in the queue.
    pub depths: Vec<QueueDepth>,
    pub workers: Vec<Worker>,
    /// The first 100 matches that were started three times without a result.
    pub failures: Vec<Failure>,
    /// The latest 100 games in which a bot was `too_slow` twice running.
    pub flagged_games: Vec<i64>,
    /// The first 1,000 that have no verdict: the failed ones, then the others as they arrived.
    pub hand_ins: Vec<HandIn>,
    /// The languages that a worker has found it cannot build.
    pub missing_compilers: Vec<MissingCompiler>,
}

/// The unfinished matches of one kind.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct QueueDepth {
    pub kind: MatchKind,
    pub queued: i64,
    pub running: i64,
    pub failed: i64,
    /// How long the oldest queued match has waited.
    pub wait_seconds: f64,
}

/// A process that plays games.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Worker {
    /// Its host and process id.
    pub name: String,
    pub threads: i32,
    /// The games that it has played since it started.
    pub games: i64,
    pub started_at: DateTime<Utc>,
    pub seen_at: DateTime<Utc>,
}

/// A match that was given up.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Failure {
    pub match_id: i64,
    pub contest: String,
    pub kind: MatchKind,
    pub tournament_id: Option<i64>,
    pub bots: Vec<String>,
    pub starts: i32,
    pub error: String,
}

/// What has gone wrong in a contest's matches.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Faults {
    /// The first 100 matches that have no result, and will get none as things are.
    pub failures: Vec<Failure>,
    /// The latest 100, under the contest's present version of its game.
    pub crashes: Vec<RulesCrash>,
}

/// A version whose actions crash a package's rules. It loses those turns, and the games go on.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct RulesCrash {
    pub bot: String,
    pub version: i32,
    /// The first game in which it happened.
    pub game_id: i64,
    /// In how many it has.
    pub games: i64,
    /// The first one's turn, action and traceback.
    pub report: String,
}

/// A hint that something is worth reading again. It never carries a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Change {
    /// A contest's settings, or its list of tournaments.
    Contest { contest: String },
    /// A contest's ratings or active bots.
    Leaderboard { contest: String },
    /// A tournament's progress or status, or how much of it is revealed.
    Tournament { contest: String, id: i64 },
    /// A trial or a challenge ended.
    Match { contest: String, id: i64 },
    /// The queue or its workers. Only admins hear of it.
    Queue,
    /// Some changes were missed: anything may have changed.
    Missed,
    /// A hand-in has arrived, or has its verdict.
    HandIn { contest: String, id: i64 },
}

impl Change {
    /// The slug of the contest that it is about, if any.
    pub fn contest(&self) -> Option<&str> {
        match self {
            Self::Contest { contest }
            | Self::Leaderboard { contest }
            | Self::Tournament { contest, .. }
            | Self::Match { contest, .. }
            | Self::HandIn { contest, .. } => Some(contest),
            Self::Queue | Self::Missed => None,
        }
    }
}
