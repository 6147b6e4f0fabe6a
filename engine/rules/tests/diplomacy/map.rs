use std::collections::BTreeSet;

use serde_json::Value;
use stallmanite_rules::diplomacy::Province::*;
use stallmanite_rules::diplomacy::{
    Location, Position, Power, Province, Provinces, Unit, UnitKind,
};

use crate::support::shared;

fn units(kind: UnitKind) -> impl Iterator<Item = Unit> {
    let locations = (0..Location::COUNT).filter_map(Location::from_index);
    locations.filter(move |&at| kind.fits(at)).map(move |location| Unit {
        power: Power::Italy,
        kind,
        location,
    })
}

fn borders(kind: UnitKind) -> BTreeSet<(String, String)> {
    let steps =
        |unit: Unit| unit.steps().map(move |to| (unit.location.to_string(), to.to_string()));
    units(kind).flat_map(steps).collect()
}

#[test]
fn borders_go_both_ways() {
    for (kind, count) in [(UnitKind::Army, 111), (UnitKind::Fleet, 141)] {
        let borders = borders(kind);
        assert_eq!(borders.len(), 2 * count);
        assert!(borders.iter().all(|(a, b)| borders.contains(&(b.clone(), a.clone()))));
    }
    assert_eq!(
        [Provinces::SEAS, Provinces::COASTAL, Provinces::CENTRES].map(Provinces::len),
        [19, 42, 34]
    );
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn the_map_is_the_standard_one_from_shared() {
    let map = shared("map.json");
    let map: Value = serde_json::from_str(&map).unwrap();
    for (kind, key) in [(UnitKind::Army, "army_borders"), (UnitKind::Fleet, "fleet_borders")] {
        let pairs: Vec<(String, String)> = serde_json::from_value(map[key].clone()).unwrap();
        let both_ways = pairs.into_iter().flat_map(|(a, b)| [(a.clone(), b.clone()), (b, a)]);
        assert_eq!(borders(kind), both_ways.collect());
    }
    for (i, province) in Province::ALL.into_iter().enumerate() {
        let facts = &map["provinces"][i];
        assert_eq!(
            (facts["code"].as_str(), facts["name"].as_str()),
            (Some(province.code()), Some(province.name()))
        );
        assert_eq!(facts["kind"], format!("{:?}", province.terrain()).to_lowercase());
        assert_eq!(facts["center"], province.is_centre());
        assert_eq!(facts["home"].as_str().map(|name| name.parse().unwrap()), province.home_of());
    }
    for power in Power::ALL {
        let mut units: Vec<_> =
            Position::opening().units_of(power).map(|unit| unit.to_string()).collect();
        units.sort();
        assert_eq!(map["starting_units"][power.name().to_uppercase()], Value::from(units));
    }
}

#[test]
fn a_distance_is_one_more_than_the_best_step_leaves() {
    for unit in units(UnitKind::Army).chain(units(UnitKind::Fleet)) {
        for to in Provinces::ALL - unit.province() {
            let after_a_step = unit.steps().filter_map(|step| unit.kind.distance(step, to)).min();
            assert_eq!(unit.distance(to), after_a_step.map(|steps| steps + 1), "{unit} to {to}");
        }
        assert_eq!(unit.distance(unit.province()), Some(0));
    }
}

#[test]
fn fleets_sail_round_and_armies_do_not_swim() {
    assert_eq!(UnitKind::Fleet.distance(Bar, Bot), Some(3));
    assert_eq!(UnitKind::Fleet.distance(Location::STP_SC, Bar), Some(4));
    assert_eq!(UnitKind::Army.distance(Par, Mos), Some(5));
    assert_eq!(UnitKind::Army.distance(Par, Lon), None);
    assert_eq!(UnitKind::Fleet.distance(Bre, Par), None);
}
