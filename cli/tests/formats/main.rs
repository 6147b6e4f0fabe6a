//! `stallmanite tournament` and `stallmanite compare`, through the real program.

#[path = "../support/mod.rs"]
mod support;

mod compare;
mod diplomacy;
mod hand_ins;
mod tournament;

use std::path::Path;

use serde_json::Value;

const PASSES: &str = r#"(module (memory (export "memory") 1) (func (export "IaMain")))"#;
const CRASHES: &str =
    r#"(module (memory (export "memory") 1) (func (export "IaMain") unreachable))"#;

/// Runs `stallmanite` with arguments that hold no spaces.
fn run(folder: &Path, line: &str) -> support::Ran {
    support::run(folder, line.split(' '))
}

/// One field of each object in a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
