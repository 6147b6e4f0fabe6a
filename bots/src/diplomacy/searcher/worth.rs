//! What a place, and a whole position, is worth to one power.

use stallmanite_sdk::diplomacy::{
    Location, Position, Power, Province, Provinces, Stage, Unit, UnitKind,
};

/// A centre that will be ours when the year ends, and one that we only stand in after spring.
const CENTRE: i32 = 1000;
const CENTRE_IN_SPRING: i32 = 450;
/// A unit that was not dislodged.
const UNIT: i32 = 400;
/// The pull of a centre on a unit, by the steps between them.
const PULL: [i32; 8] = [120, 70, 32, 15, 8, 4, 2, 1];

pub struct Worth {
    power: Power,
    owned: Provinces,
    centre: i32,
    /// By the kind of unit, then by location.
    places: [[i32; Location::COUNT]; 2],
}

impl Worth {
    pub fn to(power: Power, position: &Position) -> Worth {
        let owned = position.centres(power);
        let foes = position.occupied() - position.occupied_by(power);
        let reached = position.units_in(foes).fold(foes, |all, unit| all | unit.reach());
        let targets = (Provinces::CENTRES - owned) | (owned & reached);

        // Only the places that the power could be in after this phase are ever asked for.
        let mut places = [[0; Location::COUNT]; 2];
        let builds = position.legal_builds(power).into_iter().filter_map(|build| build.unit());
        let dislodged = position.dislodged().filter(|unit| unit.power == power);
        for unit in position.units_of(power).chain(dislodged).chain(builds) {
            let ferried = position.convoy_reach(unit).iter().map(Location::from);
            for location in unit.steps().chain([unit.location]).chain(ferried) {
                let place = &mut places[unit.kind as usize][location.index()];
                if *place == 0 {
                    *place = 1 + pull(unit.kind, location, targets, foes);
                }
            }
        }
        let is_spring = position.phase().stage == Stage::Spring;
        Worth { power, owned, centre: if is_spring { CENTRE_IN_SPRING } else { CENTRE }, places }
    }

    /// How much the unit would like to stand where it does.
    pub fn of_unit(&self, unit: Unit) -> i32 {
        let is_gain = (Provinces::CENTRES - self.owned).contains(unit.province());
        self.of_place(unit) + if is_gain { self.centre / 4 } else { 0 }
    }

    fn of_place(&self, unit: Unit) -> i32 {
        self.places[unit.kind as usize][unit.location.index()]
    }

    /// The position after the movement that this was made for.
    pub fn of_position(&self, next: &Position) -> i32 {
        let ours = next.occupied_by(self.power);
        let centres = (self.owned - next.occupied()) | (ours & Provinces::CENTRES);
        let units: i32 = next.units_in(ours).map(|unit| UNIT + self.of_place(unit)).sum();
        units + self.centre * centres.len() as i32
    }
}

/// Centres pull less when a foe stands in them.
fn pull(kind: UnitKind, from: Location, targets: Provinces, foes: Provinces) -> i32 {
    let of = |centre: Province| {
        let pull = kind.distance(from, centre).and_then(|steps| PULL.get(steps as usize));
        pull.map_or(0, |pull| pull * if foes.contains(centre) { 2 } else { 3 })
    };
    targets.iter().map(of).sum::<i32>() / 5
}
