//! Draws each order from the legal ones, all equally likely.

use stallmanite_sdk::diplomacy::{self, Order, Unit};

use super::lot::{draw, shuffled};

/// Plays one turn.
pub fn play() {
    let (me, position) = (diplomacy::power(), diplomacy::position());
    if !position.phase().is_winter() {
        let units =
            position.units_of(me).chain(position.dislodged().filter(|unit| unit.power == me));
        units.filter_map(|unit| draw(position.legal_orders(unit))).for_each(diplomacy::order);
        return;
    }

    for unit in shuffled(position.units_of(me)).into_iter().take(position.removals_due(me)) {
        diplomacy::order(unit.disband());
    }
    let site = |build: Order| build.unit().map(Unit::province);
    let mut builds = position.legal_builds(me);
    for _ in 0..position.builds_due(me) {
        let Some(&build) = draw(&builds) else { break };
        diplomacy::order(build);
        builds.retain(|&other| site(other) != site(build));
    }
}
