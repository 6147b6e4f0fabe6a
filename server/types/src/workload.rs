use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::MatchKind;

/// What a contest has for the workers to do, and who has used them.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Workload {
    /// The threads of all the workers that are alive.
    pub threads: i64,
    /// All that is unfinished or paused.
    pub work: Vec<Work>,
    /// The 100 who have lately used most.
    pub users: Vec<CpuUser>,
}

/// A tournament, marking, the ladder, practice, or one person's work of one kind.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Work {
    pub kind: MatchKind,
    pub tournament_id: Option<i64>,
    /// Of runs, trials and challenges: who asked for them.
    pub login: Option<String>,
    /// Its matches or runs in the queue, those that are being played included.
    pub unfinished: i64,
    /// About how many games it has still to play, queued or not.
    pub games_left: i64,
    pub paused: bool,
    /// About when it will be done. It is `null` while it is paused, has no worker, or has not yet
    /// finished a game to judge by.
    pub seconds_left: Option<f64>,
}

/// CPU seconds that were spent on one person's requests, or on one team's bots.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct CpuUser {
    /// A login, or the logins of a team.
    pub name: String,
    /// Whether this is for runs, hand-ins and challenges. If not, it is for the ladder and practice.
    pub asked: bool,
    /// In about the last five minutes.
    pub recent_seconds: f64,
    pub total_seconds: f64,
}

/// Names some of a contest's work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkChoice {
    pub kind: MatchKind,
    /// A tournament needs it.
    pub tournament_id: Option<i64>,
    /// For runs, trials or challenges: only this person's. Left out, everyone's.
    pub login: Option<String>,
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// Why a match or a run waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// Staff have paused it.
    Paused,
    /// No worker is alive.
    NoWorker,
    /// Work of the same kind that the same person asked for earlier comes first.
    OwnWork,
    /// The one who asked for it has lately used much CPU time, so others go first.
    OverShare,
    /// It is played when no one is waiting for the workers.
    Background,
    /// The workers are busy with others' work.
    Busy,
}

impl Wait {
    /// The name that JSON has for it.
    pub fn name(self) -> &'static str {
        ["paused", "no_worker", "own_work", "over_share", "background", "busy"][self as usize]
    }
}
