//! The name of a bot that is handed in without one.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A bot's name from its file's: without the extension, the number that a browser gives a second
/// download, or what a name cannot hold.
pub fn bot_name_for(file: &str) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let numbered = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let copy = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = copy.map_or(&*stem, |(original, _)| original);
    let words =
        stem.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c) && !is_combining_mark(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    name.nfc().take(40).collect::<String>().trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_gives_a_name_that_a_bot_may_have() {
        for (file, name) in [
            ("my-bot (1).wasm", "my-bot"),
            ("[other](12).py", "other"),
            ("_ete\u{301} 🤖 l’v1.2.zip", "eté l v1.2"),
            ("", ""),
        ] {
            assert_eq!(super::bot_name_for(file), name);
        }
    }
}
