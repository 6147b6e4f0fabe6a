//! Lists of legal orders.

use super::{Location, Order, Position, Power, Provinces, Unit, UnitKind, convoy};

impl Position {
    /// Every order that `unit` may be given in this phase, each once. A support is listed with no
    /// coast, which counts for either.
    pub fn legal_orders(&self, unit: Unit) -> Vec<Order> {
        let mut orders = Vec::new();
        if self.phase().is_retreat() {
            if self.dislodged().any(|dislodged| dislodged == unit) {
                let open = self.retreats(unit);
                let steps = unit.steps().filter(|to| open.contains(to.province()));
                orders.extend(steps.map(|to| unit.retreat_to(to)));
                orders.push(unit.disband());
            }
        } else if self.unit_at(unit.province()) == Some(unit) {
            if self.phase().is_movement() {
                orders.reserve(32);
                orders.push(unit.hold());
                orders.extend(unit.steps().map(|to| unit.move_to(to)));
                orders.extend(self.convoy_reach(unit).iter().map(|to| unit.move_via_convoy(to)));
                self.list_supports(unit, &mut orders);
                self.list_convoys(unit, &mut orders);
            } else if self.removals_due(unit.power) > 0 {
                orders.push(unit.disband());
            }
        }
        orders
    }

    /// Every build open to `power` in this phase. It may order [`builds_due`](Self::builds_due)
    /// of them, one to a province.
    pub fn legal_builds(&self, power: Power) -> Vec<Order> {
        let mut builds = Vec::new();
        if self.builds_due(power) == 0 {
            return builds;
        }
        for site in self.build_sites(power) {
            builds.push(Unit::army(power, site).build());
            if let Some(coasts) = Location::coasts_of(site) {
                builds.extend(coasts.map(|coast| Unit::fleet(power, coast).build()));
            } else if Provinces::COASTAL.contains(site) {
                builds.push(Unit::fleet(power, site).build());
            }
        }
        builds
    }

    fn list_supports(&self, unit: Unit, orders: &mut Vec<Order>) {
        let reach = unit.reach();
        let near = reach | reach.neighbours();
        let may_embark = (self.fleets_at_sea().neighbours() & Provinces::COASTAL) - self.fleets();
        for other in self.units_in((near | may_embark) - unit.province()) {
            if reach.contains(other.province()) {
                orders.push(unit.support_hold(other));
            }
            let shared = reach & (other.reach() | self.convoy_reach_without(other, unit));
            orders.extend(shared.iter().map(|to| unit.support_move(other, to)));
        }
    }

    fn list_convoys(&self, unit: Unit, orders: &mut Vec<Order>) {
        let (sea, fleets) = (unit.province(), self.fleets_at_sea());
        if !fleets.contains(sea) {
            return;
        }
        let shores = convoy::shores(sea, fleets) | (sea.neighbours() & Provinces::COASTAL);
        for army in self.units_in(shores).filter(|other| other.kind == UnitKind::Army) {
            let served = shores.filter(|to| convoy::needs(sea, army.province(), to, fleets));
            orders.extend(served.iter().map(|to| unit.convoy(army, to)));
        }
    }
}
