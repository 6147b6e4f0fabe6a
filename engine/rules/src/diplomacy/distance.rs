//! Distances on an empty board, worked out at compile time.

use super::borders::{ARMY_REACH, FLEET_REACH};
use super::{Location, Province, Provinces, Unit, UnitKind};

const NO_ROUTE: u8 = u8::MAX;

type Distances = [[u8; Province::COUNT]; Location::COUNT];

static BY_ARMY: Distances = all_distances(&ARMY_REACH, Province::COUNT);
static BY_FLEET: Distances = all_distances(&FLEET_REACH, Location::COUNT);

impl UnitKind {
    /// The fewest steps from `from` into `to` on an empty board, with no convoy, or `None` if
    /// there is no route.
    #[inline]
    pub fn distance(self, from: impl Into<Location>, to: Province) -> Option<u32> {
        let steps = match self {
            UnitKind::Army => BY_ARMY[from.into().province() as usize][to as usize],
            UnitKind::Fleet => BY_FLEET[from.into().index()][to as usize],
        };
        (steps != NO_ROUTE).then_some(steps.into())
    }
}

impl Unit {
    /// The [distance](UnitKind::distance) to a province, or to the nearest of a set.
    pub fn distance(self, to: impl Into<Provinces>) -> Option<u32> {
        to.into().iter().filter_map(|to| self.kind.distance(self.location, to)).min()
    }
}

/// A breadth-first search from each of the first `locations` locations.
const fn all_distances(reach: &[Provinces; Location::COUNT], locations: usize) -> Distances {
    let steps = step_masks(reach, locations);
    let mut table = [[NO_ROUTE; Province::COUNT]; Location::COUNT];
    let mut from = 0;
    while from < locations {
        let (mut seen, mut frontier, mut distance) = (0u128, 1u128 << from, 0);
        while frontier != 0 {
            seen |= frontier;
            let mut next = 0;
            while frontier != 0 {
                let at = frontier.trailing_zeros() as usize;
                frontier &= frontier - 1;
                next |= steps[at];
                let province = Location::from_index(at).unwrap().province() as usize;
                if table[from][province] == NO_ROUTE {
                    table[from][province] = distance;
                }
            }
            (frontier, distance) = (next & !seen, distance + 1);
        }
        from += 1;
    }
    table
}

/// For each location, a bit for each location one step away.
const fn step_masks(
    reach: &[Provinces; Location::COUNT],
    locations: usize,
) -> [u128; Location::COUNT] {
    let mut steps = [0; Location::COUNT];
    let mut to = 0;
    while to < locations {
        let target = Location::from_index(to).unwrap();
        // A fleet enters by a coast; it cannot come in on one and leave by the other.
        let needs_coast = locations > Province::COUNT
            && target.coast().is_none()
            && Location::coasts_of(target.province()).is_some();
        let mut from = 0;
        while from < locations && !needs_coast {
            let origin = Location::from_index(from).unwrap().province();
            if reach[from].contains(target.province()) && reach[to].contains(origin) {
                steps[from] |= 1 << to;
            }
            from += 1;
        }
        to += 1;
    }
    steps
}
