//! The encodings that people save C++ in.

use super::tokens::{self, Kind};

/// The file as UTF-8, or `None` if it is not text. A literal in a one-byte encoding keeps its bytes,
/// as it would under the author's compiler, by way of escapes.
pub(crate) fn as_utf8(saved: &[u8]) -> Option<String> {
    let bytes = match String::from_utf8(normalise(saved)?) {
        Ok(text) => return Some(text),
        Err(error) => error.into_bytes(),
    };
    let mut text = String::new();
    for token in tokens::split(&bytes) {
        // A raw string has no escapes.
        if token.kind != Kind::Literal || text.ends_with('R') || str::from_utf8(token.text).is_ok()
        {
            text += &decode(token.text);
            continue;
        }
        for &byte in token.text {
            match byte.is_ascii() {
                true => text.push(char::from(byte)),
                false => text += &format!("\\{byte:o}"),
            }
        }
    }
    Some(text)
}

/// The file as bytes that keep ASCII as it is.
fn normalise(saved: &[u8]) -> Option<Vec<u8>> {
    let text = stallmanite_text::decode(saved)?;
    if stallmanite_text::is_utf16(saved) {
        return Some(text.into_owned().into_bytes());
    }
    let body = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(saved);
    // DOS editors end a file with Ctrl-Z.
    let end = body.iter().rposition(|byte| *byte != 0x1a).map_or(0, |last| last + 1);
    Some(body[..end].to_vec())
}

/// A token or a line. Files that were pasted together have each in an encoding of its own.
pub(super) fn decode(bytes: &[u8]) -> String {
    let line = |line| stallmanite_text::decode(line).unwrap_or(String::from_utf8_lossy(line));
    bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// déjà\n// vu à\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [
            b"// d\xe9j\xe0\n// vu \xe0\n\x1a".to_vec(),
            b"// d\xc3\xa9j\xc3\xa0\n// vu \xe0\n".to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
        ] {
            assert_eq!(as_utf8(&saved).unwrap(), text, "{saved:?}");
        }
    }

    #[test]
    fn literals_keep_their_bytes_and_names_become_utf8() {
        assert_eq!(as_utf8(b"char \xe9t\xe9 = '\xe9';").unwrap(), r"char été = '\351';");
    }

    #[test]
    fn a_module_is_not_text() {
        assert_eq!(normalise(b"\0asm\x01\0\0\0\x01\x04"), None);
    }
}
