use std::fmt;

use crate::Project;

/// How many errors of one build are told. The later ones mostly follow from the first.
pub(crate) const MOST_DIAGNOSTICS: usize = 20;
const LONGEST_MESSAGE: usize = 2000;

/// An error at a place in the author's files.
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
}

impl Diagnostic {
    /// A very long message is cut.
    pub fn new(file: &str, line: u32, column: u32, message: &str) -> Self {
        let message = message.chars().take(LONGEST_MESSAGE).collect();
        Self { file: file.to_owned(), line: line.max(1), column: column.max(1), message }
    }

    /// For an error with no place, such as the linker's: where `word` is first written, or else
    /// the top of the main file.
    pub(crate) fn near(project: &Project, word: &str, message: &str) -> Self {
        let in_file = |(path, bytes): &(String, Vec<u8>)| {
            let text = stallmanite_text::decode(bytes)?;
            text.lines().zip(1..).find_map(|(line, number)| {
                let column = line[..line.find(word)?].chars().count() as u32 + 1;
                Some(Self::new(path, number, column, message))
            })
        };
        let sources = project.files().iter().filter(|(path, _)| !crate::cpp::is_sdk_header(path));
        let found = sources.filter(|_| !word.is_empty()).find_map(in_file);
        found.unwrap_or_else(|| Self::new(project.main(), 1, 1, message))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let headline = self.message.lines().next().unwrap_or_default();
        write!(f, "{}:{}:{}: {headline}", self.file, self.line, self.column)
    }
}
