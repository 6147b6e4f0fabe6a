use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

use crate::Standing;

pub use stallmanite_formats::{Format, Stage};

/// A request for a tournament.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTournament {
    /// `round_robin`, `single_elimination`, `double_elimination`, `swiss` or `groups`.
    #[schema(value_type = Format)]
    pub format: String,
    /// A title for its page.
    pub name: Option<String>,
    /// From 2 to the game's seats. Default: the game's seats, or 2 for `double_elimination`.
    pub table_size: Option<u32>,
    /// The entrants, best seed first. Default: every active bot, seeded by rating; those of the
    /// staff and the house only if there are not two contestants' bots.
    pub bots: Option<Vec<String>>,
    /// Default: 53 random bits, secret until the tournament ends.
    pub seed: Option<u64>,
    /// The seeds that each match is played on. Default: 1.
    pub repeats: Option<u32>,
    /// Plays only the first so many of the games that a table has on each seed.
    pub games_per_match: Option<u32>,
    /// `round_robin` and `groups`: plays every combination of bots.
    pub all_tables: Option<bool>,
    /// `swiss`. Default: log2 of the entrants, rounded up.
    pub rounds: Option<u32>,
    /// `groups`. Default: twice `table_size`, or half of a field that would make one group.
    pub group_size: Option<u32>,
    /// `groups`: how many of each group go on. Default: 2.
    pub advance: Option<u32>,
    /// Keeps the results from all but admins until they are revealed. Default: the contest's.
    pub hidden: Option<bool>,
    /// After the deadline, a tournament waits for the extensions that are still running. With this,
    /// it takes those teams' versions as they are now.
    pub ignore_extensions: Option<bool>,
    /// Only counts the games, and starts nothing.
    pub dry_run: Option<bool>,
}

/// The answer to a request for a tournament.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Started {
    /// Absent, like `status`, from a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<TournamentStatus>,
    /// The number of games, or its upper bound where ties can add some.
    pub games_total: i64,
    /// Unless `null`, the tournament waits for so many hand-ins to be checked, and `games_total`
    /// supposes that they all pass.
    pub waiting_for_hand_ins: Option<i64>,
    /// The teams whose extensions it waits for, or in a dry run would wait for.
    pub waiting_for_extensions: Vec<ExtendedTeam>,
}

/// A team whose extension is still running.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct ExtendedTeam {
    /// Its name, or the login of someone who works alone.
    pub team: String,
    pub deadline: DateTime<Utc>,
}

/// How far a tournament has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum TournamentStatus {
    Running,
    Finished,
    Cancelled,
    /// One of its matches failed. Staff can retry it, void it, or move to a mended game.
    Failed,
}

/// A tournament without its results.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TournamentSummary {
    pub id: i64,
    pub contest: String,
    pub name: Option<String>,
    pub format: Format,
    pub status: TournamentStatus,
    pub entrants: u32,
    pub table_size: u32,
    pub repeats: u32,
    /// An upper bound until the tournament is finished and revealed.
    pub games_total: i64,
    /// For all but admins, in revealed rounds only.
    pub games_done: i64,
    /// Whether any of it is still hidden.
    pub hidden: bool,
    /// While it is hidden: how many rounds are revealed.
    pub revealed_rounds: Option<i32>,
    /// For all but admins, `null` until the tournament has ended and is revealed.
    pub seed: Option<u64>,
    pub created_at: DateTime<Utc>,
    /// For all but admins, `null` while it is hidden.
    pub ended_at: Option<DateTime<Utc>>,
    /// The SHA-256 of the package that it plays; `null` for a built-in game.
    pub package: Option<String>,
    /// Unless `null`, its entrants are not fixed yet: so many hand-ins are still being checked.
    pub waiting_for_hand_ins: Option<i64>,
    /// Why it could not start once they had been.
    #[schema(value_type = Option<String>)]
    pub cancelled_for: Option<Cause>,
    /// Unless `null`, its entrants are not fixed yet: it waits for extensions that end at this time.
    pub extensions_until: Option<DateTime<Utc>>,
}

/// A tournament with the results that the caller may see.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Tournament {
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// The entrants, best seed first.
    pub seeding: Vec<String>,
    pub standings: Vec<Standing>,
    /// The matches that have been decided, by round and position.
    pub matches: Vec<TournamentMatch>,
    /// The first 1,000 matches that are paired but not yet decided.
    pub upcoming: Vec<TournamentMatch>,
    pub byes: Vec<Bye>,
    /// Empty unless the format is `groups`.
    pub groups: Vec<Group>,
    /// The entrants that have been disqualified. Their matches stand as they were played, but in
    /// the standings they come last and the others move up.
    pub disqualified: Vec<String>,
    /// For staff: the teams whose extensions it waits for.
    pub waiting_for_extensions: Vec<ExtendedTeam>,
}

/// How one of the groups before a knockout stands.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Group {
    /// From 1.
    pub group: u32,
    pub standings: Vec<Standing>,
    /// Empty until the group is finished.
    pub advanced: Vec<String>,
    pub decided_by_lot: bool,
}

/// One table of a tournament, on all its seeds.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TournamentMatch {
    /// From 1.
    pub round: u32,
    pub stage: Stage,
    /// In the group stage: which group, from 1.
    pub group: Option<u32>,
    /// Its place in its round, from 0 at the top of the bracket. Numbers may be skipped.
    pub position: u32,
    /// In finishing order once it is decided.
    pub bots: Vec<String>,
    pub advanced: Vec<String>,
    /// In the order of `bots`; empty until it is decided.
    pub results: Vec<Standing>,
    /// The fresh seeds that it went on to because it was level.
    pub tie_breaks: u32,
    /// The bots were still level after the fresh seeds, and a seeded lot chose who advanced.
    pub decided_by_lot: bool,
    /// One for each seed played, fresh ones included. Each has its games under `/matches/{id}`.
    pub match_ids: Vec<i64>,
}

/// Bots that went on from a round without playing.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Bye {
    pub round: u32,
    pub stage: Stage,
    pub position: u32,
    pub bots: Vec<String>,
}

/// A request to move a tournament to another version of its package.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Mend {
    /// Default: the newest.
    pub game_version: Option<u32>,
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// How much of a hidden tournament to reveal.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reveal {
    /// Reveals the rounds up to this one. Left out, the whole tournament.
    pub round: Option<u32>,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}
