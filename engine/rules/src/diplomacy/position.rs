use std::fmt;

use super::Province::*;
use super::retreat::Retreats;
use super::{
    ByPower, CENTRES_TO_WIN, Location, Order, Phase, Power, Province, Provinces, Report, Stage,
    Unit, UnitKind, movement, retreat, winter,
};

/// The board as a phase starts. It owns no heap memory, so a search can clone it freely.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    phase: Phase,
    units: [Option<Unit>; Province::COUNT],
    occupied: Provinces,
    fleets: Provinces,
    occupied_by: ByPower<Provinces>,
    pub(super) centres: ByPower<Provinces>,
    pub(super) retreats: Retreats,
}

/// Why a unit or an owner cannot be put on the board. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misplaced {
    /// Such a unit cannot stand there.
    Terrain(Unit),
    /// Another unit is there.
    Occupied(Province),
    /// Only a supply centre has an owner.
    NoCentre(Province),
    /// Units are dislodged only in a retreat phase.
    NoRetreatPhase,
    /// The unit does not reach this province, or another stands in it.
    Retreat(Unit, Province),
    /// More units are dislodged than any movement could dislodge.
    TooManyDislodged,
}

impl Position {
    /// Spring 1901.
    pub fn opening() -> Position {
        const FLEETS: Provinces = Provinces::of(&[Ank, Bre, Edi, Kie, Lon, Nap, Sev, Tri]);
        let mut position = Position::empty(Phase::FIRST);
        for power in Power::ALL {
            position.centres[power] = power.homes();
            for home in power.homes() {
                position.put(match home {
                    Stp => Unit::fleet(power, Location::STP_SC),
                    _ if FLEETS.contains(home) => Unit::fleet(power, home),
                    _ => Unit::army(power, home),
                });
            }
        }
        position
    }

    /// A board with no units, on which every centre is neutral.
    pub fn empty(phase: Phase) -> Position {
        Position {
            phase,
            units: [None; Province::COUNT],
            occupied: Provinces::EMPTY,
            fleets: Provinces::EMPTY,
            occupied_by: ByPower::default(),
            centres: ByPower::default(),
            retreats: Retreats::NONE,
        }
    }

    /// Adds a unit.
    pub fn place(&mut self, unit: Unit) -> Result<(), Misplaced> {
        if !unit.kind.fits(unit.location) {
            return Err(Misplaced::Terrain(unit));
        }
        if self.occupied.contains(unit.province()) {
            return Err(Misplaced::Occupied(unit.province()));
        }
        self.put(unit);
        Ok(())
    }

    /// Takes the unit in `province` off the board.
    #[inline]
    pub fn remove(&mut self, province: Province) -> Option<Unit> {
        let unit = self.units[province as usize].take()?;
        self.occupied.remove(province);
        self.fleets.remove(province);
        self.occupied_by[unit.power].remove(province);
        Some(unit)
    }

    /// Gives a centre to a power, or makes it neutral.
    pub fn set_owner(&mut self, centre: Province, owner: Option<Power>) -> Result<(), Misplaced> {
        if !centre.is_centre() {
            return Err(Misplaced::NoCentre(centre));
        }
        self.centres.0.iter_mut().for_each(|centres| centres.remove(centre));
        if let Some(owner) = owner {
            self.centres[owner].insert(centre);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn put(&mut self, unit: Unit) {
        let province = unit.province();
        debug_assert!(self.units[province as usize].is_none(), "two units in {province}");
        self.units[province as usize] = Some(unit);
        self.occupied.insert(province);
        self.occupied_by[unit.power].insert(province);
        if unit.kind == UnitKind::Fleet {
            self.fleets.insert(province);
        }
    }

    /// The phase to be played.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The unit that stands in `province`. A dislodged unit stands nowhere.
    #[inline]
    pub fn unit_at(&self, province: Province) -> Option<Unit> {
        self.units[province as usize]
    }

    /// Every unit but the dislodged, by province.
    pub fn units(&self) -> impl Iterator<Item = Unit> + Clone {
        self.units_in(self.occupied)
    }

    /// A power's units but the dislodged, by province.
    pub fn units_of(&self, power: Power) -> impl Iterator<Item = Unit> + Clone {
        self.units_in(self.occupied_by[power])
    }

    /// The units that stand in these provinces.
    #[inline]
    pub fn units_in(&self, provinces: Provinces) -> impl Iterator<Item = Unit> + Clone {
        (provinces & self.occupied).iter().filter_map(|province| self.unit_at(province))
    }

    /// The provinces with a unit in them.
    #[inline]
    pub fn occupied(&self) -> Provinces {
        self.occupied
    }

    /// The provinces with one of this power's units in them.
    #[inline]
    pub fn occupied_by(&self, power: Power) -> Provinces {
        self.occupied_by[power]
    }

    /// The provinces with a fleet in them.
    #[inline]
    pub fn fleets(&self) -> Provinces {
        self.fleets
    }

    /// The centres a power owns.
    #[inline]
    #[doc(alias = "centers")]
    pub fn centres(&self, power: Power) -> Provinces {
        self.centres[power]
    }

    /// Who owns `province`; `None` if it is neutral or no centre.
    pub fn owner(&self, province: Province) -> Option<Power> {
        Power::ALL.into_iter().find(|&power| self.centres[power].contains(province))
    }

    /// The power that owns 18 centres, if one does.
    pub fn solo(&self) -> Option<Power> {
        Power::ALL.into_iter().find(|&power| self.centres[power].len() >= CENTRES_TO_WIN)
    }

    /// Whether this phase has anything for `power` to order.
    pub fn has_turn(&self, power: Power) -> bool {
        if self.phase.is_movement() {
            !self.occupied_by[power].is_empty()
        } else if self.phase.is_retreat() {
            self.dislodged().any(|unit| unit.power == power)
        } else {
            self.builds_due(power) + self.removals_due(power) > 0
        }
    }

    /// Plays this phase with every power's orders, and goes on to the next in which anyone has a
    /// turn. It allocates nothing.
    pub fn advance(&mut self, orders: &[Order]) {
        self.play(orders, None);
    }

    /// As [`advance`](Position::advance), with a report on each order in the sequence given,
    /// followed by what the rules ordered for units that had no legal order.
    pub fn adjudicate(&mut self, orders: &[Order]) -> Vec<Report> {
        let mut reports = Vec::with_capacity(orders.len().max(self.occupied.len()));
        self.play(orders, Some(&mut reports));
        reports
    }

    fn play(&mut self, orders: &[Order], reports: Option<&mut Vec<Report>>) {
        match self.phase.stage {
            Stage::Spring | Stage::Autumn => movement::play(self, orders, reports),
            Stage::SpringRetreats | Stage::AutumnRetreats => retreat::play(self, orders, reports),
            Stage::Winter => winter::play(self, orders, reports),
        }
        self.phase = self.phase.next();
        if self.phase.is_retreat() && self.retreats.is_empty() {
            self.phase = self.phase.next();
        }
        if self.phase.is_winter() {
            for power in Power::ALL {
                let held = self.occupied_by[power] & Provinces::CENTRES;
                self.centres[power] = (self.centres[power] - self.occupied) | held;
            }
            if !Power::ALL.into_iter().any(|power| self.has_turn(power)) {
                self.phase = self.phase.next();
            }
        }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.phase)?;
        for power in Power::ALL {
            write!(f, "\n{power} {:?}", self.centres[power])?;
            self.units_of(power).try_for_each(|unit| write!(f, ", {unit}"))?;
            for unit in self.dislodged().filter(|unit| unit.power == power) {
                write!(f, ", {unit} dislodged {:?}", self.retreats(unit))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Misplaced {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Misplaced::Terrain(unit) => match (unit.kind, Location::coasts_of(unit.province())) {
                (UnitKind::Fleet, Some([one, other])) => {
                    write!(f, "{unit} must say which coast: {one} or {other}")
                }
                (UnitKind::Fleet, None) => write!(f, "{unit} is inland"),
                (UnitKind::Army, Some(_)) => write!(f, "{unit} names a coast, but is an army"),
                (UnitKind::Army, None) => write!(f, "{unit} is at sea"),
            },
            Misplaced::Occupied(province) => write!(f, "two units are in {province}"),
            Misplaced::NoCentre(province) => write!(f, "{province} is no supply centre"),
            Misplaced::NoRetreatPhase => f.write_str("only a retreat phase has dislodged units"),
            Misplaced::Retreat(unit, to) => write!(f, "{unit} could not retreat to {to}"),
            Misplaced::TooManyDislodged => {
                write!(f, "at most {} units can be dislodged", Retreats::MOST)
            }
        }
    }
}

impl std::error::Error for Misplaced {}
