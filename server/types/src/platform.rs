use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

/// A learning platform, as its own pages describe it after this server was added there.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPlatform {
    /// Default: its host.
    pub name: Option<String>,
    /// Moodle calls it the platform ID.
    pub issuer: String,
    pub client_id: String,
    /// A launch from any other deployment is refused.
    pub deployments: Vec<String>,
    /// Where it authenticates a launch.
    pub auth_url: String,
    /// Where it gives access tokens.
    pub token_url: String,
    /// Where its public keys are.
    pub keys_url: String,
    /// The audience of a request for a token, if it is not `token_url`. Brightspace has one.
    pub audience: Option<String>,
}

/// A learning platform that may launch this server's contests through LTI 1.3.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Platform {
    pub id: i64,
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    pub deployments: Vec<String>,
    pub auth_url: String,
    pub token_url: String,
    pub keys_url: String,
    pub audience: Option<String>,
}

/// A link with which one platform can register itself. It is shown this once.
#[derive(Clone, Serialize, ToSchema)]
pub struct PlatformInvitation {
    /// Put this server's own address before it.
    pub path: String,
    pub expires_at: DateTime<Utc>,
}

/// What a teacher gives at a platform to add a contest to a course. It is good once.
#[derive(Clone, Serialize, ToSchema)]
pub struct CourseKey {
    pub key: String,
}

/// A course of a learning platform that has a contest, and how far its roster and marks have come.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Course {
    pub id: i64,
    pub platform: String,
    pub title: String,
    /// The students who are in it now.
    pub students: i64,
    /// Those of them who have no account here yet, and so get no mark.
    pub without_account: i64,
    /// Whether the platform gives its roster. If not, each student is enrolled at their first click.
    pub gives_roster: bool,
    pub roster_read_at: Option<DateTime<Utc>>,
    /// Whether the platform takes marks for this contest.
    pub takes_marks: bool,
    /// The released marks that its gradebook has.
    pub marks_sent: i64,
    /// Those that it lacks, or has an older value of.
    pub marks_waiting: i64,
    /// Why the last exchange failed.
    #[schema(value_type = Option<String>)]
    pub error: Option<Cause>,
    /// When it is tried again after that.
    pub next_try_at: Option<DateTime<Utc>>,
    /// The marks that the platform refused one by one. They are tried again too.
    pub refused: Vec<RefusedMark>,
}

/// One student's mark that a platform did not take.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RefusedMark {
    pub login: String,
    #[schema(value_type = String)]
    pub error: Cause,
}
