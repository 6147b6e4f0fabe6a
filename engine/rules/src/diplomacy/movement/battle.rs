//! Strengths, cut supports, and which moves succeed.

use super::Movement;
use crate::diplomacy::{Province, Provinces};

impl Movement<'_> {
    #[inline]
    pub(super) fn attackers_of(&self, province: Province) -> Provinces {
        let near = self.attackers & (province.neighbours() | self.embarked);
        near.filter(|unit| self.target(unit) == province)
    }

    /// Whether `unit` and the one in its target are marching at each other, with no convoy.
    #[inline]
    pub(super) fn is_head_on(&self, unit: Province) -> bool {
        let (target, marching) = (self.target(unit), self.attackers - self.embarked);
        marching.contains(target) && self.target(target) == unit && marching.contains(unit)
    }

    /// One, plus the supports for `unit`'s move into `at` or its hold there, but for the `ignored`.
    #[inline]
    fn strength(&self, unit: Province, at: Province, ignored: Provinces) -> usize {
        let near = (self.supporters & at.neighbours()) - ignored;
        1 + near.iter().filter(|&supporter| self.plan(supporter).other == unit).count()
    }

    /// The strength with which `unit` tries to dislodge the unit in its target. No power
    /// dislodges its own unit or helps to.
    fn dislodging_strength(&self, unit: Province, cut: Provinces) -> usize {
        let target = self.target(unit);
        let defenders = self.side(target);
        if defenders.contains(unit) { 0 } else { self.strength(unit, target, cut | defenders) }
    }

    /// The strength of the best of `rivals` for `province`.
    fn best_of(&self, rivals: Provinces, province: Province, cut: Provinces) -> usize {
        rivals.iter().map(|rival| self.strength(rival, province, cut)).max().unwrap_or(0)
    }

    /// Whether the unit in `province`, which does not move, is dislodged. Each attacker is tried
    /// without the supports in `cut_for`, against opponents without those in `cut_against`.
    pub(super) fn falls(
        &self,
        province: Province,
        cut_for: Provinces,
        cut_against: Provinces,
    ) -> bool {
        let attackers = self.attackers_of(province);
        attackers.iter().any(|attacker| {
            let attack = self.dislodging_strength(attacker, cut_for);
            attack > self.strength(province, province, cut_against)
                && attack > self.best_of(attackers - attacker, province, cut_against)
        })
    }

    /// The supports that these attacks cut: not a power's own, nor one aimed at the attacker.
    pub(super) fn cut_by(&self, attackers: Provinces) -> Provinces {
        let mut cut = Provinces::EMPTY;
        for attacker in attackers {
            let victim = self.target(attacker);
            if self.supporters.contains(victim)
                && self.target(victim) != attacker
                && !self.side(attacker).contains(victim)
            {
                cut.insert(victim);
            }
        }
        cut
    }

    pub(super) fn cut_supports(&mut self) {
        let cut = self.cut_by(self.attackers);
        // A support aimed at its own attacker fails only if that attacker dislodges it.
        let dislodged = (self.supporters - cut).filter(|supporter| {
            let target = self.target(supporter);
            self.attackers.contains(target)
                && self.target(target) == supporter
                && self.falls(supporter, cut, cut)
        });
        self.cut = cut | dislodged;
    }

    pub(super) fn settle_moves(&mut self) {
        let mut wanted = Provinces::EMPTY;
        for attacker in self.attackers {
            let target = Provinces::from(self.target(attacker));
            self.contested |= wanted & target;
            wanted |= target;
        }
        let (mut settled, mut entered) = (Provinces::EMPTY, Provinces::EMPTY);
        for attacker in self.attackers {
            // Follow the units that each wait for the next to leave: they share the last one's
            // fate. Coming back to one of them means a ring, and a ring turns.
            let (mut unit, mut queue) = (attacker, Provinces::EMPTY);
            let succeeds = loop {
                if settled.contains(unit) {
                    break self.arrived.contains(unit);
                }
                if queue.contains(unit) {
                    break true;
                }
                queue.insert(unit);
                match self.fate(unit) {
                    Some(succeeds) => break succeeds,
                    None => unit = self.target(unit),
                }
            };
            settled |= queue;
            if succeeds {
                self.arrived |= queue;
                entered.insert(self.target(attacker));
            }
        }
        self.dislodged = (entered & self.position.occupied()) - self.arrived;
    }

    /// Whether the move succeeds, or `None` if it does just when the unit in its target leaves.
    #[inline]
    fn fate(&self, unit: Province) -> Option<bool> {
        let (target, cut) = (self.target(unit), self.cut);
        let rivals = match self.contested.contains(target) {
            true => self.attackers_of(target) - unit,
            false => Provinces::EMPTY,
        };
        let beats = |rivals: Provinces| {
            rivals.is_empty()
                || self.strength(unit, target, cut) > self.best_of(rivals, target, cut)
        };
        if !self.position.occupied().contains(target) {
            return Some(beats(rivals));
        }
        let head_on = self.is_head_on(unit);
        let attack = self.dislodging_strength(unit, cut);
        if attack > 1 {
            let defence = match (head_on, self.movers.contains(target)) {
                (true, _) => self.strength(target, unit, cut),
                (false, true) => 1,
                (false, false) => self.strength(target, target, cut),
            };
            if attack > defence && attack > self.best_of(rivals, target, cut) {
                return Some(true);
            }
        }
        if head_on || !self.attackers.contains(target) {
            return Some(false);
        }
        // If the occupant leaves by winning head-on, the loser no longer stands in the way.
        let rivals = if self.is_head_on(target) { rivals - self.target(target) } else { rivals };
        if beats(rivals) { None } else { Some(false) }
    }
}
