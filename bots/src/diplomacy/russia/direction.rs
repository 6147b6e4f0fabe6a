//! The attack direction.

use stallmanite_sdk::diplomacy::Province::{self, *};
use stallmanite_sdk::diplomacy::{Location, Power, Provinces, Unit, UnitKind};

use super::Board;

/// The land provinces, by their leftmost point.
const WEST_TO_EAST: [Province; 56] = [
    Naf, Por, Spa, Bre, Wal, Gas, Lvp, Cly, Mar, Par, Lon, Edi, Pic, Yor, Bur, Bel, Hol, Tun, Pie,
    Ruh, Mun, Kie, Nwy, Ven, Tus, Tyr, Den, Rom, Ber, Boh, Apu, Sil, Swe, Nap, Tri, Vie, Pru, Bud,
    War, Gal, Alb, Ser, Gre, Fin, Lvn, Rum, Bul, Stp, Mos, Ukr, Con, Smy, Sev, Ank, Syr, Arm,
];

/// Whether `step` lies in the unit's attack direction.
pub fn leads(board: &Board, unit: Unit, step: Location) -> bool {
    let russian = match unit.kind {
        _ if board.me != Power::Russia => None,
        UnitKind::Fleet => for_fleet(unit.location).map(Provinces::of),
        UnitKind::Army => Some(for_army(board, unit.province())),
    };
    russian.map_or_else(
        || nears_a_foreign_centre(board, unit, step),
        |to| to.contains(step.province()),
    )
}

fn for_fleet(at: Location) -> Option<&'static [Province]> {
    Some(match at.province() {
        // Northern waters.
        Stp if at == Location::STP_NC => &[Bar, Nwy],
        Stp => &[Bot, Lvn, Fin],
        Bot => &[Swe, Bal],
        Swe => &[Nwy, Ska, Den, Bal],
        Bal => &[Ber, Den, Swe, Kie],
        Nwg => &[Nth, Edi, Nao],
        Lvn => &[Bal, Pru],
        Pru => &[Ber, Bal],
        Ber => &[Kie, Bal],
        Kie => &[Hol, Hel, Den],
        Den => &[Hel, Nth],
        Ska => &[Den, Nth],
        Hel => &[Nth, Hol],
        Nao | Eng => &[Mao],
        Nth => &[Eng],
        // Southern waters.
        Sev | Arm | Ank => &[Bla],
        Bul if at == Location::BUL_EC => &[Bla],
        Bla => &[Con],
        Con => &[Bla, Aeg],
        Aeg | Eas => &[Ion],
        Ion => &[Adr, Tys, Tun, Nap],
        Tun => &[Wes, Tys],
        Tys => &[Lyo, Wes],
        _ => return None,
    })
}

fn for_army(board: &Board, at: Province) -> Provinces {
    let turkey_is_hostile = board.enemy_centres.intersects(Provinces::of(&[Ank, Smy]));
    if at == Sev && board.free.contains(Arm) && turkey_is_hostile {
        return Arm.into();
    }
    WEST_TO_EAST.into_iter().take_while(|&province| province != at).collect()
}

/// The general direction.
fn nears_a_foreign_centre(board: &Board, unit: Unit, step: Location) -> bool {
    let distance = |location| Unit { location, ..unit }.distance(board.foreign_centres());
    distance(step).zip(distance(unit.location)).is_some_and(|(after, before)| after < before)
}
