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
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub use spreadsheet::inert_cell;

/// The file's text without its byte order mark or DOS's closing Ctrl-Z, or `None` if it is not text.
pub fn decode(file: &[u8]) -> Option<Cow<'_, str>> {
    let (mut text, _, _) = utf16(file).unwrap_or_else(|| detect(file)).decode(file);
    let end = text.trim_end_matches(['\0', '\x1a']).len();
    if end < text.len() {
        text.to_mut().truncate(end);
    }
    (!text.contains('\0')).then_some(text)
}

/// Whether a file that starts with these bytes is UTF-16, the one encoding that does not keep
/// ASCII as it is. A reader that streams, or that needs the bytes as saved, decodes only those.
pub fn is_utf16(start: &[u8]) -> bool {
    utf16(start).is_some()
}

/// The detector knows only the web's encodings, among which UTF-16 always has its mark.
fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, _, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn detect(file: &[u8]) -> &'static Encoding {
    if str::from_utf8(file).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(file, true);
    // A few accented names are little to go on, so the hint favours Western Europe.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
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
            b"// d\xe9j\xe0\n\x1a".to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
        ] {
            assert_eq!(decode(&saved).unwrap(), text, "{saved:?}");
        }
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
