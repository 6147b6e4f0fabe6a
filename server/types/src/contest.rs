use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stallmanite_referee::{Description, Registry, Settings};
use utoipa::ToSchema;

use crate::{Authors, Visibility};

/// A request for a contest.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewContest {
    /// The contest's name in addresses: up to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schema(example = "spring")]
    pub slug: String,
    #[schema(example = "Spring cup")]
    pub name: String,
    #[schema(example = "conveyor")]
    pub game: String,
    /// Markdown for the contest's page.
    pub description: Option<String>,
    /// The game's settings and the sandbox's limits, such as `turn_ms`, `bank_ms` and `memory_mib`.
    #[schema(value_type = Option<Object>)]
    pub settings: Option<Map<String, Value>>,
    /// Whether the house bots take part. Default: true.
    pub house_bots: Option<bool>,
    /// Whether each upload plays ranked matches by itself. Default: true.
    pub ladder: Option<bool>,
    /// The games that a version plays on the ladder. Default: 120.
    pub ladder_games: Option<u32>,
    /// Uploads before this time are refused.
    pub opens_at: Option<DateTime<Utc>>,
    /// Uploads after this time are refused or late, and tournaments take the versions active at it.
    pub deadline: Option<DateTime<Utc>>,
    /// Late work is taken from the deadline until this time.
    pub late_until: Option<DateTime<Utc>>,
    /// The per cent of its marks that late work loses for each day begun. Default: 0.
    pub late_penalty: Option<f64>,
    /// With a code, only those who have joined may upload or challenge.
    pub join_code: Option<String>,
    /// Whether its tournaments are hidden unless they say otherwise. Default: false.
    pub hidden: Option<bool>,
    /// Default: 1.
    pub bots_per_user: Option<u32>,
    /// A contestant's accepted uploads in any 24 hours. Default: 100.
    pub uploads_per_day: Option<u32>,
    /// Past this much of compressed logs, the oldest are dropped. Default: 5120.
    pub log_cap_mib: Option<u32>,
    /// Default: `public`.
    pub visibility: Option<Visibility>,
    /// If false, a bot's `owner` is blank to all but its team and the staff. Default: true.
    pub show_owners: Option<bool>,
    /// The most people in a team, from 1 to 100. Default: 1.
    pub team_size: Option<u32>,
    /// The only languages to take, among `python`, `javascript`, `cpp`, `c`, `rust`, and `wasm` for
    /// ready modules. Default: `null`, which takes all.
    pub languages: Option<Vec<String>>,
    /// Whether to refuse ready modules. Default: false.
    pub source_only: Option<bool>,
    /// Which version of a package to play. Default: the newest when the contest is made.
    pub game_version: Option<u32>,
}

/// Changes to a contest. What is left out stays; `null` removes a time or the join code.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ContestChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The settings named change, and `null` gives one its default. Games played under other
    /// settings leave the ratings, and come back if the settings do.
    #[schema(value_type = Option<Object>)]
    pub settings: Option<Map<String, Value>>,
    pub house_bots: Option<bool>,
    pub ladder: Option<bool>,
    pub ladder_games: Option<u32>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub opens_at: Option<Option<DateTime<Utc>>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub deadline: Option<Option<DateTime<Utc>>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub late_until: Option<Option<DateTime<Utc>>>,
    pub late_penalty: Option<f64>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub join_code: Option<Option<String>>,
    pub hidden: Option<bool>,
    pub bots_per_user: Option<u32>,
    pub uploads_per_day: Option<u32>,
    pub log_cap_mib: Option<u32>,
    pub visibility: Option<Visibility>,
    /// If false, a bot's `owner` is blank to all but its team and the staff.
    pub show_owners: Option<bool>,
    /// The most people in a team, from 1 to 100.
    pub team_size: Option<u32>,
    /// The only languages to take, among `python`, `javascript`, `cpp`, `c`, `rust`, and `wasm` for
    /// ready modules. `null` takes all.
    #[serde(default, deserialize_with = "crate::nullable")]
    #[schema(value_type = Option<Vec<String>>)]
    pub languages: Option<Option<Vec<String>>>,
    /// Whether to refuse ready modules.
    pub source_only: Option<bool>,
    /// Which version of a package to play. Changing
    /// it renews the house bots, and keeps the games that the new version plays back unchanged. Running
    /// tournaments keep their version.
    pub game_version: Option<u32>,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
    /// Saves settings even though some bots cannot play under them. `/cost` names those bots.
    pub force: Option<bool>,
}

/// One game with its settings, entrants, deadline and leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Contest {
    pub slug: String,
    pub name: String,
    pub game: String,
    pub description: String,
    /// Every setting, defaults included.
    #[schema(value_type = Object)]
    pub settings: Map<String, Value>,
    pub house_bots: bool,
    pub ladder: bool,
    pub ladder_games: i32,
    pub opens_at: Option<DateTime<Utc>>,
    pub deadline: Option<DateTime<Utc>>,
    /// Whether the present time is between `opens_at` and the caller's own deadline, or `late_until`
    /// if that is later.
    pub open: bool,
    pub has_join_code: bool,
    /// Shown to staff alone.
    pub join_code: Option<String>,
    /// Whether the caller is signed in and needs no code, or has given it.
    pub joined: bool,
    pub hidden: bool,
    pub bots_per_user: i32,
    pub uploads_per_day: i32,
    pub log_cap_mib: i32,
    /// Anyone may download the modules uploaded before this time, except for scripts and secret
    /// opponents that are not `published`.
    pub published_at: Option<DateTime<Utc>>,
    /// The bots on the leaderboard.
    pub bots: i64,
    /// The games behind the ratings.
    pub ranked_games: i64,
    pub created_at: DateTime<Utc>,
    /// The version of an organiser's own game that it plays; `null` for a built-in game.
    pub package: Option<crate::GamePackage>,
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
    /// For staff: how many failed matches and crashes of the rules `/faults` has. 0 for the others.
    pub faults: i64,
    /// Late work is taken until then.
    pub late_until: Option<DateTime<Utc>>,
    /// The per cent of its marks that late work loses for each day begun.
    pub late_penalty: f64,
    /// Since then, students see their totals.
    pub marks_released_at: Option<DateTime<Utc>>,
}

impl Contest {
    /// How many ladder games each version plays, unless the organiser says otherwise.
    pub const LADDER_GAMES: u32 = 120;

    /// The per cent that the caller's work would lose if it came now. `None` unless it would be
    /// taken as late work.
    pub fn penalty_now(&self) -> Option<f64> {
        let late = Utc::now() - self.extension.or(self.deadline).filter(|_| self.open)?;
        let days = (late.as_seconds_f64() / 86_400.0).ceil();
        (days > 0.0).then(|| (days * self.late_penalty).min(100.0))
    }

    /// Its game's seats, colours and settings. A package comes without its files, which
    /// [`Arena::contest_game`](crate::Arena::contest_game) has.
    pub fn game_description(&self) -> &Description {
        let built_in =
            || Registry::built_in().named(&self.game).expect("it was read from its ruleset");
        self.package.as_ref().map_or_else(built_in, |package| &package.game)
    }

    /// Its game with its settings, for showing.
    pub fn game_settings(&self) -> Settings {
        let settings = Settings::new(self.game_description(), &self.settings);
        settings.expect("they were read from its ruleset")
    }
}

/// What a change of a contest's settings or version would undo.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct SettingsCost {
    /// The games that would leave the ratings.
    pub ranked_games: i64,
    /// The practice and marked games that would be played again.
    pub milestone_games: i64,
    /// Only the game's version changes, so the games that it plays back unchanged are kept.
    pub keeps_unchanged: bool,
    /// The bots that could no longer start, or would lose most of their turns. With less memory or
    /// stack, as many as possible play a trial in 20 seconds; the others are only started.
    pub refused: Vec<RefusedBot>,
    /// The bots that used more fuel in an average turn of their trial than a turn would have.
    pub short_of_fuel: Vec<String>,
}

/// A bot that cannot play under some settings.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RefusedBot {
    pub bot: String,
    /// In English.
    pub cause: String,
}

/// A request to publish a contest's modules.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Publication {
    /// The scripts and secret opponents to publish too, by name. A script's module is its source
    /// code, comments and all.
    pub bots: Option<Vec<String>>,
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// A request to join a contest.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// The contest's join code. `join_code` is another name for this field.
    #[serde(alias = "join_code")]
    pub code: Option<String>,
}

/// An active bot's place on the leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct LeaderboardRow {
    /// The bot's, which stays the same when it is renamed.
    pub id: i64,
    /// Bots that are level in rating and mean score share a rank.
    pub rank: i32,
    pub bot: String,
    pub owner: String,
    pub version: i32,
    #[serde(flatten)]
    #[cfg_attr(feature = "sqlx", sqlx(flatten))]
    pub rating: Rating,
    /// Whether the games so far leave open which is stronger, this bot or the next.
    pub close_to_next: bool,
    #[serde(flatten)]
    #[cfg_attr(feature = "sqlx", sqlx(skip))]
    pub authors: Authors,
    /// `python`, `javascript`, `cpp`, `c`, `rust`, or `wasm` for a ready module.
    pub language: String,
    /// It lost nearly all its trial's turns, and plays no ladder games.
    pub benched: bool,
}

/// A version's strength on the Elo scale, where the active bots' mean is 1500.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Rating {
    pub rating: f64,
    /// The lower end of the 95% interval.
    pub low: f64,
    /// The upper end of the 95% interval.
    pub high: f64,
    /// Ranked games under the contest's present settings.
    pub games: i64,
    pub mean_score: f64,
    /// The version is unbeaten, or no games connect it to the others.
    pub provisional: bool,
}
