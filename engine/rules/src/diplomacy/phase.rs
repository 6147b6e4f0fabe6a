use std::fmt;

use super::FIRST_YEAR;

/// The five parts of a year, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Stage {
    /// Units hold, move, support and convoy.
    Spring,
    /// Units dislodged in spring retreat or disband.
    SpringRetreats,
    /// As spring.
    #[doc(alias = "Fall")]
    Autumn,
    /// As in spring. Then centres change hands.
    AutumnRetreats,
    /// Powers build or remove units, to match their centres.
    Winter,
}

impl Stage {
    /// The stages, in order.
    pub const ALL: [Stage; 5] =
        [Stage::Spring, Stage::SpringRetreats, Stage::Autumn, Stage::AutumnRetreats, Stage::Winter];

    /// The letters before and after the year in a phase's name.
    pub(super) fn letters(self) -> (char, char) {
        match self {
            Stage::Spring => ('S', 'M'),
            Stage::SpringRetreats => ('S', 'R'),
            Stage::Autumn => ('F', 'M'),
            Stage::AutumnRetreats => ('F', 'R'),
            Stage::Winter => ('W', 'A'),
        }
    }
}

/// A moment at which orders are given. It prints as `S1901M`, `S1901R`, `F1901M`, `F1901R` or
/// `W1901A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Phase {
    /// The year, from 1901.
    pub year: u16,
    /// The part of that year.
    pub stage: Stage,
}

impl Phase {
    /// Spring 1901.
    pub const FIRST: Phase = Phase { year: FIRST_YEAR, stage: Stage::Spring };

    /// Whether units hold, move, support and convoy in it.
    #[inline]
    pub fn is_movement(self) -> bool {
        matches!(self.stage, Stage::Spring | Stage::Autumn)
    }

    /// Whether dislodged units retreat in it.
    #[inline]
    pub fn is_retreat(self) -> bool {
        matches!(self.stage, Stage::SpringRetreats | Stage::AutumnRetreats)
    }

    /// Whether powers build and remove in it.
    #[inline]
    pub fn is_winter(self) -> bool {
        self.stage == Stage::Winter
    }

    /// The phase after it, if none is skipped.
    pub(super) fn next(self) -> Phase {
        match Stage::ALL.get(self.stage as usize + 1) {
            Some(&stage) => Phase { stage, ..self },
            None => Phase { year: self.year.saturating_add(1), stage: Stage::Spring },
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (season, kind) = self.stage.letters();
        write!(f, "{season}{}{kind}", self.year)
    }
}
