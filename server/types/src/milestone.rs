use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A request for a milestone.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMilestone {
    /// Its column in `marks.csv`.
    pub name: String,
    /// House bots or staff's own, at most one for each other seat. They are frozen as they are.
    /// Marks by rank take none.
    #[serde(default)]
    pub opponents: Vec<String>,
    /// How many seeds an entry plays for practice, and how many others for its mark: 1 to 200.
    /// Marks by rank take none.
    #[serde(default)]
    pub seeds: u32,
    /// The most that it earns.
    pub marks: f64,
    /// An entry passes with mean points above this. Default: 0.5, unless `min_score` or `scale` is
    /// given.
    pub pass: Option<f64>,
    /// An entry passes with a mean score of at least this.
    pub min_score: Option<f64>,
    /// `[low, high]`: marks in proportion between these mean points, in place of a pass.
    pub scale: Option<Vec<f64>>,
    /// Gives marks by rank in a tournament, and plays no games of its own. Default: true if
    /// `tournament` or `places` is given.
    pub by_rank: Option<bool>,
    /// That tournament's id. It can be given later.
    pub tournament: Option<i64>,
    /// The marks of each place, from the first. The last is also for all later places. Default: in
    /// proportion to the entries that are outranked.
    pub places: Option<Vec<f64>>,
}

/// Changes to a milestone. What is left out stays, and `null` removes a value. A new way of giving
/// marks replaces the old one, as `scale` does `pass`.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MilestoneChanges {
    pub name: Option<String>,
    /// If they differ, or one has a new version, all its games are played again.
    pub opponents: Option<Vec<String>>,
    /// Only the seeds that this adds are played.
    pub seeds: Option<u32>,
    pub marks: Option<f64>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub pass: Option<Option<f64>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub min_score: Option<Option<f64>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    #[schema(value_type = Option<Vec<f64>>)]
    pub scale: Option<Option<Vec<f64>>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    pub tournament: Option<Option<i64>>,
    #[serde(default, deserialize_with = "crate::nullable")]
    #[schema(value_type = Option<Vec<f64>>)]
    pub places: Option<Option<Vec<f64>>>,
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// The same opponents on the same seeds for every entry, or else its rank in a tournament.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Milestone {
    pub id: i64,
    pub name: String,
    pub opponents: Vec<String>,
    pub seeds: i32,
    pub marks: f64,
    pub pass: Option<f64>,
    pub min_score: Option<f64>,
    pub scale: Option<Vec<f64>>,
    pub by_rank: bool,
    pub tournament: Option<i64>,
    pub places: Option<Vec<f64>>,
}

/// How one version did at one milestone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct MilestoneResult {
    pub milestone: String,
    /// `null`, like `marks`, until every seed is played. On a scale, an entry passes if it earns
    /// anything.
    pub passed: Option<bool>,
    pub marks: Option<f64>,
    /// The mean share of opponents that it outranked, a tie counting half; `null` before any game.
    pub points: Option<f64>,
    pub mean_score: Option<f64>,
    pub seeds_played: u32,
    /// Those with the fewest points first.
    pub games: Vec<MilestoneGame>,
    /// Where marks go by rank: its place among the contestants' entries, if it took part.
    pub rank: Option<u32>,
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
    /// On the secret seeds: `null` until marking has begun, and for its team until that team
    /// can hand in no more.
    pub marked: Option<Vec<MilestoneResult>>,
    /// For late work, the per cent that it loses of these marks. Otherwise `null`.
    pub late_penalty: Option<f64>,
}
