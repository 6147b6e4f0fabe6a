//! Builds and removals.

use std::cmp::Reverse;

use stallmanite_sdk::diplomacy::Province::*;
use stallmanite_sdk::diplomacy::{Location, Power, Provinces, Unit, UnitKind};

use super::priorities::first_line;
use super::terms::is_southern;
use super::{Board, give};
use crate::diplomacy::lot::shuffled;

/// The builds still to be made, and the power's units with those already ordered.
pub struct Builds {
    due: usize,
    sites: Provinces,
    units: Vec<Unit>,
}

impl Builds {
    pub fn new(board: &Board) -> Builds {
        let (due, sites) =
            (board.position.builds_due(board.me), board.position.build_sites(board.me));
        Builds { due, sites, units: board.units().collect() }
    }

    /// Builds `unit` if a build is due and its site is owned, free and unused.
    pub fn offer(&mut self, unit: Unit, rule: &str) {
        if self.due > 0 && self.sites.contains(unit.province()) {
            self.due -= 1;
            self.sites.remove(unit.province());
            self.units.push(unit);
            give(unit.build(), rule);
        }
    }

    fn fleets(&self) -> impl Iterator<Item = Unit> {
        self.units.iter().copied().filter(|unit| unit.kind == UnitKind::Fleet)
    }
}

pub fn build(board: &Board) {
    match board.me {
        Power::Russia => build_for_russia(board, Builds::new(board)),
        _ => build_for_another_power(board, Builds::new(board)),
    }
}

fn build_for_russia(board: &Board, mut builds: Builds) {
    let (me, centres) = (board.me, board.own_centres.len());
    for site in shuffled(me.homes() & board.threatened) {
        builds.offer(Unit::army(me, site), "builds, line 1: a threatened home centre");
    }
    if centres >= 7 && builds.fleets().filter(|&fleet| is_southern(fleet)).count() <= 2 {
        builds.offer(Unit::fleet(me, Sev), "builds, line 2: few southern fleets");
    }
    if centres >= 11 && builds.fleets().filter(|&fleet| !is_southern(fleet)).count() <= 2 {
        builds.offer(Unit::fleet(me, Location::STP_NC), "builds, line 3: few northern fleets");
    }
    for site in [War, Mos, Sev, Stp] {
        builds.offer(Unit::army(me, site), "builds, line 4: armies");
    }
}

fn build_for_another_power(board: &Board, mut builds: Builds) {
    let me = board.me;
    for (sites, rule) in [
        (me.homes() & board.threatened, "builds: a threatened home centre"),
        (me.homes() - board.threatened, "builds: another home centre"),
    ] {
        for site in shuffled(sites) {
            let fleets = builds.fleets().count();
            let needs_fleet = me == Power::England || builds.units.len() - fleets > 2 * fleets;
            match needs_fleet && Provinces::COASTAL.contains(site) {
                true => builds.offer(Unit::fleet(me, site), rule),
                false => builds.offer(Unit::army(me, site), rule),
            }
        }
    }
}

pub fn remove(board: &Board) {
    const LINES: [&str; 4] = [
        "removals, line 1: outside the centres, and farthest from home",
        "removals, line 2: in an unthreatened centre",
        "removals, line 3: in a singly threatened centre",
        "removals, line 4: in a doubly threatened centre",
    ];
    let line = |unit: Unit| {
        let at = unit.province();
        first_line([
            !at.is_centre(),
            !board.threatened.contains(at),
            !board.doubly_threatened.contains(at),
        ])
    };
    // The sort is stable, so ties stay as drawn.
    let mut units = shuffled(board.units());
    units.sort_by_key(|&unit| match line(unit) {
        1 => (1, Reverse(unit.distance(board.me.homes()).unwrap_or(u32::MAX))),
        line => (line, Reverse(0)),
    });
    for unit in units.into_iter().take(board.position.removals_due(board.me)) {
        give(unit.disband(), LINES[line(unit) - 1]);
    }
}
