//! What `serde_json` would change in a text: it reads an integer past 64 bits as a float.

use stallmanite_scripts::Language;

/// The most bytes that an escape takes for each byte of its character, as `\u007f` does.
pub const MOST_ESCAPING: usize = 6;
/// Every language holds an integer of so many digits.
const SAFE_DIGITS: usize = 15;
/// Python refuses to read more.
const MOST_PYTHON_DIGITS: usize = 4300;

/// Cuts JSON into strings, numbers and single characters. Other text is cut somehow.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match text.chars().next()? {
            '"' => {
                let mut is_escaped = true;
                let end = text.bytes().position(|byte| {
                    let closes = byte == b'"' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    closes
                });
                end.map_or(text.len(), |quote| quote + 1)
            }
            '-' | '0'..='9' => text
                .find(|c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E'))
                .unwrap_or(text.len()),
            other => other.len_utf8(),
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

fn is_long_integer(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    digits.len() > SAFE_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The integers that some language may not hold.
pub fn long_integers(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| is_long_integer(token))
}

/// The same text, with 0 for each of its long integers.
pub fn without_long_integers(text: &str) -> String {
    tokens(text).map(|token| if is_long_integer(token) { "0" } else { token }).collect()
}

/// JSON on one line, with no needless space or escape, and with every number as it was written.
pub fn compact(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for token in tokens(text).filter(|token| !matches!(*token, " " | "\t" | "\n" | "\r")) {
        match token.contains('\\').then(|| serde_json::from_str::<serde_json::Value>(token)) {
            Some(Ok(string)) => out += &string.to_string(),
            _ => out += token,
        }
    }
    out
}

/// The size of JSON that takes more than `most` bytes even when it is [compact].
pub fn size_past(text: &str, most: usize) -> Option<usize> {
    (text.len() > most).then(|| compact(text).len()).filter(|&bytes| bytes > most)
}

/// The integers that a language reads from JSON without changing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers {
    Python,
    JavaScript,
    Compiled,
}

impl Integers {
    pub fn of_file(path: &str) -> Integers {
        match Language::of_file(path) {
            Some(Language::Python) => Integers::Python,
            Some(_) => Integers::JavaScript,
            None => Integers::Compiled,
        }
    }

    /// The first integer in `text` that it would change.
    pub fn first_changed(self, text: &str) -> Option<&str> {
        long_integers(text).find(|integer| !self.holds(integer))
    }

    fn holds(self, integer: &str) -> bool {
        match self {
            Integers::Python => integer.trim_start_matches('-').len() <= MOST_PYTHON_DIGITS,
            // It writes a large number as its shortest digits and then zeros.
            Integers::JavaScript => integer
                .parse::<f64>()
                .is_ok_and(|read| format!("{read:.0}") == integer || read.to_string() == integer),
            Integers::Compiled => integer.parse::<i64>().is_ok() || integer.parse::<u64>().is_ok(),
        }
    }

    /// How far every integer is held.
    pub fn limit(self) -> &'static str {
        match self {
            Integers::Python => "4,300 digits",
            Integers::JavaScript => "53 bits",
            Integers::Compiled => "64 bits",
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::Stream;

    #[test]
    fn each_language_holds_its_own_integers() {
        let huge = "9".repeat(4301);
        for (integer, python, javascript, compiled) in [
            ("9007199254740992", true, true, true),
            ("-9007199254740993", true, false, true),
            ("18446744073709551615", true, false, true),
            ("18446744073709551616", true, true, false),
            ("123450000000000000000", true, true, false),
            (&huge, false, false, false),
        ] {
            let text = format!("[\"{huge}\", 0.{huge}, {integer}]");
            let held = [Integers::Python, Integers::JavaScript, Integers::Compiled]
                .map(|language| language.first_changed(&text).is_none());
            assert_eq!(held, [python, javascript, compiled], "{integer}");
        }
    }

    #[test]
    fn any_text_is_cut_whole_and_json_keeps_its_meaning() {
        let parts =
            ["\"", "\\", "\\\"", "\\u00e9", "é", " ", "\n", "[", "]", ",", "1", "-", "e", "true"];
        let (mut chance, mut sound) = (Stream::new(1, "json"), 0);
        for _ in 0..100_000 {
            let count = chance.below(9);
            let text: String =
                (0..count).map(|_| parts[chance.below(parts.len() as u32) as usize]).collect();
            assert_eq!(tokens(&text).collect::<String>(), text);
            let compacted = compact(&text);
            if let Ok(value) = serde_json::from_str::<Value>(&text) {
                assert_eq!(serde_json::from_str::<Value>(&compacted).unwrap(), value, "{text}");
                assert!(!compacted.contains('\n') && compacted.len() <= text.len(), "{text}");
                sound += 1;
            }
        }
        assert!(sound > 1000);
    }
}
