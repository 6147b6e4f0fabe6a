use super::{ByPower, FIRST_YEAR, Order, Phase, Position, Power, Report, Stage};

/// What an organiser may change about the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    last_year: u16,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { last_year: 1920 }
    }
}

impl Settings {
    /// The latest year a game may be set to end in.
    pub const MAX_LAST_YEAR: u16 = 2100;

    /// A game that ends after the autumn of `last_year`, which must be from 1901 to 2100.
    pub fn new(last_year: u16) -> Option<Settings> {
        (FIRST_YEAR..=Settings::MAX_LAST_YEAR)
            .contains(&last_year)
            .then_some(Settings { last_year })
    }

    /// The year after whose autumn and retreats the game ends.
    pub fn last_year(self) -> u16 {
        self.last_year
    }
}

/// A whole game: the position, what led to it, and who is out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    settings: Settings,
    position: Position,
    turn: u32,
    recent: Vec<(Phase, Vec<Report>)>,
    eliminated: ByPower<Option<u16>>,
}

impl State {
    /// A game about to start.
    pub fn new(settings: Settings) -> State {
        State::from_position(settings, Position::opening())
    }

    /// A game taken up at `position`, with no history.
    pub fn from_position(settings: Settings, position: Position) -> State {
        State { settings, position, turn: 0, recent: Vec::new(), eliminated: ByPower::default() }
    }

    /// The settings it is played with.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The board.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How many phases have been played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The last movement phase and the phases after it, each with its reports.
    pub fn recent(&self) -> &[(Phase, Vec<Report>)] {
        &self.recent
    }

    /// The year in which `power` lost its last centre.
    pub fn eliminated(&self, power: Power) -> Option<u16> {
        self.eliminated[power]
    }

    /// Whether a power has won alone, or the last autumn has been played.
    pub fn is_over(&self) -> bool {
        let end = Phase { year: self.settings.last_year, stage: Stage::Winter };
        self.position.phase() >= end || self.position.solo().is_some()
    }

    /// Plays one phase, and returns what [`Position::adjudicate`] does.
    pub fn step(&mut self, orders: &[Order]) -> &[Report] {
        let phase = self.position.phase();
        if phase.is_movement() {
            self.recent.clear();
        }
        let reports = self.position.adjudicate(orders);
        for power in Power::ALL {
            if self.position.centres(power).is_empty() {
                self.eliminated[power].get_or_insert(phase.year);
            }
        }
        self.turn += 1;
        self.recent.push((phase, reports));
        &self.recent[self.recent.len() - 1].1
    }

    /// Each power's place, from 1: by centres, then by how long it lasted. Equals share a place.
    pub fn ranks(&self) -> ByPower<u32> {
        let merit = |power| (self.position.centres(power).len(), self.eliminated[power]);
        ByPower::from_fn(|power| {
            1 + Power::ALL.into_iter().filter(|&other| merit(other) > merit(power)).count() as u32
        })
    }
}
