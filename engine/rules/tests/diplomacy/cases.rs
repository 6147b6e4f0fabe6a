//! Test cases and whole games whose results come from other adjudicators.

use serde_json::{Map, Value};
use stallmanite_rules::diplomacy::{Order, Position, Power, Unit};

use crate::support::shared;

/// Games of random legal orders, adjudicated by the Python package `diplomacy` 1.1.2.
const RANDOM_GAMES: &str = include_str!("random-games.jsonl");

fn entries(lists: &Value) -> impl Iterator<Item = (Power, &str)> {
    lists.as_object().into_iter().flatten().flat_map(|(power, list)| {
        list.as_array().unwrap().iter().map(|item| (power.parse().unwrap(), item.as_str().unwrap()))
    })
}

fn lists(items: impl Iterator<Item = (Power, String)>) -> Value {
    let mut items: Vec<_> = items.collect();
    items.sort();
    let mut lists = Map::new();
    for (power, item) in items {
        let list = lists.entry(power.name().to_uppercase()).or_insert(Value::Array(Vec::new()));
        list.as_array_mut().unwrap().push(item.into());
    }
    lists.into()
}

fn actual(position: &Position, key: &str) -> Value {
    let named = |unit: Unit| (unit.power, unit.to_string());
    match key {
        "phase" => position.phase().to_string().into(),
        "units" => lists(position.units().map(named)),
        "dislodged" => lists(position.dislodged().map(named)),
        "centers" => lists(Power::ALL.into_iter().flat_map(|power| {
            position.centres(power).iter().map(move |centre| (power, centre.to_string()))
        })),
        _ => panic!("unknown expectation {key}"),
    }
}

/// Checks every step of every case, and returns how many there were of each.
fn run(cases: &str, mut inspect: impl FnMut(&Position, &[Order])) -> (usize, usize) {
    let mut steps = 0;
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut position = Position::empty(case["phase"].as_str().unwrap().parse().unwrap());
        for (power, unit) in entries(&case["units"]) {
            position.place(Unit::parse(unit, power).unwrap()).unwrap();
        }
        for (power, centre) in entries(&case["centers"]) {
            position.set_owner(centre.parse().unwrap(), Some(power)).unwrap();
        }
        for step in case["steps"].as_array().unwrap() {
            let phase = position.phase();
            let orders: Vec<_> = entries(&step["orders"])
                .map(|(power, order)| Order::parse(order, power, &position).unwrap())
                .collect();
            inspect(&position, &orders);
            position.advance(&orders);
            for (key, expected) in step["expect"].as_object().unwrap() {
                assert_eq!(&actual(&position, key), expected, "{key} in {} {phase}", case["id"]);
            }
            steps += 1;
        }
    }
    (cases.lines().count(), steps)
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn every_datc_case_comes_out_right_from_shared() {
    let cases = shared("datc.jsonl");
    assert_eq!(run(&cases, |_, _| {}), (177, 194));
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn every_phase_of_the_real_games_comes_out_right_from_shared() {
    let games = shared("real-games.jsonl");
    assert_eq!(run(&games, |_, _| {}), (3, 159));
}

#[test]
fn every_phase_of_the_random_games_comes_out_right() {
    assert_eq!(run(RANDOM_GAMES, |_, _| {}), (12, 512));
}

#[test]
fn what_the_other_adjudicator_listed_as_legal_is_legal() {
    run(RANDOM_GAMES, |position, orders| {
        for &order in orders {
            assert!(
                position.check(order).is_ok(),
                "{order}: {:?} {position:?}",
                position.check(order)
            );
        }
    });
}
