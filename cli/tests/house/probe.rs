//! One wrong answer anywhere changes a probe's actions, so equal games mean equal APIs.

#[path = "bots/probe.rs"]
mod twin;

use std::fs;

use serde_json::json;
use stallmanite_sdk::conveyor::Seat::{self, Blue, Green, Red, Yellow};

use crate::support;
use crate::table::{Table, load, rust_module};

#[test]
fn the_rust_twin_plays_as_probe_cpp_does_in_the_sandbox_and_natively() {
    let cpp = load(&fs::read(support::cpp_bot("probe")).unwrap());
    let rust = load(&rust_module("probe"));
    let mut tables = vec![
        Table::new(5, json!({}), &Seat::ALL),
        Table::new(6, json!({}), &[Red, Blue, Green]),
        Table::new((1 << 53) - 1, json!({}), &[Yellow]),
        Table::new(0, json!({"duration": 1, "throw_intervals": [1]}), &[Red, Green]),
    ];
    for size in 3..=9 {
        let settings = json!({"local_size": size, "duration": 67, "throw_intervals": [7, 1, 3]});
        tables.push(Table::new(size, settings.clone(), &Seat::ALL));
        tables.push(Table::new(size, settings, &[Blue, Yellow]));
    }
    for table in tables {
        let expected = table.sandboxed_actions(&cpp);
        table.assert_same_game("sandboxed twin", &table.sandboxed_actions(&rust), &expected);
        table.assert_same_game("native twin", &table.native_actions(twin::play), &expected);
    }
}
