//! Diplomacy, through the real programs and the sandbox.

mod adjudicate;
mod ask;
mod commands;
mod contest;
mod house;
mod referee;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use serde_json::Value;

/// Runs `stallmanite` with a file that holds `input` as its last argument.
fn run_on(args: &[&str], input: impl AsRef<[u8]>) -> support::Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input.jsonl"), input).unwrap();
    support::run(folder.path(), [args, &["input.jsonl"]].concat())
}

/// Runs `stallmanite` with arguments that hold no spaces.
fn run(folder: &Path, args: &str) -> support::Ran {
    support::run(folder, args.split(' '))
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A bot in WebAssembly text. `$order` takes an order's bytes as an `i64`, so last byte first.
fn wat(turn: &str) -> String {
    format!(
        r#"(module
            (import "stallmanite_diplomacy_v1" "order" (func $order (param i64)))
            (import "stallmanite_diplomacy_v1" "watch" (func $watch (param i32 i32)))
            (memory (export "memory") 1)
            (func (export "IaMain") {turn}))"#
    )
}
