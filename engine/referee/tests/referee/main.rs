//! The referee through its public interface, on real wasmtime.

mod conveyor;
mod fuel;
mod fuzz;
mod modules;
mod replays;
mod scripts;
mod settings;
mod time;
mod turns;

use std::sync::LazyLock;

use serde_json::Value;
use stallmanite_referee::*;

static REFEREE: LazyLock<Referee> = LazyLock::new(|| {
    // Every test program shares the runtimes, which take minutes to compile.
    let runtimes = concat!(env!("CARGO_TARGET_TMPDIR"), "/runtimes");
    Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime)
        .unwrap()
        .with_runtime_dir(runtimes.as_ref())
});

fn settings(given: Value) -> Settings {
    Settings::new(Registry::default_game(), given.as_object().unwrap()).unwrap()
}

/// A module with every conveyor and common import, one page of memory, and the given fields.
fn module(fields: &str) -> Vec<u8> {
    wat::parse_str(format!(
        r#"(module
        (import "stallmanite_conveyor_v1" "watch" (func $watch (param i32 i32)))
        (import "stallmanite_conveyor_v1" "act" (func $act (param i32)))
        (import "stallmanite_conveyor_v1" "mark" (func $mark (param i32 i32 i32 i32 i32)))
        (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
        (import "stallmanite_v1" "save_int" (func $save_int (param i32 i32 i32)))
        (import "stallmanite_v1" "recover_int" (func $recover_int (param i32 i32) (result i64)))
        (import "stallmanite_v1" "save_tab" (func $save_tab (param i32 i32 i32 i32)))
        (import "stallmanite_v1" "recover_tab" (func $recover_tab (param i32 i32 i32 i32) (result i32)))
        (import "stallmanite_v1" "log" (func $log (param i32 i32)))
        (import "stallmanite_v1" "fuel_left" (func $fuel_left (result i64)))
        (import "stallmanite_v1" "bad_call" (func $bad_call (param i32 i32)))
        (import "stallmanite_v1" "panic" (func $panic (param i32 i32)))
        (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "fd_fdstat_get" (func $fd_fdstat_get (param i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
        (import "wasi_snapshot_preview1" "random_get" (func $random_get (param i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
        (memory (export "memory") 1)
        {fields})"#
    ))
    .unwrap()
}

fn entrant(name: &str, bytes: &[u8]) -> Entrant {
    let bot = REFEREE.check(bytes, &Settings::defaults(Registry::default_game())).unwrap();
    Entrant { name: name.into(), bot }
}

/// A bot whose turn is `body`.
fn bot(body: &str) -> Entrant {
    entrant("bot", &module(&format!(r#"(func $IaMain (export "IaMain") {body})"#)))
}

fn idle() -> Entrant {
    bot("")
}

fn erratic() -> Entrant {
    bot("(call $act (call $random (i32.const 6)))")
}

fn fixture(settings: &Settings, seed: u64, bots: &[Entrant]) -> Fixture {
    let seats = bots.iter().cloned().map(Some).collect();
    Fixture { settings: settings.clone(), seed, seats, keep_journals: true }
}

fn play(settings: &Settings, seed: u64, bots: &[Entrant]) -> Played {
    REFEREE.run(&fixture(settings, seed, bots)).unwrap()
}

/// Plays a bot alone on seed 1, and returns its result and journal.
fn solo(given: Value, bot: Entrant) -> (SeatOutcome, Journal) {
    let mut played = play(&settings(given), 1, &[bot]);
    (played.replay.result().seats[0].clone(), played.journals[0].take().unwrap())
}
