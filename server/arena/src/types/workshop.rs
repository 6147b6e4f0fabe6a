use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

use super::{Game, NamedFile};

/// An error at a place in a bot's source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Diagnostic {
    /// The path from the bot's folder.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1. It is also 1 where the language gives none.
    pub column: u32,
    /// The compiler's or interpreter's own words.
    pub message: String,
}

/// What is known of a refused file, besides the cause.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Findings {
    /// The first 20 errors in the source.
    pub diagnostics: Vec<Diagnostic>,
    /// What the compiler or the bot's start-up printed: escape it before showing it.
    pub output: String,
}

/// One text file of a bot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    /// From the bot's folder, with `/` between its parts.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    /// The file at this path.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }
}

/// A bot's source, as the editor opens it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct SourceFiles {
    pub language: String,
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
}

/// Work in progress in one language. Team mates share it, and no one else can read it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Draft {
    pub language: String,
    /// It grows with each save.
    pub revision: i64,
    /// The bot starts in the first.
    pub files: Vec<SourceFile>,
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
}

/// Why a draft was kept in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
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
    pub saved_by: String,
    pub saved_at: DateTime<Utc>,
}

/// Files to add to a draft's history.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKeptDraft {
    pub reason: DraftReason,
    pub files: Vec<SourceFile>,
}

/// A request to play a draft once.
#[derive(Debug, Clone)]
pub struct NewRun {
    /// Source or a module, as in a hand-in.
    pub file: NamedFile,
    /// The names of active bots. With none, the house bots play.
    pub opponents: Vec<String>,
    /// With none, the server picks one.
    pub seed: Option<u64>,
    /// Whether to count the draft's fuel by function, which plays the game a second time.
    pub profile: bool,
}

/// One unranked game of a draft.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Run {
    pub id: i64,
    pub status: RunStatus,
    /// Why it was refused.
    #[serde(serialize_with = "super::in_english")]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RunStatus {
    Queued,
    Running,
    Finished,
    Refused,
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
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema, sqlx::FromRow)]
pub struct MissingCompiler {
    pub worker: String,
    pub language: String,
    /// What to install on that worker.
    pub advice: String,
}
