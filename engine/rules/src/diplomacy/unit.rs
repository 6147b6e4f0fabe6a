use std::fmt;

use super::borders::{ARMY_REACH, FLEET_REACH};
use super::{Location, Power, Province, Provinces, Terrain};

/// An army or a fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum UnitKind {
    /// Moves over land, or by convoy.
    Army,
    /// Moves at sea and along coasts.
    Fleet,
}

impl UnitKind {
    /// The provinces that such a unit can step to from `from`, with no convoy.
    #[inline]
    pub fn reach(self, from: impl Into<Location>) -> Provinces {
        match self {
            UnitKind::Army => ARMY_REACH[from.into().province() as usize],
            UnitKind::Fleet => FLEET_REACH[from.into().index()],
        }
    }

    /// Whether such a unit can stand there. A fleet needs a coast where there are two.
    pub fn fits(self, location: Location) -> bool {
        let (province, named) = (location.province(), location.coast().is_some());
        match self {
            UnitKind::Army => province.terrain() != Terrain::Sea && !named,
            UnitKind::Fleet => {
                province.terrain() != Terrain::Land
                    && named == Location::coasts_of(province).is_some()
            }
        }
    }
}

/// A piece on the board. It prints as in orders: `A PAR`, `F STP/SC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit {
    /// Whose it is.
    pub power: Power,
    /// Army or fleet.
    pub kind: UnitKind,
    /// Where it stands.
    pub location: Location,
}

impl Unit {
    /// An army of `power`.
    #[inline]
    pub fn army(power: Power, province: Province) -> Unit {
        Unit { power, kind: UnitKind::Army, location: province.into() }
    }

    /// A fleet of `power`.
    #[inline]
    pub fn fleet(power: Power, location: impl Into<Location>) -> Unit {
        Unit { power, kind: UnitKind::Fleet, location: location.into() }
    }

    /// The province it stands in.
    #[inline]
    pub fn province(self) -> Province {
        self.location.province()
    }

    /// The provinces it can step to, with no convoy. It can support in the same ones.
    #[inline]
    pub fn reach(self) -> Provinces {
        self.kind.reach(self.location)
    }

    /// Where it can step to, with no convoy. Two coasts of a province are two steps.
    pub fn steps(self) -> impl Iterator<Item = Location> + Clone {
        self.reach().iter().flat_map(move |to| self.landings(to)).flatten()
    }

    /// Where it would stand after a step into `to`, which it must reach.
    #[inline]
    pub(super) fn landings(self, to: Province) -> [Option<Location>; 2] {
        match (self.kind, Location::coasts_of(to)) {
            (UnitKind::Fleet, Some(coasts)) => coasts.map(|coast| {
                UnitKind::Fleet.reach(coast).contains(self.province()).then_some(coast)
            }),
            _ => [Some(to.into()), None],
        }
    }
}

impl fmt::Display for Unit {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.kind == UnitKind::Army { "A " } else { "F " })?;
        f.write_str(self.location.code())
    }
}
