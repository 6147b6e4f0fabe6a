//! Which provinces touch.

use super::Province::{self, *};
use super::{Location, Provinces};

type Borders = &'static [(Province, &'static [Province])];

const ARMY_BORDERS: Borders = &[
    (Alb, &[Gre, Ser, Tri]),
    (Ank, &[Arm, Con, Smy]),
    (Apu, &[Nap, Rom, Ven]),
    (Arm, &[Ank, Sev, Smy, Syr]),
    (Bel, &[Bur, Hol, Pic, Ruh]),
    (Ber, &[Kie, Mun, Pru, Sil]),
    (Boh, &[Gal, Mun, Sil, Tyr, Vie]),
    (Bre, &[Gas, Par, Pic]),
    (Bud, &[Gal, Rum, Ser, Tri, Vie]),
    (Bul, &[Con, Gre, Rum, Ser]),
    (Bur, &[Bel, Gas, Mar, Mun, Par, Pic, Ruh]),
    (Cly, &[Edi, Lvp]),
    (Con, &[Ank, Bul, Smy]),
    (Den, &[Kie, Swe]),
    (Edi, &[Cly, Lvp, Yor]),
    (Fin, &[Nwy, Stp, Swe]),
    (Gal, &[Boh, Bud, Rum, Sil, Ukr, Vie, War]),
    (Gas, &[Bre, Bur, Mar, Par, Spa]),
    (Gre, &[Alb, Bul, Ser]),
    (Hol, &[Bel, Kie, Ruh]),
    (Kie, &[Ber, Den, Hol, Mun, Ruh]),
    (Lon, &[Wal, Yor]),
    (Lvn, &[Mos, Pru, Stp, War]),
    (Lvp, &[Cly, Edi, Wal, Yor]),
    (Mar, &[Bur, Gas, Pie, Spa]),
    (Mos, &[Lvn, Sev, Stp, Ukr, War]),
    (Mun, &[Ber, Boh, Bur, Kie, Ruh, Sil, Tyr]),
    (Naf, &[Tun]),
    (Nap, &[Apu, Rom]),
    (Nwy, &[Fin, Stp, Swe]),
    (Par, &[Bre, Bur, Gas, Pic]),
    (Pic, &[Bel, Bre, Bur, Par]),
    (Pie, &[Mar, Tus, Tyr, Ven]),
    (Por, &[Spa]),
    (Pru, &[Ber, Lvn, Sil, War]),
    (Rom, &[Apu, Nap, Tus, Ven]),
    (Ruh, &[Bel, Bur, Hol, Kie, Mun]),
    (Rum, &[Bud, Bul, Gal, Ser, Sev, Ukr]),
    (Ser, &[Alb, Bud, Bul, Gre, Rum, Tri]),
    (Sev, &[Arm, Mos, Rum, Ukr]),
    (Sil, &[Ber, Boh, Gal, Mun, Pru, War]),
    (Smy, &[Ank, Arm, Con, Syr]),
    (Spa, &[Gas, Mar, Por]),
    (Stp, &[Fin, Lvn, Mos, Nwy]),
    (Swe, &[Den, Fin, Nwy]),
    (Syr, &[Arm, Smy]),
    (Tri, &[Alb, Bud, Ser, Tyr, Ven, Vie]),
    (Tun, &[Naf]),
    (Tus, &[Pie, Rom, Ven]),
    (Tyr, &[Boh, Mun, Pie, Tri, Ven, Vie]),
    (Ukr, &[Gal, Mos, Rum, Sev, War]),
    (Ven, &[Apu, Pie, Rom, Tri, Tus, Tyr]),
    (Vie, &[Boh, Bud, Gal, Tri, Tyr]),
    (Wal, &[Lon, Lvp, Yor]),
    (War, &[Gal, Lvn, Mos, Pru, Sil, Ukr]),
    (Yor, &[Edi, Lon, Lvp, Wal]),
];

const FLEET_BORDERS: Borders = &[
    (Adr, &[Alb, Apu, Ion, Tri, Ven]),
    (Aeg, &[Bul, Con, Eas, Gre, Ion, Smy]),
    (Alb, &[Adr, Gre, Ion, Tri]),
    (Ank, &[Arm, Bla, Con]),
    (Apu, &[Adr, Ion, Nap, Ven]),
    (Arm, &[Ank, Bla, Sev]),
    (Bal, &[Ber, Bot, Den, Kie, Lvn, Pru, Swe]),
    (Bar, &[Nwg, Nwy, Stp]),
    (Bel, &[Eng, Hol, Nth, Pic]),
    (Ber, &[Bal, Kie, Pru]),
    (Bla, &[Ank, Arm, Bul, Con, Rum, Sev]),
    (Bot, &[Bal, Fin, Lvn, Stp, Swe]),
    (Bre, &[Eng, Gas, Mao, Pic]),
    (Cly, &[Edi, Lvp, Nao, Nwg]),
    (Con, &[Aeg, Ank, Bla, Bul, Smy]),
    (Den, &[Bal, Hel, Kie, Nth, Ska, Swe]),
    (Eas, &[Aeg, Ion, Smy, Syr]),
    (Edi, &[Cly, Nth, Nwg, Yor]),
    (Eng, &[Bel, Bre, Iri, Lon, Mao, Nth, Pic, Wal]),
    (Fin, &[Bot, Stp, Swe]),
    (Gas, &[Bre, Mao, Spa]),
    (Gre, &[Aeg, Alb, Bul, Ion]),
    (Hel, &[Den, Hol, Kie, Nth]),
    (Hol, &[Bel, Hel, Kie, Nth]),
    (Ion, &[Adr, Aeg, Alb, Apu, Eas, Gre, Nap, Tun, Tys]),
    (Iri, &[Eng, Lvp, Mao, Nao, Wal]),
    (Kie, &[Bal, Ber, Den, Hel, Hol]),
    (Lon, &[Eng, Nth, Wal, Yor]),
    (Lvn, &[Bal, Bot, Pru, Stp]),
    (Lvp, &[Cly, Iri, Nao, Wal]),
    (Lyo, &[Mar, Pie, Spa, Tus, Tys, Wes]),
    (Mao, &[Bre, Eng, Gas, Iri, Naf, Nao, Por, Spa, Wes]),
    (Mar, &[Lyo, Pie, Spa]),
    (Naf, &[Mao, Tun, Wes]),
    (Nao, &[Cly, Iri, Lvp, Mao, Nwg]),
    (Nap, &[Apu, Ion, Rom, Tys]),
    (Nth, &[Bel, Den, Edi, Eng, Hel, Hol, Lon, Nwg, Nwy, Ska, Yor]),
    (Nwg, &[Bar, Cly, Edi, Nao, Nth, Nwy]),
    (Nwy, &[Bar, Nth, Nwg, Ska, Stp, Swe]),
    (Pic, &[Bel, Bre, Eng]),
    (Pie, &[Lyo, Mar, Tus]),
    (Por, &[Mao, Spa]),
    (Pru, &[Bal, Ber, Lvn]),
    (Rom, &[Nap, Tus, Tys]),
    (Rum, &[Bla, Bul, Sev]),
    (Sev, &[Arm, Bla, Rum]),
    (Ska, &[Den, Nth, Nwy, Swe]),
    (Smy, &[Aeg, Con, Eas, Syr]),
    (Swe, &[Bal, Bot, Den, Fin, Nwy, Ska]),
    (Syr, &[Eas, Smy]),
    (Tri, &[Adr, Alb, Ven]),
    (Tun, &[Ion, Naf, Tys, Wes]),
    (Tus, &[Lyo, Pie, Rom, Tys]),
    (Tys, &[Ion, Lyo, Nap, Rom, Tun, Tus, Wes]),
    (Ven, &[Adr, Apu, Tri]),
    (Wal, &[Eng, Iri, Lon, Lvp]),
    (Wes, &[Lyo, Mao, Naf, Spa, Tun, Tys]),
    (Yor, &[Edi, Lon, Nth]),
];

/// For each of `Location::COASTS`.
const COAST_BORDERS: [&[Province]; 6] = [
    &[Bla, Con, Rum],
    &[Aeg, Con, Gre],
    &[Gas, Mao, Por],
    &[Lyo, Mao, Mar, Por, Wes],
    &[Bar, Nwy],
    &[Bot, Fin, Lvn],
];

/// Where an army can step, by location. Coasts mean nothing to it.
pub(super) static ARMY_REACH: [Provinces; Location::COUNT] = {
    let mut reach = table(ARMY_BORDERS);
    let mut i = 0;
    while i < Location::COASTS.len() {
        reach[Province::COUNT + i] = reach[Location::COASTS[i].province() as usize];
        i += 1;
    }
    reach
};

/// Where a fleet can step, by location. A province with two coasts has what either has.
pub(super) static FLEET_REACH: [Provinces; Location::COUNT] = {
    let mut reach = table(FLEET_BORDERS);
    let mut i = 0;
    while i < Location::COASTS.len() {
        let whole = Location::COASTS[i].province() as usize;
        reach[Province::COUNT + i] = Provinces::of(COAST_BORDERS[i]);
        reach[whole] = reach[whole].union(reach[Province::COUNT + i]);
        i += 1;
    }
    reach
};

pub(super) static NEIGHBOURS: [Provinces; Province::COUNT] = {
    let mut neighbours = [Provinces::EMPTY; Province::COUNT];
    let mut i = 0;
    while i < Province::COUNT {
        neighbours[i] = ARMY_REACH[i].union(FLEET_REACH[i]);
        i += 1;
    }
    neighbours
};

const fn table(borders: Borders) -> [Provinces; Location::COUNT] {
    let mut reach = [Provinces::EMPTY; Location::COUNT];
    let mut i = 0;
    while i < borders.len() {
        reach[borders[i].0 as usize] = Provinces::of(borders[i].1);
        i += 1;
    }
    reach
}
