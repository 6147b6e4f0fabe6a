//! Reading orders, units and places as people type them.

mod names;
mod orders;
mod words;

use std::fmt;
use std::str::FromStr;

use super::{Location, Phase, Power, Province, Provinces, Stage, Unit, UnitKind};
use words::Words;

/// Why a text could not be read. It prints as a message for the person who typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextError {
    /// Something else was needed at this point.
    Expected {
        /// What would have fitted.
        wanted: &'static str,
        /// The start of what came instead; empty at the end of the text.
        found: String,
    },
    /// A name could mean several provinces.
    Ambiguous {
        /// The name, as typed.
        name: String,
        /// What it could mean.
        candidates: Provinces,
    },
}

impl TextError {
    fn expected(wanted: &'static str, found: &str) -> TextError {
        TextError::Expected { wanted, found: found.chars().take(40).collect() }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TextError::Expected { wanted, found } if found.is_empty() => {
                write!(f, "expected {wanted}, found nothing")
            }
            TextError::Expected { wanted, found } => {
                write!(f, "expected {wanted}, found {found:?}")
            }
            TextError::Ambiguous { name, candidates } => {
                write!(f, "{name:?} is ambiguous: it could be ")?;
                for (i, province) in candidates.iter().enumerate() {
                    let joint = match i {
                        0 => "",
                        _ if i + 1 == candidates.len() => " or ",
                        _ => ", ",
                    };
                    write!(f, "{joint}{province} ({})", province.name())?;
                }
                Ok(())
            }
        }
    }
}

impl std::error::Error for TextError {}

impl Unit {
    /// Reads a unit such as `A PAR` or `Fleet StP(nc)`.
    pub fn parse(text: &str, power: Power) -> Result<Unit, TextError> {
        let mut words = Words::new(text);
        let kind = words.kind().ok_or_else(|| words.expected("A or F"))?;
        let place = words.place()?;
        words.end()?;
        let location = place.only(match kind {
            UnitKind::Army => Provinces::ALL - Provinces::SEAS,
            UnitKind::Fleet => Provinces::SEAS | Provinces::COASTAL,
        })?;
        Ok(match kind {
            UnitKind::Army => Unit::army(power, location.province()),
            UnitKind::Fleet => Unit::fleet(power, location),
        })
    }
}

impl FromStr for Location {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Location, TextError> {
        let mut words = Words::new(text);
        let place = words.place()?;
        words.end()?;
        place.only(Provinces::ALL)
    }
}

impl FromStr for Province {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Province, TextError> {
        text.parse().map(Location::province)
    }
}

impl FromStr for Power {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Power, TextError> {
        let wanted = "AUSTRIA, ENGLAND, FRANCE, GERMANY, ITALY, RUSSIA or TURKEY";
        let name = text.trim();
        let power = Power::ALL.into_iter().find(|power| power.name().eq_ignore_ascii_case(name));
        power.ok_or_else(|| TextError::expected(wanted, text))
    }
}

impl FromStr for Phase {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Phase, TextError> {
        let name = text.trim().to_ascii_uppercase();
        let phase = Stage::ALL.into_iter().find_map(|stage| {
            let (season, kind) = stage.letters();
            let digits = name.strip_prefix(season)?.strip_suffix(kind)?;
            let year =
                digits.parse().ok().filter(|year| (super::FIRST_YEAR..=9999).contains(year))?;
            Some(Phase { year, stage })
        });
        let wanted = "a phase from 1901 on, such as S1901M, S1901R, F1901M, F1901R or W1901A";
        phase.ok_or_else(|| TextError::expected(wanted, text))
    }
}
