//! The ways to name a bot, and `check`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::folder::{Folder, PASSES, assert_has};
use crate::support;

#[test]
fn the_handbooks_form_plays_logins() {
    let folder = Folder::new();
    folder.module("jdoe.wasm").module("a.martin.wasm").write("jdoe", "\x7fELF");
    let game = folder.run("jdoe a.martin - house:idle --json").json();
    let seats = game["seats"].as_array().unwrap().iter().map(|seat| [&seat["seat"], &seat["bot"]]);
    assert!(seats.eq([["red", "jdoe"], ["blue", "a.martin"], ["yellow", "idle"]]), "{game}");
    folder.run("nobody").fails(1, "no file nobody.wasm");
    folder.run("biuld a.cpp").fails(2, "'build'");
    folder.module("biuld.wasm").run("biuld").succeeds();
    folder.run("").fails(2, "Usage");
}

#[test]
fn a_login_falls_back_on_its_source_and_a_stale_module_is_remarked_on() {
    let folder = Folder::new();
    folder.write("jdoe.cpp", fs::read(support::fixture("conveyor/idle.cpp")).unwrap());
    assert_has(&folder.run("check jdoe").succeeds(), &["jdoe is a valid conveyor bot"]);
    folder.module("jdoe.wasm");
    assert_eq!(folder.run("check jdoe").stderr, "");
    let earlier = SystemTime::now() - Duration::from_secs(3600);
    File::open(folder.path("jdoe.wasm")).unwrap().set_modified(earlier).unwrap();
    assert_has(&folder.run("check jdoe").stderr, &["jdoe.cpp is newer than jdoe.wasm"]);
}

#[test]
fn unknown_house_bots_are_explained() {
    let folder = Folder::new();
    folder.run("check house:nobody").fails(1, "save-all");
    folder.run("check save-all").fails(1, "house:save-all");
}

#[test]
fn check_calls_a_file_what_it_is() {
    let folder = Folder::new();
    let module = fs::read(support::cpp_bot("probe")).unwrap();
    let native = fs::read(env!("CARGO_BIN_EXE_cstlm")).unwrap();
    let (_, starter) =
        stallmanite_kit::Starter::download("conveyor", stallmanite_kit::Language::Cpp).unwrap();
    let import = PASSES.replace("(module", r#"(module (import "env" "system" (func))"#);
    for (bytes, cause) in [
        (fs::read(support::fixture("conveyor/old-habits.cpp")).unwrap(), "C++ source"),
        (native, "native executable"),
        (starter, "zip archive"),
        (Vec::new(), "empty"),
        (module[..module.len() / 2].to_vec(), "cut off"),
        ([module, vec![0; 17 << 20]].concat(), "too large"),
        (wat::parse_str(import).unwrap(), "system"),
    ] {
        let said = folder.write("a.wasm", bytes).run("check a.wasm").fails(1, cause);
        assert_has(&said, &["a.wasm: "]);
        folder.run("play a.wasm").fails(1, &said);
    }
}

#[test]
fn check_uses_the_contests_limits() {
    let folder = Folder::new();
    support::wat_bot(&folder.path(""), "big", &PASSES.replace(" 1)", " 600)"));
    folder.run("check big").fails(1, "32 MiB");
    folder.run("check big --set memory_mib=64").succeeds();
}
