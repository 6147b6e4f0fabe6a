use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A request for a milestone.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMilestone {
    /// Its column in `marks.csv`.
    pub name: String,
    /// House bots or staff's own, at most one for each other seat. They are frozen as they are.
    pub opponents: Vec<String>,
    /// How many seeds an entry plays for practice, and how many others for its mark: 1 to 200.
    pub seeds: u32,
    /// What passing earns.
    pub marks: f64,
    /// An entry passes with mean points above this. Default: 0.5, unless `min_score` is given.
    pub pass: Option<f64>,
    /// An entry passes with a mean score of at least this.
    pub min_score: Option<f64>,
}

/// The same opponents on the same seeds for every entry.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Milestone {
    pub id: i64,
    pub name: String,
    pub opponents: Vec<String>,
    pub seeds: i32,
    pub marks: f64,
    pub pass: Option<f64>,
    pub min_score: Option<f64>,
}

/// How one version did at one milestone.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct MilestoneResult {
    pub milestone: String,
    /// `null`, like `marks`, until every seed is played.
    pub passed: Option<bool>,
    pub marks: Option<f64>,
    /// The mean share of opponents that it outranked, a tie counting half; `null` before any game.
    pub points: Option<f64>,
    pub mean_score: Option<f64>,
    pub seeds_played: u32,
    /// Those with the fewest points first.
    pub games: Vec<MilestoneGame>,
}

/// One of the games behind a result. Its replay is at `/games/{id}/replay`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct MilestoneGame {
    pub id: i64,
    pub points: f64,
    pub score: f64,
    /// The entry lost most of its turns, so the game gives no points and no score above 0.
    pub forfeited: bool,
}

/// How far a bot has come.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Progress {
    pub bot: String,
    /// The version that counts.
    pub version: i32,
    /// It then passes nothing, whatever its games came to.
    pub disqualified: bool,
    /// On the practice seeds, for each milestone.
    pub practice: Vec<MilestoneResult>,
    /// On the secret seeds: `null` until marking has begun, and for its team until that team's
    /// deadline.
    pub marked: Option<Vec<MilestoneResult>>,
}

/// How far marking has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkingStatus {
    NotStarted,
    Running,
    Finished,
    /// All that could be played has been, but a match or a hand-in's check failed. Asking for marking again retries the matches.
    Failed,
}

/// The state of a contest's marking.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Marking {
    pub status: MarkingStatus,
    pub matches_done: i64,
    pub matches_failed: i64,
    pub matches_total: i64,
    /// Unless `null`, it is not finished: so many hand-ins are still being checked.
    pub waiting_for_hand_ins: Option<i64>,
}

/// Where a student stands in the marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkStatus {
    Marked,
    /// The marks are blank: marking has not begun, or waits for games or for a hand-in.
    Pending,
    NoEntry,
    Disqualified,
}

impl MarkStatus {
    /// The name that JSON and `marks.csv` have for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Marked => "marked",
            Self::Pending => "pending",
            Self::NoEntry => "no_entry",
            Self::Disqualified => "disqualified",
        }
    }
}

/// One student's row in the marks.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Mark {
    pub login: String,
    pub real_name: Option<String>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    pub team: Option<String>,
    /// Of a team's several bots, the one with the best total.
    pub bot: Option<String>,
    pub version: Option<i32>,
    pub status: MarkStatus,
    /// One for each milestone, in their order; `null` while pending.
    pub marks: Vec<Option<f64>>,
    pub total: Option<f64>,
    /// Whether that version's source is known to be what played; `null` without a bot.
    pub source_built: Option<bool>,
    /// The bots that Copying finds it to resemble.
    pub resembles: Vec<String>,
    /// Their account has been deleted.
    pub deleted: bool,
}
