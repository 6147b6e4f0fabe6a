//! Settings as organisers write them.

use serde_json::{Map, json};

use crate::*;

fn typed(assignment: &str) -> Result<Map<String, Value>, SettingError> {
    let given = Map::from_iter([Settings::parse_assignment(assignment)?]);
    Ok(Settings::new(Registry::default_game(), &given)?.to_json())
}

#[test]
fn the_defaults_are_the_documented_ones_and_read_back() {
    let defaults = Settings::defaults(Registry::default_game());
    let expected = json!({
        "local_size": 5, "duration": 300, "throw_intervals": [12, 8, 4], "fuel": 5_000_000,
        "memory_mib": 32, "stack": 2_000_000, "log_turn_kib": 4, "log_game_kib": 256,
        "module_kib": 4096, "compile_seconds": 20, "compile_mib": 2048, "backstop_ns": 5,
        "script_fuel_factor": 10, "turn_ms": 250, "bank_ms": 0, "data_mib": 16,
    });
    assert_eq!(json!(defaults.to_json()), expected);
    assert_eq!(settings(expected), defaults);
}

#[test]
fn values_are_read_as_people_type_them() {
    for (assignment, key, value) in [
        ("fuel=1_000_000", "fuel", json!(1_000_000)),
        ("fuel=2e6", "fuel", json!(2_000_000)),
        ("local-size = 7", "local_size", json!(7)),
        ("throw_intervals=6, 3", "throw_intervals", json!([6, 3])),
        ("throw_intervals=[6,3]", "throw_intervals", json!([6, 3])),
        ("throw_intervals=6", "throw_intervals", json!([6])),
    ] {
        assert_eq!(typed(assignment).unwrap()[key], value, "{assignment}");
    }
}

#[test]
fn an_unknown_or_impossible_setting_is_named() {
    for (assignment, field, problem) in [
        ("fuel", "fuel", "needs a value"),
        ("fuel=0", "fuel", "from 1 to"),
        ("fuel=-1", "fuel", "not -1"),
        ("fuel=1.5", "fuel", "whole number"),
        ("fuel=1e30", "fuel", "whole number"),
        ("fuel=5,000,000", "fuel", "whole number"),
        ("local_size=10", "local_size", "from 3 to 9"),
        ("throw_intervals=", "throw_intervals", "one for each round"),
        ("last_year=1910", "last_year", "the settings of conveyor are local_size, duration"),
    ] {
        let error = typed(assignment).unwrap_err();
        assert!(
            error.field == field && error.to_string().contains(problem),
            "{assignment}: {error}"
        );
    }
}

#[test]
fn a_packages_settings_are_the_same_with_its_files_and_without() {
    let manifest = "name = 'a'\nseats = ['red']\nmost_turns = 1";
    let files = [("game.toml", manifest), ("game.py", ""), ("lib/a.py", "")];
    let package = Package::new(files.map(|(path, text)| (path.into(), text.into()))).unwrap();
    let described = Description::of_manifest(package.manifest().clone(), package.sha256());
    let whole = Settings::defaults(&REFEREE.describe(&package).unwrap());
    assert_eq!(Settings::defaults(&described), whole);
    assert_ne!(whole.giving_up_after(1).unwrap(), whole);
}
