use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cause, Part, cause};

/// An error or a warning at a place in the source of a bot or a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "utoipa", derive(utoipa::ToSchema))]
pub struct Diagnostic {
    /// The path from the bot's folder, or for a file of the game's library from the package's.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1. It is also 1 where the language gives none.
    pub column: u32,
    /// The compiler's or interpreter's own words.
    #[cfg_attr(feature = "utoipa", schema(value_type = String))]
    pub message: Cause,
}

impl Diagnostic {
    /// A `line` of 0 stands for the whole file, until it is given a [column](Diagnostic::at_column).
    pub fn new(file: &str, line: u32, message: impl Part) -> Diagnostic {
        Diagnostic { file: file.to_owned(), line, column: 0, message: message.into_cause() }
    }

    /// The same, at a place that an editor can go to.
    #[must_use]
    pub fn at_column(self, column: u32) -> Diagnostic {
        Diagnostic { line: self.line.max(1), column: column.max(1), ..self }
    }

    /// Its place and its message.
    pub fn cause(&self) -> Cause {
        let (file, problem) = (self.file.as_str(), self.message.clone());
        match self.line {
            _ if file.is_empty() => problem,
            0 => cause!("script-file", "{file}: {problem}", file, problem),
            line => cause!("in-line", "{file}:{line}: {problem}", file, line, problem),
        }
    }

    /// One line, as a compiler would print it.
    pub fn headline(&self) -> String {
        let first = self.message.english.lines().next().unwrap_or_default();
        format!("{}:{}:{}: {first}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cause().fmt(f)
    }
}
