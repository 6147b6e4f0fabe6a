//! Routes over chains of fleets. `fleets` is always a set of seas.

use super::{Position, Province, Provinces, Unit, UnitKind};

impl Position {
    /// The provinces to which the fleets now at sea, of any power, could carry `army`.
    pub fn convoy_reach(&self, army: Unit) -> Provinces {
        match army.kind {
            UnitKind::Army => shores(army.province(), self.fleets_at_sea()),
            UnitKind::Fleet => Provinces::EMPTY,
        }
    }

    #[inline]
    pub(super) fn fleets_at_sea(&self) -> Provinces {
        self.fleets() & Provinces::SEAS
    }
}

/// The coastal provinces that chains of `fleets` join to `from`.
pub(super) fn shores(from: Province, fleets: Provinces) -> Provinces {
    let (mut touched, mut unused) = (Provinces::EMPTY, fleets);
    let mut frontier = from.neighbours() & unused;
    while !frontier.is_empty() {
        unused = unused - frontier;
        touched |= frontier.neighbours();
        frontier = touched & unused;
    }
    (touched & Provinces::COASTAL) - from
}

/// Whether some route from `from` to `to` would break without `fleet`.
pub(super) fn needs(fleet: Province, from: Province, to: Province, fleets: Provinces) -> bool {
    Provinces::COASTAL.contains(to) && from != to && continues(from, to, fleets, Some(fleet))
}

/// Searches the routes with no short cut, on which every fleet is needed, for one through `wanted`.
fn continues(at: Province, to: Province, fleets: Provinces, wanted: Option<Province>) -> bool {
    // Coming back to a sea that `at` borders would be a detour.
    let beyond = fleets - at.neighbours();
    (at.neighbours() & fleets).iter().any(|sea| {
        let wanted = wanted.filter(|&fleet| fleet != sea);
        if sea.neighbours().contains(to) {
            wanted.is_none()
        } else {
            wanted.is_none_or(|fleet| beyond.contains(fleet)) && continues(sea, to, beyond, wanted)
        }
    })
}
