//! Which of a folder's files a script can import.

use std::collections::HashSet;

use crate::File;

/// The words in some source files. An import statement spells out its module's name, in every
/// language, so it cannot reach a file whose name is not among them.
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
        self.spell(name)
    }

    /// Whether they have every word of a name.
    pub fn spell(&self, name: &str) -> bool {
        words(name.as_bytes()).all(|word| self.0.contains(word))
    }

    /// Takes out of `sources` those that they name, and those that these name in turn.
    pub(crate) fn follow<'a>(&mut self, sources: &mut Vec<&'a File>) -> Vec<&'a File> {
        let mut named = Vec::new();
        loop {
            let known = named.len();
            named.extend(sources.extract_if(.., |(path, _)| self.include(path)));
            if named.len() == known {
                return named;
            }
            named[known..].iter().for_each(|(_, source)| self.add(source));
        }
    }
}
