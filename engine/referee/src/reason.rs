use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a bot lost a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It crashed or panicked.
    Trap,
    /// It used the whole of the turn's fuel.
    OutOfFuel,
    /// It recursed too deeply.
    Stack,
    /// It called the API with arguments that have no answer, or its action crashed a package's rules.
    BadCall,
    /// It called `exit`.
    Exit,
    /// It had already used up the game's CPU time.
    TooSlow,
    /// A package's rules refused its action.
    Refused,
}

impl Reason {
    /// Every reason. Replays store a reason as its place here, so the list only grows.
    pub const ALL: [Reason; 7] = [
        Self::Trap,
        Self::OutOfFuel,
        Self::Stack,
        Self::BadCall,
        Self::Exit,
        Self::TooSlow,
        Self::Refused,
    ];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["trap", "out_of_fuel", "stack", "bad_call", "exit", "too_slow", "refused"][self as usize]
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
