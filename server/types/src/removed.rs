use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A bot that is off the leaderboard: withdrawn, disqualified or both.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct RemovedBot {
    /// A withdrawn bot gives up its name, so it goes by this.
    pub id: i64,
    pub name: String,
    pub owner: String,
    pub withdrawn: bool,
    pub disqualified: bool,
    pub disqualified_for: Option<String>,
    /// The version that was active.
    pub version: i32,
    /// Oldest first.
    #[cfg_attr(feature = "sqlx", sqlx(json))]
    pub versions: Vec<RemovedVersion>,
}

/// One upload of a removed bot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RemovedVersion {
    pub version: i32,
    /// Its module is at `/contests/{slug}/modules/{sha256}`.
    pub sha256: String,
    pub uploaded_at: DateTime<Utc>,
    pub has_source: bool,
}

/// A request to bring back a withdrawn bot.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reinstatement {
    /// Another name for it, if a bot has since taken its own.
    pub name: Option<String>,
}
