//! Placing what a compiler says in the author's files.

use stallmanite_cause::{Cause, Diagnostic};

use crate::BotFiles;

/// How many errors of one build are told. The later ones mostly follow from the first.
pub(crate) const MOST_DIAGNOSTICS: usize = 20;
const LONGEST_MESSAGE: usize = 2000;

/// A very long message is cut.
pub(crate) fn placed(file: &str, line: u32, column: u32, message: &str) -> Diagnostic {
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    Diagnostic::new(file, line, Cause::said(message)).at_column(column)
}

/// For an error with no place, such as the linker's: where `word` is first written, or else the top
/// of the main file.
pub(crate) fn near(bot: &BotFiles, word: &str, message: &str) -> Diagnostic {
    let in_file = |(path, text): (&str, &str)| {
        text.lines().zip(1..).find_map(|(line, number)| {
            let column = line[..line.find(word)?].chars().count() as u32 + 1;
            Some(placed(path, number, column, message))
        })
    };
    let found = bot.sources().filter(|_| !word.is_empty()).find_map(in_file);
    found.unwrap_or_else(|| placed(bot.main(), 1, 1, message))
}
