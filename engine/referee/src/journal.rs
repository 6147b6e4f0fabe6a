use serde::{Deserialize, Serialize};

use crate::Reason;

/// What only a bot's owner and the admins may see of one seat's game.
///
/// All its text is the bot's own: escape it before it reaches a page or a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal {
    /// A turn's own fuel. One that was billed more drew on the bank.
    pub budget: u64,
    /// The fuel billed for each turn; 0 where the bot was not asked to play.
    pub fuel: Vec<u64>,
    /// The turns in which the bot logged or drew something, in order.
    pub logs: Vec<TurnLog>,
    /// Each different error that lost a turn, in order.
    pub losses: Vec<Loss>,
    /// The same for the tie-break, if the seat played one. Its turns count from 0 again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tiebreak: Option<Box<Journal>>,
}

/// What a bot wrote and drew in one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnLog {
    /// The turn, from 0.
    pub turn: u32,
    /// Its log. One that passed a limit ends in a line that says so.
    pub text: String,
    /// Its marks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

/// Something a bot drew on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The global column, which may be off the board.
    pub x: i32,
    /// The global row, likewise.
    pub y: i32,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// The label; with none, the cell is outlined.
    pub text: String,
}

/// An error that lost turns, as the first of them showed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loss {
    /// That turn, from 0.
    pub turn: u32,
    /// Why it was lost.
    pub reason: Reason,
    /// The panic message, the bad call, or what the trap was.
    pub message: String,
    /// The functions that were running, innermost first.
    pub backtrace: Vec<String>,
    /// What tells it from other errors with its reason: its name and place.
    #[serde(default)]
    pub kind: String,
    /// The later turns that it lost. A journal of 0.2.0 or earlier lists none, and has only the
    /// first error of each reason.
    #[serde(default)]
    pub again: Vec<u32>,
}
