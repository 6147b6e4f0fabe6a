//! Which of a folder's files a script can import.

use std::collections::HashSet;

/// The words in some source files. An import spells out its module's name, in every language, so a
/// file or folder whose name is not among them is no part of the bot.
#[derive(Default)]
pub struct Mentions(HashSet<Vec<u8>>);

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .filter(|word| !word.is_empty())
}

impl Mentions {
    /// Notes a file's words.
    pub fn add(&mut self, source: &[u8]) {
        self.0.extend(words(source).map(<[u8]>::to_vec));
    }

    /// Whether they name a file or folder. Python's `__init__.py` goes by its folder's name.
    pub fn include(&self, path: &str) -> bool {
        let module = path.rsplit_once('.').map_or(path, |(module, _)| module);
        let name = module.trim_end_matches("/__init__").rsplit('/').next().unwrap_or_default();
        words(name.as_bytes()).all(|word| self.0.contains(word))
    }
}
