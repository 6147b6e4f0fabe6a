//! Answers with the fields that were added after 0.1.0, whose own types cannot grow.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::ser::Error;
use serde::{Serialize, Serializer};
use stallmanite_cause::Cause;
use stallmanite_referee::{Description, Registry};
use utoipa::ToSchema;

use super::{
    Authors, Bot, BotSummary, Contest, HandIn, LeaderboardRow, Match, MissingCompiler, Queue,
    Started, Tournament, TournamentSummary, Version, Visibility,
};

/// Lets a type stand for the one that it adds to.
macro_rules! extends {
    ($($details:ty => $base:ty),* $(,)?) => {$(
        impl std::ops::Deref for $details {
            type Target = $base;

            fn deref(&self) -> &$base {
                &self.base
            }
        }
    )*};
}

extends! {
    BotDetails => Bot,
    BotSummaryDetails => BotSummary,
    ContestDetails => Contest,
    LeaderboardRowDetails => LeaderboardRow,
    MatchDetails => Match,
    QueueDetails => Queue,
    StartedDetails => Started,
    TournamentDetails => Tournament,
    TournamentSummaryDetails => TournamentSummary,
}

/// A named entry with its versions.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(remote = "Self")]
#[non_exhaustive]
pub struct BotDetails {
    #[serde(flatten)]
    pub base: Bot,
    #[serde(flatten)]
    pub authors: Authors,
    /// Who sent each version, blank where the contest hides it. In JSON each version has its own.
    #[serde(skip)]
    pub uploaded_by: Vec<String>,
    /// The version that tournaments and exports take: the active one, or after the deadline the
    /// one that was active then.
    pub counted_version: i32,
    /// Its rank as pages show it, where a bot with no rating takes none.
    pub rated_rank: Option<i32>,
    /// Staff chose `counted_version` after the deadline.
    pub counted_by_ruling: bool,
    /// Its active version lost nearly all its trial's turns, and plays no ladder games. It still
    /// plays in tournaments.
    pub benched: bool,
    /// One for each version. In JSON each version has its own `benched`, and its trial `stopped_after`.
    #[serde(skip)]
    pub trials: Vec<TrialFindings>,
}

/// What a version's trial led to.
#[derive(Debug, Clone, Copy, Default, PartialEq, ToSchema)]
#[non_exhaustive]
pub struct TrialFindings {
    /// It lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
    /// Unless `null`, it lost so many turns from the first on and was stopped early. The rest count
    /// as lost in the same way.
    pub stopped_after: Option<u32>,
}

impl BotDetails {
    /// What the trial of one of its versions led to.
    pub fn findings(&self, version: &Version) -> TrialFindings {
        let at = self.versions.iter().position(|each| each.version == version.version);
        at.and_then(|at| self.trials.get(at)).copied().unwrap_or_default()
    }
}

impl Serialize for BotDetails {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bot =
            Self::serialize(self, serde_json::value::Serializer).map_err(S::Error::custom)?;
        let versions = bot["versions"].as_array_mut().into_iter().flatten();
        for ((version, login), trial) in versions.zip(&self.uploaded_by).zip(&self.trials) {
            version["uploaded_by"] = login.as_str().into();
            version["benched"] = trial.benched.into();
            if let Some(fields) = version["trial"].as_object_mut() {
                fields.insert("stopped_after".into(), trial.stopped_after.into());
            }
        }
        bot.serialize(serializer)
    }
}

/// A bot in a list.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct BotSummaryDetails {
    #[serde(flatten)]
    pub base: BotSummary,
    #[serde(flatten)]
    pub authors: Authors,
    /// Its active version lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
}

/// An active bot's place on the leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct LeaderboardRowDetails {
    #[serde(flatten)]
    pub base: LeaderboardRow,
    #[serde(flatten)]
    pub authors: Authors,
    /// `python`, `javascript`, `cpp`, `c`, `rust`, or `wasm` for a ready module.
    pub language: String,
    /// It lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
}

/// One game with its settings, entrants, deadline and leaderboard, and the caller's place in it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ContestDetails {
    #[serde(flatten)]
    pub base: Contest,
    /// The version of an organiser's own game that it plays; `null` for a built-in game.
    pub package: Option<super::GamePackage>,
    pub visibility: Visibility,
    pub show_owners: bool,
    pub team_size: i32,
    /// The only languages that it takes, or `null` for all.
    pub languages: Option<Vec<String>>,
    /// Whether it refuses ready modules.
    pub source_only: bool,
    /// Since then it is read-only.
    pub archived_at: Option<DateTime<Utc>>,
    /// How many it has.
    pub milestones: i64,
    /// Whether the caller is its staff, as every admin is.
    pub staff: bool,
    /// The caller's own deadline, if their team has an extension.
    pub extension: Option<DateTime<Utc>>,
}

impl ContestDetails {
    /// Its game's seats, colours and settings. A package comes without its files, which
    /// [`Arena::contest_game`](crate::Arena::contest_game) has.
    pub fn game_description(&self) -> &Description {
        let built_in =
            || Registry::built_in().named(&self.game).expect("it was read from its ruleset");
        self.package.as_ref().map_or_else(built_in, |package| &package.game)
    }
}

/// The work that waits, who is there to do it, and what went wrong.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct QueueDetails {
    #[serde(flatten)]
    pub base: Queue,
    /// The first 1,000 that have no verdict: the failed ones, then the others as they arrived.
    pub hand_ins: Vec<HandIn>,
    /// The languages that a worker has found it cannot build.
    pub missing_compilers: Vec<MissingCompiler>,
}

/// The answer to a request for a tournament.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct StartedDetails {
    #[serde(flatten)]
    pub base: Started,
    /// Unless `null`, the tournament waits for so many hand-ins to be checked, and `games_total`
    /// supposes that they all pass.
    pub waiting_for_hand_ins: Option<i64>,
}

/// A tournament without its results.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct TournamentSummaryDetails {
    #[serde(flatten)]
    pub base: TournamentSummary,
    /// The SHA-256 of the package that it plays; `null` for a built-in game.
    pub package: Option<String>,
    /// Unless `null`, its entrants are not fixed yet: so many hand-ins are still being checked.
    pub waiting_for_hand_ins: Option<i64>,
    /// Why it could not start once they had been.
    #[serde(serialize_with = "super::in_english")]
    #[schema(value_type = Option<String>)]
    pub cancelled_for: Option<Cause>,
}

/// A tournament with the results that the caller may see.
#[derive(Debug, Clone, PartialEq, ToSchema)]
#[non_exhaustive]
pub struct TournamentDetails {
    #[serde(flatten)]
    pub base: Tournament,
    /// The SHA-256 of the package that it plays; `null` for a built-in game.
    pub package: Option<String>,
    /// Each entrant's, by its name. In JSON each line of the standings has its own.
    #[serde(skip)]
    pub authors: HashMap<String, Authors>,
    /// The entrants that have been disqualified. Their matches stand as they were played, but in
    /// the standings they come last and the others move up.
    pub disqualified: Vec<String>,
    /// Unless `null`, its entrants are not fixed yet: so many hand-ins are still being checked.
    pub waiting_for_hand_ins: Option<i64>,
    /// Why it could not start once they had been.
    #[schema(value_type = Option<String>)]
    pub cancelled_for: Option<Cause>,
}

/// The games of one table of bots on one seed.
#[derive(Debug, Clone, PartialEq, ToSchema)]
#[non_exhaustive]
pub struct MatchDetails {
    #[serde(flatten)]
    pub base: Match,
    /// Those of its bots that have been disqualified. Its results stand as they were played.
    pub disqualified: Vec<String>,
}
