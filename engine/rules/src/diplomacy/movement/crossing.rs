//! Which armies go by sea, and which of them land.

use super::{Movement, Verb};
use crate::diplomacy::{Province, Provinces, Unit, convoy};

impl Movement<'_> {
    /// The fleets ordered to carry `army` where it is going.
    fn carriers_of(&self, army: Province) -> Provinces {
        self.carriers.filter(|fleet| self.plan(fleet).other == army)
    }

    fn crosses(&self, army: Province, fleets: Provinces) -> bool {
        convoy::shores(army, fleets).contains(self.target(army))
    }

    /// Fills in `embarked`, `paradoxical` and `attackers`.
    pub(super) fn settle_convoys(&mut self) {
        for army in self.movers {
            let asked = self.plan(army).verb == Verb::MoveVia;
            if asked || !self.carriers.is_empty() {
                let fleets = self.carriers_of(army);
                if (asked || fleets.intersects(self.side(army))) && self.crosses(army, fleets) {
                    self.embarked.insert(army);
                    continue;
                }
            }
            let walks = |unit: Unit| unit.reach().contains(self.target(army));
            if !asked || self.position.unit_at(army).is_some_and(walks) {
                self.attackers.insert(army);
            }
        }

        let mut at_sea = self.embarked;
        while !at_sea.is_empty() {
            // An army still at sea may yet cut a support, so a fleet's fate has two bounds.
            let surely_cut = self.cut_by(self.attackers);
            let maybe_cut = surely_cut | self.cut_by(at_sea);
            let maybe_sunk = self.carriers.filter(|fleet| self.falls(fleet, surely_cut, maybe_cut));
            let surely_sunk = maybe_sunk.filter(|fleet| self.falls(fleet, maybe_cut, surely_cut));
            let landed =
                at_sea.filter(|army| self.crosses(army, self.carriers_of(army) - maybe_sunk));
            let mut stopped = (at_sea - landed)
                .filter(|army| !self.crosses(army, self.carriers_of(army) - surely_sunk));
            if landed.is_empty() && stopped.is_empty() {
                stopped = self.paradox(at_sea, maybe_sunk - surely_sunk, surely_cut);
                self.paradoxical |= stopped;
            }
            self.attackers |= landed;
            at_sea = at_sea - landed - stopped;
        }
    }

    /// Among armies that all wait for one another's landings, those that wait for nothing but
    /// what in turn waits for them. The others are only downstream of a paradox.
    fn paradox(&self, at_sea: Provinces, in_doubt: Provinces, surely_cut: Provinces) -> Provinces {
        let waits_for = |army: Province| {
            let fleets = self.carriers_of(army) & in_doubt;
            at_sea.filter(|other| {
                let cut = self.cut_by(other.into()) - surely_cut;
                cut.iter().any(|supporter| fleets.contains(self.target(supporter)))
            })
        };
        let upstream = |army: Province| {
            let (mut found, mut frontier) = (Provinces::EMPTY, Provinces::from(army));
            while !frontier.is_empty() {
                found |= frontier;
                frontier =
                    frontier.iter().fold(Provinces::EMPTY, |all, army| all | waits_for(army));
                frontier = frontier - found;
            }
            found
        };
        at_sea.filter(|army| upstream(army).iter().all(|other| upstream(other).contains(army)))
    }
}
