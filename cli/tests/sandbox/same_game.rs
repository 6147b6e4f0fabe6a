//! The same bots and seed give the same replay, byte for byte and so to the unit of fuel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;
use stallmanite_referee::{Compiler, Entrant, Fixture, Referee, Settings, conveyor};

use crate::support::{Ran, cpp_bot, isolate, wat_bot};

const PROGRAM: &str = env!("CARGO_BIN_EXE_stallmanite");

/// Acts on the bits of NaNs, roundings and bit counts, which have optional instructions, and on
/// how deep it recursed before it lost its last turn.
const EDGY: &str = r#"(module
  (import "stallmanite_conveyor_v1" "act" (func $act (param i32)))
  (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
  (import "stallmanite_v1" "save_int" (func $save (param i32 i32 i32)))
  (import "stallmanite_v1" "recover_int" (func $recover (param i32 i32) (result i64)))
  (memory (export "memory") 1)
  (func $down (param i32)
    (call $save (i32.const 0) (i32.const 0) (local.get 0))
    (call $down (i32.add (local.get 0) (i32.const 1))))
  (func (export "IaMain") (local $n i32) (local $x f32)
    (local.set $n (call $random (i32.const 0x7fffffff)))
    (if (i32.eqz (i32.rem_u (local.get $n) (i32.const 40))) (then (call $down (local.get $n))))
    (local.set $x (f32.reinterpret_i32 (i32.or (local.get $n) (i32.const 0x7f000000))))
    (call $act (i32.rem_u
      (i32.add
        (i32.add (i32.wrap_i64 (call $recover (i32.const 0) (i32.const 0)))
                 (i32.add (i32.popcnt (local.get $n)) (i32.clz (local.get $n))))
        (i32.add (i32.reinterpret_f32 (f32.sqrt (f32.neg (local.get $x))))
                 (i32.trunc_sat_f32_s (f32.nearest (f32.div (f32.convert_i32_u (local.get $n)) (f32.const 7777))))))
      (i32.const 6)))))"#;

/// Bots in C++ and Rust that use the whole API, lose turns in every way, and search.
fn modules(folder: &Path) -> Vec<PathBuf> {
    let searcher = folder.join("perfectionist.wasm");
    fs::write(&searcher, stallmanite_kit::house::module("conveyor", "perfectionist").unwrap())
        .unwrap();
    vec![cpp_bot("probe"), cpp_bot("flaky"), wat_bot(folder, "edgy", EDGY), searcher]
}

fn played_by(program: &Path, folder: &Path, cache: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    isolate(&mut command).current_dir(folder).env("STALLMANITE_CACHE_DIR", folder.join(cache));
    command.args(["play", "--seed", "11", "--set", "duration=30", "--replay", "game.replay"]);
    Ran::from(command.args(modules(folder))).succeeds();
    fs::read(folder.join("game.replay")).unwrap()
}

fn fixture(referee: &Referee, folder: &Path) -> Fixture {
    let settings =
        Settings::new(&conveyor::description(), json!({"duration": 30}).as_object().unwrap())
            .unwrap();
    let entrant = |module: PathBuf| {
        let bot = referee.check(&fs::read(&module).unwrap(), &settings).unwrap();
        Some(Entrant { name: module.file_stem().unwrap().to_str().unwrap().into(), bot })
    };
    let seats = modules(folder).into_iter().map(entrant).collect();
    Fixture { settings, seed: 11, seats, keep_journals: false }
}

#[test]
fn with_any_cache_threads_load_or_cpu_features() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let cold = played_by(PROGRAM.as_ref(), folder, "cache");
    assert_eq!(fs::read_dir(folder.join("cache/compiled")).unwrap().count(), 4);
    assert!(played_by(PROGRAM.as_ref(), folder, "cache") == cold, "with a warm cache");

    let (cache, compiler) =
        (folder.join("cache/compiled"), Compiler::Child(PROGRAM.into(), vec![]));
    let baseline =
        Referee::baseline(Some(&cache), compiler.clone(), stallmanite_languages::runtime).unwrap();
    let replay = baseline.run(&fixture(&baseline, folder)).unwrap().replay;
    assert!(replay.to_bytes() == cold, "with the CPU's optional features off");
    let reasons: Vec<_> =
        replay.result().seats.iter().map(|seat| seat.lost_reasons.len()).collect();
    assert_eq!(reasons, [0, 3, 1, 0], "the game has lost turns of four kinds");

    let referee = Referee::new(Some(&cache), compiler, stallmanite_languages::runtime).unwrap();
    let fixture = fixture(&referee, folder);
    let done = AtomicBool::new(false);
    let replays = thread::scope(|scope| {
        for _ in 0..2 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let games =
            [(); 8].map(|()| scope.spawn(|| referee.run(&fixture).unwrap().replay.to_bytes()));
        let replays = games.map(|game| game.join());
        done.store(true, Ordering::Relaxed);
        replays
    });
    assert!(
        replays.into_iter().all(|replay| replay.unwrap() == cold),
        "on 8 threads of a busy machine"
    );
}

#[test]
#[ignore = "it needs STALLMANITE_RELEASE_BIN, which .ci/run sets"]
fn in_debug_and_release_builds() {
    let release = std::env::var_os("STALLMANITE_RELEASE_BIN").expect("it names a release build");
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(
        played_by(release.as_ref(), folder, "release")
            == played_by(PROGRAM.as_ref(), folder, "debug")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_two_gibibytes_of_address_space() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let (folder, limited) = (folder.path(), folder.path().join("limited"));
    fs::write(&limited, format!("#!/bin/sh\nulimit -v 2097152 && exec '{PROGRAM}' \"$@\""))
        .unwrap();
    fs::set_permissions(&limited, fs::Permissions::from_mode(0o755)).unwrap();
    // The same cache, which must not serve code that counts on guard pages.
    assert!(played_by(PROGRAM.as_ref(), folder, "cache") == played_by(&limited, folder, "cache"));
}
