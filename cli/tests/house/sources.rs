//! The checked-in modules are their sources. After a change, run `scripts/build-house-bots`.

use serde_json::json;
use stallmanite_bots::conveyor::ALL;
use stallmanite_kit::house;
use stallmanite_referee::Registry;
use stallmanite_sdk::conveyor::Seat::{self, Blue, Red, Yellow};

use crate::table::{Table, house_bot};

#[test]
fn every_module_has_a_source() {
    let mut names: Vec<_> = ALL.iter().map(|bot| bot.name).collect();
    names.sort_unstable();
    assert_eq!(house::names("conveyor"), names);
}

#[test]
fn every_module_plays_as_its_source_does() {
    let tables = [
        Table::new(1, json!({}), &[Blue]),
        Table::new(2, json!({"duration": 45}), &Seat::ALL),
        Table::new(3, json!({"duration": 20, "local_size": 3}), &[Red, Yellow]),
        Table::new(4, json!({"duration": 20, "local_size": 8}), &[Red, Yellow]),
        Table::new(5, json!({"duration": 15, "local_size": 9, "throw_intervals": [1]}), &[Red]),
    ];
    for bot in ALL {
        let module = house_bot(bot.name);
        for table in &tables {
            let source = table.native_actions(bot.play);
            table.assert_same_game(bot.name, &table.sandboxed_actions(&module), &source);
        }
    }
}

#[test]
fn every_games_modules_are_small_and_name_no_other_game_or_local_folder() {
    for game in Registry::built_in().games() {
        for name in house::names(game.name()) {
            let module = house::module(game.name(), &name).unwrap();
            assert!(module.len() < 128 << 10, "{name} is {} bytes", module.len());
            let text = String::from_utf8_lossy(&module);
            for other in Registry::built_in().games().iter().filter(|&other| other != game) {
                assert!(!text.contains(&format!("stallmanite_{}", other.name())), "{name}");
            }
            // The standard library's own paths are the same on every machine.
            let readable = text.split(|c: char| !c.is_ascii_graphic());
            for path in readable.filter(|word| word.starts_with('/') && word.contains(".rs")) {
                assert!(path.starts_with("/rust"), "{name} holds {path}");
            }
        }
    }
}
