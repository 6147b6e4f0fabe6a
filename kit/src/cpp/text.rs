//! The encodings that people save C++ in.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The file as bytes that keep ASCII as it is, or `None` if it is not text.
pub(super) fn normalise(saved: &[u8]) -> Option<Vec<u8>> {
    let (encoding, body) = match (Encoding::for_bom(saved), saved) {
        (Some((encoding, bom)), _) => (encoding, &saved[bom..]),
        (None, [1..=255, 0, _, 0, ..]) => (UTF_16LE, saved),
        (None, [0, 1..=255, 0, _, ..]) => (UTF_16BE, saved),
        (None, _) => (UTF_8, saved),
    };
    let mut text = match encoding == UTF_8 {
        true => body.to_vec(),
        false => encoding.decode_without_bom_handling(body).0.into_owned().into_bytes(),
    };
    // DOS editors end a file with Ctrl-Z.
    while let Some(0 | 0x1a) = text.last() {
        text.pop();
    }
    (!text.contains(&0)).then_some(text)
}

/// Reads UTF-8, and Windows' superset of Latin-1 wherever the bytes are not UTF-8.
pub(super) fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// déjà\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            b"// d\xe9j\xe0\n\x1a".to_vec(),
            b"// d\xc3\xa9j\xe0\n".to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
        ] {
            assert_eq!(decode(&normalise(&saved).unwrap()), text, "{saved:?}");
        }
    }

    #[test]
    fn a_module_is_not_text() {
        assert_eq!(normalise(b"\0asm\x01\0\0\0\x01\x04"), None);
    }
}
