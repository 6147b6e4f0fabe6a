//! Sets of orders, one for each unit: a first one, and small changes to it.

use stallmanite_sdk::diplomacy::{Location, Order, Position, Province, Provinces, Unit, UnitKind};
use stallmanite_sdk::random;

use super::worth::Worth;
use crate::diplomacy::lot::{draw, shuffled};

/// Each unit heads for a place that it likes, or helps the one that chose it first.
pub fn plausible(position: &Position, units: Provinces, worth: &Worth) -> Vec<Order> {
    let mut plan: Vec<Order> = Vec::new();
    for unit in shuffled(position.units_in(units)) {
        let free = |to: &Location| !units.contains(to.province());
        let to = liked(unit, unit.steps().filter(free).chain([unit.location]), worth);
        let first = plan.iter().find(|order| moves_to(**order) == Some(to.province()));
        plan.push(match first {
            Some(&first) => support(unit, first),
            None if to == unit.location => unit.hold(),
            None => unit.move_to(to),
        });
    }
    plan
}

/// The plan with another order for one unit, and perhaps help for it from those near.
pub fn changed(plan: &[Order], position: &Position, worth: &Worth) -> Vec<Order> {
    let mut plan = plan.to_vec();
    let at = random(plan.len() as i32) as usize;
    let unit = unit_of(plan[at]);
    let order = match random(8) {
        0 => unit.hold(),
        1 | 2 => {
            let others = plan.iter().filter(|&&other| unit_of(other) != unit);
            let helped = draw(others.filter(|&&other| unit.reach().contains(aim(other))));
            helped.map_or(unit.hold(), |&other| support(unit, other))
        }
        3 if let Some(order) = convoy(unit, &mut plan, position, worth) => order,
        _ => unit.move_to(liked(unit, unit.steps(), worth)),
    };
    plan[at] = order;
    if matches!(order, Order::Hold { .. } | Order::Move { via_convoy: false, .. }) {
        let may_help = |other: &&mut Order| {
            let helper = unit_of(**other);
            helper != unit && helper.reach().contains(aim(order))
        };
        let is_contested = position
            .units_in(aim(order).neighbours() | aim(order))
            .any(|it| it.power != unit.power);
        for other in plan.iter_mut().filter(may_help) {
            if is_contested && random(2) == 0 {
                *other = support(unit_of(*other), order);
            }
        }
    }
    // A unit that stands in the way moves on, and a helper follows what its friend now does.
    let blocker = plan.iter().position(|&other| Some(unit_of(other).province()) == moves_to(order));
    if let Some(blocker) = blocker.filter(|&other| moves_to(plan[other]).is_none()) {
        let other = unit_of(plan[blocker]);
        plan[blocker] = other.move_to(liked(other, other.steps(), worth));
    }
    mended(&plan)
}

/// Has one of our fleets carry an army across its sea.
fn convoy(army: Unit, plan: &mut [Order], position: &Position, worth: &Worth) -> Option<Order> {
    let seas = army.province().neighbours() & Provinces::SEAS & position.occupied_by(army.power);
    let fleet = draw(position.units_in(seas)).filter(|_| army.kind == UnitKind::Army)?;
    let shores = (fleet.reach() & Provinces::COASTAL) - army.province() - army.reach();
    (!shores.is_empty()).then_some(())?;
    let to = liked(army, shores.iter().map(Location::from), worth);
    *plan.iter_mut().find(|order| unit_of(**order) == fleet)? = fleet.convoy(army, to);
    Some(army.move_via_convoy(to))
}

fn mended(plan: &[Order]) -> Vec<Order> {
    let mend = |&order: &Order| {
        let unit = unit_of(order);
        let Some(&helped) = plan.iter().find(|other| other.unit() == order.other()) else {
            return order;
        };
        match order {
            Order::Convoy { to, .. } if moves_to(helped) == Some(to.province()) => order,
            _ if unit.reach().contains(aim(helped)) => support(unit, helped),
            _ => unit.hold(),
        }
    };
    plan.iter().map(mend).collect()
}

/// One of the places, the better ones more often.
fn liked(unit: Unit, places: impl Iterator<Item = Location>, worth: &Worth) -> Location {
    let liking =
        |&location: &Location| worth.of_unit(Unit { location, ..unit }) * (20 + random(80));
    places.max_by_key(liking).unwrap_or(unit.location)
}

fn support(unit: Unit, order: Order) -> Order {
    match moves_to(order) {
        Some(to) => unit.support_move(unit_of(order), to),
        None => unit.support_hold(unit_of(order)),
    }
}

fn moves_to(order: Order) -> Option<Province> {
    order.destination().filter(|_| matches!(order, Order::Move { .. })).map(Location::province)
}

/// Where the unit means to end.
fn aim(order: Order) -> Province {
    moves_to(order).unwrap_or(unit_of(order).province())
}

fn unit_of(order: Order) -> Unit {
    order.unit().expect("a plan waives nothing")
}
