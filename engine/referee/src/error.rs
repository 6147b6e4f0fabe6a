use std::fmt::{self, Display};

use serde::Serialize;
use stallmanite_cause::{Cause, Diagnostic, cause};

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

/// A package's rules crashed, ran out of fuel or answered nonsense. The same game would fail
/// again.
///
/// Its text is the package's and the bots' own: escape it before it reaches a page or a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct GameFault {
    /// What went wrong, and where.
    #[serde(flatten)]
    pub place: Diagnostic,
    /// The calls that led there.
    pub traceback: String,
    /// How to get there again: the seed, seats and settings, and then the actions of each turn.
    pub game: String,
    /// The last of what the rules printed.
    pub printed: String,
}

impl From<Diagnostic> for GameFault {
    fn from(place: Diagnostic) -> GameFault {
        GameFault { place, ..GameFault::default() }
    }
}

impl GameFault {
    /// As it displays, but with only the last turns' actions.
    pub fn in_short(&self) -> String {
        self.cause_in_short().to_string()
    }

    /// The same, for a page to translate.
    pub fn cause_in_short(&self) -> Cause {
        let mut lines: Vec<_> = self.game.lines().map(|line| quoted(line, 300)).collect();
        if lines.len() > 6 {
            lines.splice(1..lines.len() - 4, ["...".to_owned()]);
        }
        GameFault { game: lines.join("\n"), ..self.clone() }.cause()
    }

    fn cause(&self) -> Cause {
        let given = |text: &'_ str| Some(text.trim_end().to_owned()).filter(|_| !text.is_empty());
        let printed = |text| {
            Cause::lines([cause!("rules-printed", "The rules printed:"), Cause::verbatim(text)])
        };
        let parts = [
            Some(self.place.cause()),
            given(&self.traceback).map(Cause::said),
            given(&self.printed).map(printed),
            given(&self.game).map(Cause::said),
        ];
        Cause::lines(parts.into_iter().flatten())
    }
}

impl Display for GameFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cause().fmt(f)
    }
}

impl std::error::Error for GameFault {}

/// An action that crashed a package's rules. Its turn was lost as `bad_call`, and the game went on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Crash {
    /// The action's turn, from 0.
    pub turn: u32,
    /// The name of the seat that played it.
    pub seat: String,
    /// The action, as JSON.
    pub action: String,
    /// How the rules failed.
    pub fault: GameFault,
}

impl Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Crash { turn, seat, action, fault } = self;
        let (action, fault) = (quoted(action, 100), fault.in_short());
        write!(f, "{seat}'s action in turn {turn}, {action}, crashed the rules:\n{fault}")
    }
}

/// Why a game has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    /// The host failed.
    #[error(transparent)]
    Host(#[from] HostFault),
    /// The game's own rules did, whatever was played.
    #[error("the game's rules failed, and no bot is to blame: {0}")]
    Game(Box<GameFault>),
}

impl From<GameFault> for PlayError {
    fn from(fault: GameFault) -> PlayError {
        PlayError::Game(Box::new(fault))
    }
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
