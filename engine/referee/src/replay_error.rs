use stallmanite_cause::{Cause, cause};

use crate::Digest;
use crate::error::quoted;

/// The most bytes that a replay may unpack to.
pub(crate) const MOST_UNPACKED: usize = 8 << 20;

/// Why bytes cannot be read as a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.cause())]
pub enum ReplayError {
    /// They are something else.
    NotAReplay,
    /// They need a later release.
    Newer(String),
    /// They stop early.
    CutOff,
    /// They unpack past [`Replay::MAX_UNPACKED`](crate::Replay::MAX_UNPACKED).
    TooLarge,
    /// They contradict the format or themselves.
    Damaged(String),
    /// They are a game of a package that is not in the registry.
    NeedsPackage {
        /// The package's name.
        name: String,
        /// Its SHA-256.
        sha256: Digest,
    },
}

impl ReplayError {
    /// Its message, in parts that a page can translate.
    pub fn cause(&self) -> Cause {
        match self {
            Self::NotAReplay => cause!(
                "replay-not-one",
                "this is not a Stallmanite replay; `stallmanite play --replay FILE` writes one"
            ),
            Self::Newer(release) => cause!(
                "replay-newer",
                "this replay is from a newer Stallmanite ({release}); upgrade to open it",
                release = release.as_str()
            ),
            Self::CutOff => {
                cause!("replay-cut-off", "this replay is cut off; download or copy it again")
            }
            Self::TooLarge => cause!(
                "replay-too-large",
                "this replay unpacks to more than {most} MiB, which no game does",
                most = MOST_UNPACKED >> 20
            ),
            Self::NeedsPackage { name, sha256 } => cause!(
                "replay-needs-package",
                "this is a game of the package {name} (SHA-256 {sha256}); give that version's \
                 folder or zip with --game",
                name = quoted(name, 40),
                sha256 = format!("{sha256:.12}")
            ),
            Self::Damaged(detail) => {
                cause!(
                    "replay-damaged",
                    "this replay is damaged: {detail}",
                    detail = detail.as_str()
                )
            }
        }
    }

    pub(crate) fn damaged(cause: impl ToString) -> ReplayError {
        ReplayError::Damaged(quoted(&cause.to_string(), 300))
    }
}
