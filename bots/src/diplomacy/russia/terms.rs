//! The paper's definitions, as sets of provinces.

use stallmanite_sdk::diplomacy::Province::*;
use stallmanite_sdk::diplomacy::{Position, Power, Provinces, Unit};

const SOUTHERN_WATERS: Provinces = Provinces::of(&[Adr, Aeg, Bla, Eas, Ion, Lyo, Tys, Wes]);

/// The position as one power sees it. Dislodged units neither threaten nor occupy.
pub struct Board {
    pub me: Power,
    pub position: Position,
    /// No unit is there as the phase starts.
    pub free: Provinces,
    /// An enemy unit is there.
    pub enemies: Provinces,
    /// Centres, by who owns them and not by who stands in them.
    pub own_centres: Provinces,
    pub enemy_centres: Provinces,
    pub neutral_centres: Provinces,
    /// An enemy unit reaches it. Convoys are neither used nor feared.
    pub threatened: Provinces,
    /// Two units of one power reach it.
    pub doubly_threatened: Provinces,
}

impl Board {
    pub fn new(me: Power, position: Position) -> Board {
        let mut enemy_centres = Provinces::EMPTY;
        let (mut threatened, mut doubly_threatened) = (Provinces::EMPTY, Provinces::EMPTY);
        for enemy in Power::ALL.into_iter().filter(|&power| power != me) {
            enemy_centres |= position.centres(enemy);
            let mut reached = Provinces::EMPTY;
            for unit in position.units_of(enemy) {
                doubly_threatened |= reached & unit.reach();
                reached |= unit.reach();
            }
            threatened |= reached;
        }
        let own_centres = position.centres(me);
        Board {
            me,
            free: Provinces::ALL - position.occupied(),
            enemies: position.occupied() - position.occupied_by(me),
            own_centres,
            enemy_centres,
            neutral_centres: Provinces::CENTRES - own_centres - enemy_centres,
            threatened,
            doubly_threatened,
            position,
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.position.units_of(self.me)
    }

    pub fn foreign_centres(&self) -> Provinces {
        self.enemy_centres | self.neutral_centres
    }
}

/// A fleet on a coast is southern if it reaches a southern sea.
pub fn is_southern(fleet: Unit) -> bool {
    match Provinces::SEAS.contains(fleet.province()) {
        true => SOUTHERN_WATERS.contains(fleet.province()),
        false => fleet.reach().intersects(SOUTHERN_WATERS),
    }
}
