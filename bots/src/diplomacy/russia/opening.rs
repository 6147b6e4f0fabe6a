//! Russia's orders for 1901.

use stallmanite_sdk::diplomacy::Province::*;
use stallmanite_sdk::diplomacy::UnitKind::{Army, Fleet};
use stallmanite_sdk::diplomacy::{Location, Order, Power, Provinces, Unit};

use super::winter::Builds;
use super::{Board, give};

pub fn spring(board: &Board) {
    order_each(board, "spring 1901", |unit| match (unit.kind, unit.province()) {
        (Fleet, Stp) if unit.location == Location::STP_SC => Some(unit.move_to(Bot)),
        (Fleet, Sev) => Some(unit.move_to(Bla)),
        (Army, Mos) => Some(unit.move_to(Ukr)),
        (Army, War) => Some(unit.move_to(Gal)),
        _ => None,
    });
}

pub fn autumn(board: &Board) {
    let army_in =
        |province| board.units().find(|&unit| unit == Unit::army(Power::Russia, province));
    let warsaw_at_risk = Provinces::of(&[Pru, Sil]).intersects(board.position.occupied());
    let support_rumania = |unit: Unit| army_in(Ukr).map(|army| unit.support_move(army, Rum));
    let galicia_supports = !warsaw_at_risk && army_in(Gal).and_then(support_rumania).is_some();

    order_each(board, "autumn 1901", |unit| match (unit.kind, unit.province()) {
        (Fleet, Bot) => Some(unit.move_to(if board.free.contains(Den) { Swe } else { Bal })),
        (Army, Gal) if warsaw_at_risk => Some(unit.move_to(War)),
        (Army, War) if warsaw_at_risk => Some(unit.hold()),
        (Army, War) => Some(unit.move_to(Gal)),
        (Army, Ukr) => Some(unit.move_to(Rum)),
        (Army, Gal) => support_rumania(unit),
        (Fleet, Sev) if galicia_supports => Some(unit.move_to(Bla)),
        (Fleet, Bla) if galicia_supports => Some(unit.move_to(Ank)),
        (Fleet, Sev | Bla) => support_rumania(unit),
        _ => None,
    });
}

pub fn winter(board: &Board) {
    let (sites, rule) = match board.position.unit_at(Nwy) == Some(Unit::army(Power::England, Nwy)) {
        true => ([Stp, Sev, War, Mos], "winter 1901, with an English army in Norway"),
        false => ([Sev, War, Mos, Stp], "winter 1901"),
    };
    let mut builds = Builds::new(board);
    for site in sites {
        builds.offer(Unit::army(board.me, site), rule);
    }
}

fn order_each(board: &Board, rule: &str, listed: impl Fn(Unit) -> Option<Order>) {
    for unit in board.units() {
        match listed(unit) {
            Some(order) => give(order, rule),
            None => give(unit.hold(), "1901, no listed order fits"),
        }
    }
}
