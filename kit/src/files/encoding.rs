//! Source as UTF-8, however it was saved.

use crate::Language;
use std::ops::Range;

use encoding_rs::Encoding;

/// `None` if the file is not text.
pub(crate) fn decode(language: Language, saved: &[u8]) -> Option<String> {
    match language {
        Language::Python => python(saved),
        _ if language.is_c_family() => crate::cpp::as_utf8(saved),
        _ => stallmanite_text::decode(saved).map(String::from),
    }
}

/// Python believes a file's `coding:` line, so that is obeyed, and then made true.
fn python(saved: &[u8]) -> Option<String> {
    let mut text = String::from(stallmanite_text::decode(saved)?);
    let is_unicode = str::from_utf8(saved).is_ok() || stallmanite_text::is_utf16(saved);
    if let Some(label) = coding(&text).filter(|_| !is_unicode) {
        let label = text[label].to_ascii_lowercase().replace('_', "-").replace("latin-", "latin");
        let declared = Encoding::for_label(label.as_bytes()).filter(|it| it.is_single_byte());
        text = declared.map_or(text, |encoding| encoding.decode(saved).0.into_owned());
    }
    if let Some(label) = coding(&text) {
        text.replace_range(label, "utf-8");
    }
    Some(text)
}

/// Where a comment on one of the first two lines names an encoding.
fn coding(text: &str) -> Option<Range<usize>> {
    let mut end = 0;
    text.split_inclusive('\n').take(2).find_map(|line| {
        end += line.len();
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
        let rest = rest.strip_prefix([':', '='])?.trim_start_matches([' ', '\t']);
        let after =
            rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
        Some(end - rest.len()..end - after.len()).filter(|label| !label.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pythons_coding_line_is_obeyed_and_then_says_utf8() {
        for (saved, expected) in [
            (&b"# coding: cp1251\n'\xe9'"[..], "# coding: utf-8\n'й'"),
            (b"#!py\r\n# -*- coding=Latin_1 -*-\n'\xe9'", "#!py\r\n# -*- coding=utf-8 -*-\n'é'"),
            ("# coding: latin-1\n'é'".as_bytes(), "# coding: utf-8\n'é'"),
            (b"\n\n# coding: latin-1", "\n\n# coding: latin-1"),
            (b"encoding=1", "encoding=1"),
        ] {
            assert_eq!(decode(Language::Python, saved).unwrap(), expected);
        }
    }
}
