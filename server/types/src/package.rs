use chrono::{DateTime, Utc};
use serde::Serialize;
use stallmanite_cause::Cause;
use stallmanite_referee::Description;
use utoipa::ToSchema;

use crate::Findings;

/// One version of an organiser's own game.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct GamePackage {
    #[schema(example = "connect-four")]
    pub name: String,
    /// From 1, in the order of upload.
    pub version: i32,
    /// Of the zip that is downloaded, which depends only on the game's files.
    pub sha256: String,
    pub title: String,
    pub uploaded_at: DateTime<Utc>,
    /// The slugs of the contests that the caller may see, and that play this version now.
    pub contests: Vec<String>,
    /// Only in the answer to its first upload: what its check found that may spoil a contest, such as
    /// lost turns that help. In English.
    #[schema(value_type = Vec<String>)]
    pub warnings: Vec<Cause>,
    /// Its seats, colours, texts and settings. It has no files, so it cannot be played.
    #[serde(skip)]
    pub game: Description,
}

/// Why an upload is no game.
#[derive(Debug, Clone, PartialEq)]
pub struct PackageRefusal {
    /// Each fault's file, line and message.
    pub cause: Cause,
    /// The same in parts, with their tracebacks, seeds and actions as the output.
    pub findings: Findings,
    /// That output, for a page to translate.
    pub report: Cause,
}
