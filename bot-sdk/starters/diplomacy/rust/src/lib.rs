//! A Diplomacy bot that sends each unit towards the nearest centre it does not own.
//!
//! It never supports or defends. Those are the first things to add.

use stallmanite_sdk::diplomacy::{self, Location, Position, Power, Provinces, Unit};
use stallmanite_sdk::{bot, log, random};

bot!(play);

/// The referee calls this in every phase in which our power has something to order.
fn play() {
    let (me, position) = (diplomacy::power(), diplomacy::position());
    if position.phase().is_movement() {
        advance(me, &position);
    } else if position.phase().is_retreat() {
        for unit in position.dislodged().filter(|unit| unit.power == me) {
            diplomacy::order(position.legal_orders(unit)[0]);
        }
    } else {
        build(me, &position);
    }
}

fn advance(me: Power, position: &Position) {
    let wanted = Provinces::CENTRES - position.centres(me);
    // Two of our units that move to one province only bounce.
    let mut taken = position.occupied_by(me);
    for unit in position.units_of(me) {
        let distance =
            |location: Location| Unit { location, ..unit }.distance(wanted).unwrap_or(99);
        let open = unit.steps().filter(|to| !taken.contains(to.province()));
        // A centre changes hands only if we still stand in it after the autumn.
        match open.min_by_key(|&to| (distance(to), random(100))) {
            Some(to) if !wanted.contains(unit.province()) => {
                log!("{unit} heads for {to}");
                taken.insert(to.province());
                diplomacy::order(unit.move_to(to));
            }
            _ => diplomacy::order(unit.hold()),
        }
    }
}

/// When we must remove units instead, the rules pick those farthest from home.
fn build(me: Power, position: &Position) {
    let mut builds = position.legal_builds(me);
    for _ in 0..position.builds_due(me) {
        let chosen = builds[random(builds.len() as i32) as usize];
        diplomacy::order(chosen);
        builds
            .retain(|other| other.unit().map(Unit::province) != chosen.unit().map(Unit::province));
    }
}

#[cfg(test)]
mod tests {
    use stallmanite_sdk::diplomacy::testing::Game;

    use super::*;

    #[test]
    fn grows_when_the_others_stand_still() {
        let centres = Game::new(1).play(|power| {
            if power == Power::France {
                play();
            }
        });
        assert!(centres[Power::France] > 5);
    }
}
