use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;
use utoipa::ToSchema;

use crate::{Findings, NamedFile, Upload};

/// A new version of a bot, or its first, as it arrives.
#[derive(Debug, Clone)]
pub struct NewHandIn {
    /// The bot's name. With none, it is [named after its file](bot_name_for).
    pub name: Option<String>,
    pub bot: Upload,
    /// Beside a ready module: kept for the organiser, never run.
    pub source: Vec<NamedFile>,
    /// For staff: the login of the student whose hand-in it is. It counts even after their deadline.
    pub owner: Option<String>,
}

impl NewHandIn {
    /// The files for the bot of this name.
    pub fn new(name: String, file: NamedFile, source: Option<NamedFile>) -> Self {
        let (bot, source) = (Upload::Files(vec![file]), Vec::from_iter(source));
        Self { name: Some(name), bot, source, owner: None }
    }
}

/// An upload, from the moment that it is stored.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct HandIn {
    pub id: i64,
    pub contest: String,
    /// The bot's name.
    pub name: String,
    pub owner: String,
    /// The owner, one of their team, or staff.
    pub uploaded_by: String,
    /// The owner's team, if they have one.
    pub team: Option<String>,
    /// The logins of that team, or of the owner alone.
    pub members: Vec<String>,
    pub file_name: String,
    /// When its last byte arrived. This is the time that counts, however long the check takes.
    pub received_at: DateTime<Utc>,
    pub status: HandInStatus,
    /// `null`, like `sha256` and `language`, until it is accepted.
    pub version: Option<i32>,
    pub sha256: Option<String>,
    /// `python`, `javascript`, `cpp`, `c`, `rust`, or `wasm` for a ready module.
    pub language: Option<String>,
    /// Why it was refused.
    #[schema(value_type = Option<String>)]
    pub refusal: Option<Cause>,
    #[serde(flatten)]
    pub findings: Findings,
    /// For admins: why its check failed.
    pub error: Option<String>,
    /// Whether its file can be downloaded: until it is accepted, or its owner's next is refused.
    pub has_file: bool,
}

/// How far a hand-in has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum HandInStatus {
    /// It is stored, and waits for a worker or is with one.
    Checking,
    Accepted,
    Refused,
    /// The server failed three times to check it. It keeps its time, and an admin can retry it.
    Failed,
}
