//! The text of a file that a user brings, however it was saved.
//!
//! ```
//! assert_eq!(stallmanite_text::decode(b"Zo\xe9").unwrap(), "Zoé");
//! assert_eq!(stallmanite_text::decode(b"\xff\xfeZ\0o\0\xe9\0").unwrap(), "Zoé");
//! assert_eq!(stallmanite_text::decode(b"\0asm\x01\0\0\0"), None);
//! ```

mod spreadsheet;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub use spreadsheet::inert_cell;

/// The file's text without its byte order mark, or `None` if it is not text.
pub fn decode(file: &[u8]) -> Option<Cow<'_, str>> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(file, true);
    // A few accented names are little to go on, so the hint favours Western Europe.
    let (text, _, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(file);
    (!text.contains('\0')).then_some(text)
}

/// Whether a file that starts with these bytes is UTF-16, the one encoding that does not keep
/// ASCII as it is. A reader that streams, or that needs the bytes as saved, decodes only those.
pub fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// déjà\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            text.into(),
            b"// d\xe9j\xe0\n".to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
        ] {
            assert_eq!(decode(&saved).unwrap(), text, "{saved:?}");
        }
        assert_eq!([decode(&little), decode(&big)], [None, None]);
    }

    #[test]
    fn western_names_are_read_alone_and_in_pairs() {
        let names = "Zoé Élise Hélène Noël François Müller Weiß Søren Åsa João Gonçalves Muñoz \
                     Íñigo Þór Guðrún Niccolò Lætitia Cœur O’Neill Šimon Väinö Anaïs Jérôme é à";
        for (one, other) in names.split(' ').flat_map(|a| names.split(' ').map(move |b| (a, b))) {
            for text in [one.to_owned(), format!("aa;{one}\r\nbb;{other}\r\n")] {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0).unwrap(), text);
            }
        }
    }

    #[test]
    fn another_alphabet_is_recognised() {
        let text = "ivanov;Иванов Алексей\npetrova;Петрова Мария\nsidorov;Сидоров Николай\n";
        assert_eq!(decode(&WINDOWS_1251.encode(text).0).unwrap(), text);
    }
}
