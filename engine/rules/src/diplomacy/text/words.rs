//! Splitting an order into words, and reading places from them.

use super::{TextError, names};
use crate::diplomacy::{Coast, Location, Province, Provinces, UnitKind};

/// The word that stands for any run of dashes and arrows.
pub(super) const ARROW: &str = "-";

/// The longest name, `Gulf of Bothnia` or `Mid - Atlantic Ocean`, in words.
const LONGEST_NAME: usize = 4;

/// A cursor over a text. Copying it is how the reader looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    /// The next word; empty at the end.
    word: &'a str,
    /// The text from that word on, and the text after it.
    here: &'a str,
    rest: &'a str,
}

/// A place as typed, which may still mean several provinces.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub name: &'a str,
    pub candidates: Provinces,
    pub coast: Option<Coast>,
}

impl Place<'_> {
    pub fn at(self, province: Province) -> Location {
        Location::new(province, self.coast)
    }

    /// Its one meaning among `fitting`; failing that, the province whose code it is.
    pub fn only(self, fitting: Provinces) -> Result<Location, TextError> {
        let fitting = self.candidates & fitting;
        let candidates = if fitting.is_empty() { self.candidates } else { fitting };
        let only = candidates.iter().next().filter(|_| candidates.len() == 1);
        let province = only.or_else(|| names::by_code(self.name));
        province.map(|province| self.at(province)).ok_or_else(|| self.ambiguous(candidates))
    }

    pub fn ambiguous(self, candidates: Provinces) -> TextError {
        TextError::Ambiguous { name: self.name.to_owned(), candidates }
    }
}

fn is_arrow(c: char) -> bool {
    matches!(c, '-' | '>' | '=' | '\u{2010}'..='\u{2015}' | '−' | '→' | '⇒' | '⟶')
}

fn is_gap(c: char) -> bool {
    matches!(c, '/' | '(' | ')' | '[' | ']' | '.' | ',' | ';' | ':' | '_' | '\u{200b}' | '\u{feff}')
        || c.is_whitespace()
}

impl<'a> Words<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Words<'a> {
        // Most text is words with single spaces between them.
        let here = text.strip_prefix(' ').unwrap_or(text);
        let letters = here.bytes().take_while(u8::is_ascii_alphabetic).count();
        if here.as_bytes().get(letters).is_none_or(|&next| next == b' ' && letters > 0) {
            let (word, rest) = here.split_at(letters);
            return Words { word, here, rest };
        }
        Words::split_any(here)
    }

    fn split_any(text: &'a str) -> Words<'a> {
        let here = text.trim_start_matches(is_gap);
        let mut chars = here.chars();
        let rest = match chars.next() {
            Some(c) if is_arrow(c) => {
                return Words { word: ARROW, here, rest: here.trim_start_matches(is_arrow) };
            }
            Some(c) if c.is_alphanumeric() => here.trim_start_matches(char::is_alphanumeric),
            _ => chars.as_str(),
        };
        Words { word: &here[..here.len() - rest.len()], here, rest }
    }

    #[inline]
    fn skip(&mut self) {
        *self = Words::new(self.rest);
    }

    /// Skips the next word if it is one of these, in any letter case.
    #[inline]
    pub fn take(&mut self, words: &[&str]) -> bool {
        let found = words.iter().any(|word| word.eq_ignore_ascii_case(self.word));
        if found {
            self.skip();
        }
        found
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.word.is_empty()
    }

    #[inline]
    pub fn end(&self) -> Result<(), TextError> {
        if self.at_end() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    #[cold]
    pub fn expected(&self, wanted: &'static str) -> TextError {
        TextError::expected(wanted, self.here.trim_end())
    }

    #[inline]
    pub fn kind(&mut self) -> Option<UnitKind> {
        if self.take(&["a", "army"]) {
            Some(UnitKind::Army)
        } else {
            self.take(&["f", "fleet"]).then_some(UnitKind::Fleet)
        }
    }

    pub fn place(&mut self) -> Result<Place<'a>, TextError> {
        let (name, candidates) = match names::by_code(self.word) {
            Some(province) => {
                let name = self.word;
                self.skip();
                // People write `Tyr` for the Tyrrhenian Sea too, but in capitals it is the code.
                let either = province == Province::Tyr && name != province.code();
                (name, if either { names::by_key("tyr") } else { province.into() })
            }
            None => self.name()?,
        };
        if self.word.len() > 2 {
            self.take(&["sea", "ocean", "channel"]);
        }
        let has_coasts = candidates.intersects(TWO_COASTS);
        Ok(Place { name, candidates, coast: self.coast(has_coasts) })
    }

    /// The longest run of words that names a province, or starts a name.
    fn name(&mut self) -> Result<(&'a str, Provinces), TextError> {
        self.take(&["the"]);
        let (mut ahead, mut key, mut longest) = (*self, String::new(), None);
        for count in 0..LONGEST_NAME {
            let Words { word, rest, .. } = ahead;
            ahead.skip();
            if word == ARROW && count > 0 {
                continue;
            }
            // One letter after a name is a verb: `Irish S F Mid`.
            if word.is_empty() || (count > 0 && word.len() == 1) {
                break;
            }
            key.push_str(&word.to_ascii_lowercase());
            let candidates = names::by_key(&key);
            if !candidates.is_empty() {
                longest = Some((ahead, &self.here[..self.here.len() - rest.len()], candidates));
            }
        }
        let (after, name, candidates) = longest.ok_or_else(|| self.expected("a province"))?;
        *self = after;
        Ok((name, candidates))
    }

    /// `nc` or `north coast`; where there are two coasts, also `-nc` and `(north)`.
    #[inline]
    fn coast(&mut self, has_coasts: bool) -> Option<Coast> {
        if self.word.len() < 2 && !has_coasts {
            return None;
        }
        let sides = [
            (Coast::North, "nc", "north"),
            (Coast::South, "sc", "south"),
            (Coast::East, "ec", "east"),
        ];
        let mut start = *self;
        let dashed = has_coasts && start.take(&[ARROW]);
        sides.into_iter().find_map(|(coast, short, long)| {
            let mut ahead = start;
            let found = ahead.take(&[short])
                || (ahead.take(&[long]) && (ahead.take(&["coast"]) || (has_coasts && !dashed)));
            found.then(|| {
                *self = ahead;
                coast
            })
        })
    }
}

const TWO_COASTS: Provinces = Provinces::of(&[Province::Bul, Province::Spa, Province::Stp]);
