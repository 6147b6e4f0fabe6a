use std::fmt::Display;

use stallmanite_cause::Cause;

/// Why an upload is not a bot, in words for its author, with the next step.
///
/// Names quoted from the module are escaped, so the text holds no control character.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub Cause);

/// The host failed: no memory, no process, a bug. No bot is to blame, so play the game again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostFault(pub String);

impl HostFault {
    pub(crate) fn during(work: &str, cause: impl Display) -> HostFault {
        HostFault(format!("the host failed while {work}: {cause:#}"))
    }
}

/// Why an upload's check gave no bot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    /// The upload is at fault.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The host is.
    #[error(transparent)]
    Host(#[from] HostFault),
}

/// Untrusted text, made short and safe to put in a message.
pub(crate) fn quoted(text: &str, most_chars: usize) -> String {
    let mut safe = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == most_chars => return safe + "...",
            '\'' | '"' | '\\' => safe.push(c),
            _ => safe.extend(c.escape_debug()),
        }
    }
    safe
}
