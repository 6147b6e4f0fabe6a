//! Files that people take for a script.

use stallmanite_cause::{Cause, cause};

use crate::ScriptLanguage;

/// What a file is and what to do with it, if it is close to a script and is not one.
pub fn mistaken_file(name: &str, bytes: &[u8]) -> Option<Cause> {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let has = |word: &[u8]| bytes.windows(word.len()).any(|window| window == word);
    let opens_with_brace = bytes.trim_ascii_start().starts_with(b"{");
    Some(match extension.to_ascii_lowercase().as_str() {
        extension if extension == "ipynb" || opens_with_brace && has(b"\"nbformat\"") => cause!(
            "script-notebook",
            "this is a Jupyter notebook, not a script; save its code as a .py file (File, then \
             Download or Export), and use that"
        ),
        // Every magic number ends in CR LF, and the flags after it are 0 to 3.
        extension if extension == "pyc" || matches!(bytes, [_, _, 13, 10, 0..=3, 0, 0, 0, ..]) => {
            cause!(
                "script-pyc",
                "this is compiled Python (.pyc); use the .py file that it came from"
            )
        }
        "ts" | "mts" | "tsx" => cause!(
            "script-typescript",
            "this is TypeScript; compile it with tsc, as an ES module, and use the .js file"
        ),
        "txt" if ScriptLanguage::of_file(stem).is_some() => cause!(
            "script-txt",
            "this is a text file, since its name ends in .txt, which Windows may hide; rename it to \
             {name}",
            name = stem.escape_debug().to_string()
        ),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_called_what_it_is_even_when_renamed() {
        let key = |name, bytes| mistaken_file(name, bytes).and_then(|cause| cause.key());
        assert_eq!(key("bot.py", br#" {"cells": [], "nbformat": 4}"#), Some("script-notebook"));
        assert_eq!(key("bot.py", b"\xf3\r\r\n\0\0\0\0rest"), Some("script-pyc"));
        assert_eq!(key("Bot.TS", b"export function play(): void {}"), Some("script-typescript"));
        assert_eq!(key("bot.py.txt", b"def play(): pass"), Some("script-txt"));
        assert_eq!(key("notes.txt", b"def play(): pass"), None);
        assert_eq!(key("bot.py", b"#!\r\n\r\n'\"nbformat\"'"), None);
    }
}
