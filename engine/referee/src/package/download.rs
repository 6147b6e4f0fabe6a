//! What contestants may download: a package without its secret house bots.
//!
//! A package's SHA-256 covers those bots, so it cannot be worked out from a download. The download
//! states it instead, and a replay records the SHA-256 of the public files beside it. A download
//! whose files were changed then fits no replay, whatever it states.

use serde::Deserialize;
use serde_json::json;
use stallmanite_cause::cause;

use crate::error::quoted;
use crate::{Diagnostic, Digest};

pub const FILE: &str = "secret-bots.toml";

/// What a download says of the package that it was made from.
#[derive(Deserialize)]
pub struct Origin {
    /// The whole package's SHA-256.
    pub package: Digest,
    /// That of the download's other files.
    pub public: Digest,
    /// The house bots that were left out.
    pub bots: Vec<String>,
}

impl Origin {
    pub fn parse(text: &str) -> Result<Origin, Diagnostic> {
        toml::from_str(text).map_err(|error| {
            let problem = quoted(error.message(), 100);
            Diagnostic::new(
                FILE,
                0,
                cause!(
                    "download-damaged",
                    "it is damaged ({problem}): download the game again",
                    problem
                ),
            )
        })
    }

    pub fn to_text(&self) -> String {
        let Origin { package, public, bots } = self;
        format!(
            "# These house bots play only on the server, and are left out of this download.\n\
             bots = {}\npackage = \"{package}\"\npublic = \"{public}\"\n",
            json!(bots)
        )
    }
}

/// The name of the house bot that a file of a package belongs to.
pub fn house_bot_of(path: &str) -> Option<&str> {
    let inside = path.strip_prefix("bots/")?;
    let (name, _) = inside.split_once('/').or(inside.rsplit_once('.')).unwrap_or((inside, ""));
    Some(name)
}
