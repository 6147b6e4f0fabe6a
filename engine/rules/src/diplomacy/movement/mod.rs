//! The movement phase.
//!
//! It needs no guessing, because its questions can be asked in an order:
//!
//! 1. Which convoys get through? That turns only on battles for seas whose fleets stay put.
//! 2. Which supports are cut? That turns on 1, and on battles for provinces whose units stay put.
//! 3. Which moves succeed? Each turns at most on whether the unit ahead of it leaves.
//!
//! Everything is kept by province, so the sequence of the orders cannot matter.

mod battle;
mod crossing;
mod reports;

use super::retreat::Retreats;
use super::{Location, Order, Position, Province, Provinces, Report, Unit};

/// A unit's legal order. Units are named by the province they start in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Plan {
    verb: Verb,
    /// The unit supported or convoyed.
    other: Province,
    /// The province that the move, the support or the convoy is aimed at.
    target: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Hold,
    Move,
    MoveVia,
    Support,
    Convoy,
}

impl Plan {
    const HOLD: Plan =
        Plan { verb: Verb::Hold, other: Province::Adr, target: Location::from_index(0).unwrap() };

    /// The ordered unit's province and its plan, for an order that has been checked.
    #[inline]
    fn of(order: Order) -> (Province, Plan) {
        let plan = |verb, other: Unit, target| Plan { verb, other: other.province(), target };
        let (unit, plan) = match order {
            Order::Hold { unit } => (unit, Plan::HOLD),
            Order::Move { unit, to, via_convoy: false } => (unit, plan(Verb::Move, unit, to)),
            Order::Move { unit, to, via_convoy: true } => (unit, plan(Verb::MoveVia, unit, to)),
            Order::SupportHold { unit, other } => {
                (unit, plan(Verb::Support, other, other.location))
            }
            Order::SupportMove { unit, other, to } => (unit, plan(Verb::Support, other, to)),
            Order::Convoy { unit, other, to } => (unit, plan(Verb::Convoy, other, to)),
            _ => unreachable!(),
        };
        (unit.province(), plan)
    }
}

struct Movement<'a> {
    position: &'a Position,
    plans: [Plan; Province::COUNT],
    /// Units with one legal order, and units with several that differ.
    ordered: Provinces,
    conflicting: Provinces,
    /// Units with a legal move.
    movers: Provinces,
    /// Supporters and convoying fleets whose order matches the other unit's.
    supporters: Provinces,
    carriers: Provinces,
    /// Armies that go by sea, and those of them caught in a paradox.
    embarked: Provinces,
    paradoxical: Provinces,
    /// Movers that get as far as their target's border. The rest affect nothing.
    attackers: Provinces,
    /// Provinces that several attackers want.
    contested: Provinces,
    /// Supporters whose support does not count.
    cut: Provinces,
    /// Movers that succeed.
    arrived: Provinces,
    dislodged: Provinces,
}

pub(super) fn play(position: &mut Position, orders: &[Order], reports: Option<&mut Vec<Report>>) {
    let mut movement = Movement::new(position);
    movement.take_orders(orders);
    movement.settle_convoys();
    movement.cut_supports();
    movement.settle_moves();
    if let Some(reports) = reports {
        movement.report(orders, reports);
    }

    let retreats = movement.retreats();
    let Movement { plans, arrived, dislodged, .. } = movement;
    for province in dislodged {
        position.remove(province);
    }
    let mut waiting = arrived;
    for start in arrived {
        // Each unit that is put down picks up the one ahead of it, which has also moved.
        let mut carried = waiting.contains(start).then(|| position.remove(start)).flatten();
        while let Some(unit) = carried {
            waiting.remove(unit.province());
            let location = plans[unit.province() as usize].target;
            carried = position.remove(location.province());
            position.put(Unit { location, ..unit });
        }
    }
    if let Some(retreats) = retreats {
        position.retreats = retreats;
    }
}

impl<'a> Movement<'a> {
    #[inline]
    fn new(position: &'a Position) -> Movement<'a> {
        let none = Provinces::EMPTY;
        Movement {
            position,
            plans: [Plan::HOLD; Province::COUNT],
            ordered: none,
            conflicting: none,
            movers: none,
            supporters: none,
            carriers: none,
            embarked: none,
            paradoxical: none,
            attackers: none,
            contested: none,
            cut: none,
            arrived: none,
            dislodged: none,
        }
    }

    #[inline]
    fn plan(&self, unit: Province) -> Plan {
        self.plans[unit as usize]
    }

    #[inline]
    fn target(&self, unit: Province) -> Province {
        self.plan(unit).target.province()
    }

    /// Where the units of the same power as `unit` stand.
    #[inline]
    fn side(&self, unit: Province) -> Provinces {
        let unit = self.position.unit_at(unit);
        unit.map_or(Provinces::EMPTY, |unit| self.position.occupied_by(unit.power))
    }

    fn take_orders(&mut self, orders: &[Order]) {
        let mut helpers = Provinces::EMPTY;
        for &order in orders {
            let Ok(order) = self.position.check_movement(order) else { continue };
            let (unit, plan) = Plan::of(order);
            if self.ordered.contains(unit) {
                if self.plan(unit) != plan {
                    self.conflicting.insert(unit);
                }
                continue;
            }
            self.ordered.insert(unit);
            self.plans[unit as usize] = plan;
            match plan.verb {
                Verb::Hold => {}
                Verb::Move | Verb::MoveVia => self.movers.insert(unit),
                Verb::Support | Verb::Convoy => helpers.insert(unit),
            }
        }
        self.ordered = self.ordered - self.conflicting;
        self.movers = self.movers - self.conflicting;
        for helper in helpers - self.conflicting {
            match self.plan(helper) {
                plan if !self.matches(plan) => {}
                Plan { verb: Verb::Support, .. } => self.supporters.insert(helper),
                _ => self.carriers.insert(helper),
            }
        }
    }

    /// Whether the other unit does what this support or convoy expects of it.
    #[inline]
    fn matches(&self, Plan { other, target, .. }: Plan) -> bool {
        if !self.movers.contains(other) {
            return target.province() == other;
        }
        let actual = self.plan(other).target;
        target == actual || target == actual.province().into()
    }

    /// The dislodged units that have somewhere to go, if any unit is dislodged.
    fn retreats(&self) -> Option<Retreats> {
        if self.dislodged.is_empty() {
            return None;
        }
        // A unit beaten head-on leaves no standoff behind its victor.
        let beaten = |unit| self.is_head_on(unit) && self.arrived.contains(self.target(unit));
        let entered_or_fought_for: Provinces = self
            .attackers
            .iter()
            .filter(|&unit| !beaten(unit))
            .map(|unit| self.target(unit))
            .collect();
        let closed = (self.position.occupied() - self.arrived) | entered_or_fought_for;
        let mut retreats = Retreats::NONE;
        for unit in self.position.units_in(self.dislodged) {
            let overland = (self.attackers_of(unit.province()) & self.arrived) - self.embarked;
            let open = unit.reach() - closed - overland;
            if !open.is_empty() {
                retreats.add(unit, open);
            }
        }
        Some(retreats)
    }
}
