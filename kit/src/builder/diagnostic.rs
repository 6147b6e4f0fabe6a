use std::fmt;

use crate::BotFiles;

/// How many errors of one build are told. The later ones mostly follow from the first.
pub(crate) const MOST_DIAGNOSTICS: usize = 20;
const LONGEST_MESSAGE: usize = 2000;

/// Whether a diagnostic stops a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// The bot is built, but may not do what its author meant.
    Warning,
}

/// An error or a warning at a place in the author's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The path from the bot's folder.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The compiler's or interpreter's own words.
    pub message: String,
    /// Whether it stops the build.
    pub severity: Severity,
}

impl Diagnostic {
    /// An error. A very long message is cut.
    pub fn new(file: &str, line: u32, column: u32, message: &str) -> Self {
        let message = message.chars().take(LONGEST_MESSAGE).collect();
        let (file, severity) = (file.to_owned(), Severity::Error);
        Self { file, line: line.max(1), column: column.max(1), message, severity }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// For an error with no place, such as the linker's: where `word` is first written, or else
    /// the top of the main file.
    pub(crate) fn near(bot: &BotFiles, word: &str, message: &str) -> Self {
        let in_file = |(path, text): (&str, &str)| {
            text.lines().zip(1..).find_map(|(line, number)| {
                let column = line[..line.find(word)?].chars().count() as u32 + 1;
                Some(Self::new(path, number, column, message))
            })
        };
        let found = bot.sources().filter(|_| !word.is_empty()).find_map(in_file);
        found.unwrap_or_else(|| Self::new(bot.main(), 1, 1, message))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let headline = self.message.lines().next().unwrap_or_default();
        write!(f, "{}:{}:{}: {headline}", self.file, self.line, self.column)
    }
}
