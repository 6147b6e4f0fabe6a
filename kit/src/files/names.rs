//! Which files a source names in its quoted texts.

use std::collections::HashSet;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::paths::{extension, folders_of, name, stem};

/// Each is tried on every file, so their number is bounded.
const MOST_PATTERNS: usize = 200;

/// Where the fixed part of a format string or of a glob ends.
const GAPS: [char; 5] = ['{', '%', '*', '?', '$'];

/// A word in quotes is taken for a path only on a line that has one of these.
const SIGNS_OF_FILES: [&str; 8] =
    ["dir", "file", "folder", "glob", "open", "path", "stream", "walk"];

/// All in lower case, since a name's case does not count on Windows and macOS.
#[derive(Default)]
pub(crate) struct Names {
    /// The parts of texts that are paths.
    paths: HashSet<String>,
    /// The parts of all texts, and what comes before their gaps.
    words: HashSet<String>,
    /// How names such as `layer{n}.npy` start, and their extensions.
    patterns: Vec<(String, String)>,
}

fn plain(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

impl Names {
    /// Notes the texts of a source, but for those in comments.
    pub fn add(&mut self, path: &str, source: &str) {
        let comment = comment_in(path);
        for line in source.split(['\n', '\r']).filter(|line| line.contains(['"', '\'', '`'])) {
            let lower = line.to_ascii_lowercase();
            let is_about_files = SIGNS_OF_FILES.iter().any(|sign| lower.contains(sign));
            for text in quoted(line, comment) {
                self.add_text(text, is_about_files);
                // As in f"{open('a.txt').read()}".
                quoted(text, comment).for_each(|inner| self.add_text(inner, is_about_files));
            }
        }
    }

    fn add_text(&mut self, text: &str, is_about_files: bool) {
        if text.len() > 300 {
            return;
        }
        let is_path = is_about_files || text.contains(['.', '/', '\\']);
        for part in plain(text).split(['/', '\\']).filter(|part| !part.is_empty()) {
            let start = &part[..part.find(GAPS).unwrap_or(part.len())];
            // A text such as ".npy" is the end of a name that is put together.
            let start = if part.starts_with(['.', '_', '-']) { "" } else { start };
            if let Some((_, extension)) = part.rsplit_once('.')
                && start != part
                && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            {
                let pattern = (start.to_owned(), extension.to_owned());
                if self.patterns.len() < MOST_PATTERNS && !self.patterns.contains(&pattern) {
                    self.patterns.push(pattern);
                }
            }
            self.words.extend([start, part].map(str::to_owned));
            if is_path {
                self.paths.insert(part.to_owned());
            }
        }
    }

    /// Whether a text spells out the name of a file or a folder.
    pub fn spell(&self, path: &str) -> bool {
        self.paths.contains(&plain(name(path)))
    }

    /// Whether the name of a file is spelled out, or put together from a stem and an extension.
    pub fn include(&self, path: &str) -> bool {
        let name = plain(name(path));
        let fits = |start: &str| match start {
            "" => self.have_stem(path),
            start => name.starts_with(start),
        };
        self.paths.contains(&name) || self.starts_for(path).any(fits)
    }

    /// Whether a name that is put together could be this file's, as `f"{name}.json"` could.
    pub fn may_include(&self, path: &str) -> bool {
        self.include(path) || self.starts_for(path).any(str::is_empty)
    }

    /// Whether a text is the file's stem, or that without its number or its last word.
    pub fn have_stem(&self, path: &str) -> bool {
        let stem = plain(stem(path));
        let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let start = &stem[..stem.rfind('_').map_or(0, |gap| gap + 1)];
        [&stem, unnumbered, start].iter().any(|it| !it.is_empty() && self.words.contains(*it))
    }

    /// Whether any text is the name of a folder, even one that may be no path.
    pub fn have_word(&self, folder: &str) -> bool {
        self.words.contains(&plain(name(folder)))
    }

    /// Whether a text spells out one of the folders that hold a file.
    pub fn spell_a_folder_of(&self, path: &str) -> bool {
        folders_of(path).any(|folder| self.spell(folder))
    }

    fn starts_for(&self, path: &str) -> impl Iterator<Item = &str> {
        let extension = extension(path);
        self.patterns.iter().filter(move |(_, end)| *end == extension).map(|(start, _)| &**start)
    }
}

fn comment_in(path: &str) -> &'static str {
    if matches!(&*extension(path), "py" | "toml") { "#" } else { "//" }
}

/// The texts of a source that are paths of files above its folder, or from the root of a disk.
pub(super) fn far_paths<'a>(path: &str, source: &'a str) -> impl Iterator<Item = &'a str> {
    let comment = comment_in(path);
    let is_far = |text: &&str| {
        (text.starts_with("..") || Path::new(text).is_absolute()) && !extension(text).is_empty()
    };
    source.split(['\n', '\r']).flat_map(move |line| quoted(line, comment)).filter(is_far)
}

/// The texts in quotes on a line, up to its comment.
fn quoted<'a>(mut line: &'a str, comment: &'a str) -> impl Iterator<Item = &'a str> {
    let mut unclosed = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let open = line.find(|c| matches!(c, '"' | '\'' | '`') && !unclosed.contains(&c))?;
            if line[..open].contains(comment) {
                return None;
            }
            let quote = char::from(line.as_bytes()[open]);
            line = &line[open + 1..];
            match line.split_once(quote) {
                Some((text, rest)) => {
                    line = rest;
                    return Some(text);
                }
                None => unclosed.push(quote),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn names(source: &str) -> Names {
        let mut names = Names::default();
        names.add("bot.py", source);
        names
    }

    #[test]
    fn a_name_is_found_however_it_is_put_together() {
        for (source, file) in [
            ("print(\"it's\", open('data\\\\W.json'))", "data/w.json"),
            ("f\"{open('a b.txt').read()}\"", "a b.txt"),
            ("np.load(f'layer{n}.npy')", "layer12.npy"),
            ("'layer' + str(n) + '.npy'", "layer3.npy"),
            ("load('w_%d.bin' % n)", "w_1.bin"),
            ("name = 'small'\nf'{name}.lay'", "maps/small.lay"),
            ("open('données')", "donne\u{301}es"),
        ] {
            assert!(names(source).include(file), "{source}");
        }
    }

    #[test]
    fn what_only_looks_like_a_name_is_none() {
        for (source, file) in [
            ("notes = diary.txt", "diary.txt"),
            ("x = 1  # see 'diary.txt'", "diary.txt"),
            ("view['passwords']", "passwords"),
            ("view['marks']", "marks.csv"),
            ("open(f'{name}.json')", "token.json"),
            ("glob('*.csv')", "marks.csv"),
        ] {
            assert!(!names(source).include(file), "{source}");
        }
        assert!(names("glob('*.csv')").may_include("marks.csv"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_name_is_found_after_any_other_lines(before in r#"[a"'`#/\\.{*éİ_\n]{0,40}"#) {
            let source = format!("{before}\nopen('w.bin')");
            prop_assert!(names(&source).include("w.bin"));
        }
    }
}
