use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

use crate::{DataFile, Diagnostic, Game, LeftOut, SourceFile, Upload, Wait};

/// What the check of a bot found, besides its verdict.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Findings {
    /// Of a refused bot: the first 20 errors in the source.
    pub diagnostics: Vec<Diagnostic>,
    /// Of a refused bot: what the compiler or its start-up printed. Escape it before showing it.
    pub output: String,
    /// The first 20 warnings, which do not keep it from playing.
    pub warnings: Vec<Diagnostic>,
    /// What came with it and is no part of it. Past 50 lines, a last one counts the rest.
    pub left_out: Vec<LeftOut>,
}

/// Work in progress in one language. Team mates share it, and no one else can read it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Draft {
    pub language: String,
    /// It grows with each save.
    pub revision: i64,
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
    pub data: Vec<DataFile>,
    pub saved_by: String,
    pub saved_at: DateTime<Utc>,
}

/// A draft to save.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DraftChanges {
    /// The revision that these files build on, or 0 for none.
    pub revision: i64,
    pub files: Vec<SourceFile>,
    /// Left out, the draft keeps the data files that it has.
    #[schema(nullable = false)]
    pub data: Option<Vec<DataFile>>,
}

/// Why a draft was kept in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum DraftReason {
    Run,
    Submit,
    /// Someone joined the team.
    Merge,
    /// Earlier files were about to replace it.
    Restore,
    /// One of its files was about to be removed.
    Removal,
    /// Someone else saved at the same time, and theirs was kept open.
    Conflict,
    /// Some minutes had passed.
    Periodic,
}

/// An earlier state of a draft.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct KeptDraft {
    pub id: i64,
    pub language: String,
    pub reason: DraftReason,
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
    pub data: Vec<DataFile>,
    pub saved_by: String,
    pub saved_at: DateTime<Utc>,
}

/// Files to add to a draft's history.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKeptDraft {
    pub reason: DraftReason,
    pub files: Vec<SourceFile>,
    #[serde(default)]
    pub data: Vec<DataFile>,
}

/// A request to play a draft once.
#[derive(Debug, Clone)]
pub struct NewRun {
    pub bot: Upload,
    /// The names of active bots. With none, the house bots play.
    pub opponents: Vec<String>,
    /// With none, the server picks one.
    pub seed: Option<u64>,
    /// Whether to count the draft's fuel by function, which plays the game a second time.
    pub profile: bool,
    /// Whether it ends its owner's unfinished runs in the contest.
    pub replace: bool,
}

/// One unranked game of a draft.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Run {
    pub id: i64,
    pub status: RunStatus,
    /// Why it waits, or is played slowly.
    pub waiting: Option<Wait>,
    /// While it runs: about how many turns have been played.
    pub turns_played: u32,
    /// Why it was refused.
    #[schema(value_type = Option<String>)]
    pub refusal: Option<Cause>,
    #[serde(flatten)]
    pub findings: Findings,
    /// `null` until it is finished. The draft has the first seat, under its main file's name. The
    /// game is in no match and no list: its `id` and `match_id` are 0.
    pub game: Option<Game>,
    /// The draft's lost turns, one entry for each different error.
    pub losses: Vec<LostTurns>,
    /// Unless `null`, the draft lost so many turns from the first on and was stopped early. The rest
    /// count as lost in the same way.
    pub stopped_after: Option<u32>,
    /// `null` unless it was asked for.
    pub profile: Option<FuelProfile>,
}

/// The fuel that a draft was billed in a run, leaving out a tie-break.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FuelProfile {
    pub fuel: u64,
    /// The turns that it was asked to play.
    pub turns: u64,
    /// False for a module that does not name its functions.
    pub has_names: bool,
    /// The 100 that used most by themselves.
    pub functions: Vec<FunctionFuel>,
}

/// One function's part of a profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FunctionFuel {
    pub name: String,
    /// What it used by itself.
    #[serde(rename = "self")]
    pub own: u64,
    /// That, and what the functions that it called used.
    pub total: u64,
}

impl From<stallmanite_referee::Profile> for FuelProfile {
    fn from(profile: stallmanite_referee::Profile) -> Self {
        let functions = profile.functions.into_iter().take(100);
        let functions =
            functions.map(|it| FunctionFuel { name: it.name, own: it.own, total: it.total });
        let stallmanite_referee::Profile { fuel, turns, has_names, .. } = profile;
        Self { fuel, turns, has_names, functions: functions.collect() }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum RunStatus {
    Queued,
    Running,
    Finished,
    Refused,
    /// It was stopped, or a later run replaced it.
    Cancelled,
}

/// The turns that a draft lost to one error, told by the first of them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LostTurns {
    pub reason: String,
    pub turns: u64,
    pub first_turn: u32,
    /// The seat that lost it.
    #[serde(default)]
    pub seat: String,
    /// The error, with its traceback.
    pub message: String,
    /// The innermost of the draft's own lines, where the language names it.
    pub place: Option<Diagnostic>,
}

/// A language that a live worker cannot build.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct MissingCompiler {
    pub worker: String,
    pub language: String,
    /// What to install on that worker.
    pub advice: String,
}
