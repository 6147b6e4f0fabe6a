//! `new`, and building what it writes.

use std::process::Command;

use serde_json::Value;

use crate::folder::{Folder, assert_has};
use crate::support::{self, Ran};

fn scores(game: &Value) -> Vec<i64> {
    game["seats"].as_array().unwrap().iter().map(|seat| seat["score"].as_i64().unwrap()).collect()
}

#[test]
fn the_two_starters_play_alike_and_beat_idle() {
    let folder = Folder::new();
    folder.run("new a --lang cpp").succeeds();
    folder.write("r.wasm", std::fs::read(support::rust_bot("conveyor")).unwrap());
    let [cpp, rust] =
        ["a", "r"].map(|bot| folder.run(&format!("play {bot} house:idle --seed 1 --json")).json());
    assert_eq!(scores(&cpp), scores(&rust));
    assert!(scores(&cpp)[0] > 2 * 470, "idle alone scores 470: {cpp}");
}

#[test]
fn a_rust_bot_builds_and_tests_anywhere_and_its_faults_are_located() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]\nmembers = []\n");
    let run = |line: &str| Ran::from(folder.command(line).env("CARGO_NET_OFFLINE", "true"));
    run("new Zoé.2").succeeds();
    let mut test = Command::new(env!("CARGO"));
    test.args(["test", "--offline"]).current_dir(folder.path("Zoé.2"));
    assert_has(&Ran::from(&mut test).succeeds(), &["1 passed"]);

    let code = "stallmanite_sdk::bot!(play);\n\
                fn pick(all: &[u32]) -> u32 { all[stallmanite_sdk::conveyor::turn() as usize] }\n\
                fn play() { pick(&[1, 2]); }\n";
    folder.write("Zoé.2/src/lib.rs", code.replace("pick(&", "oops(&"));
    run("build Zoé.2").fails(1, "--> Zoé.2/src/lib.rs:3:13");
    folder.write("Zoé.2/src/lib.rs", code);
    let report = run("play Zoé.2/src/lib.rs --debug --set duration=1").succeeds();
    let panic = "src/lib.rs:2:31: index out of bounds: the len is 2 but the index is 2";
    assert_has(
        &report,
        &[
            "red (Zoé.2) lost turn 2",
            &format!("{panic}\n    in zo_2::pick (src/lib.rs:2)\n    in zo_2::play (src/lib.rs:3)"),
        ],
    );
}

#[test]
fn new_overwrites_nothing_and_takes_only_names_that_a_contest_would() {
    let folder = Folder::new();
    folder.write("a/a.cpp", "mine").run("new a --lang cpp").fails(1, "already exists");
    assert_eq!(folder.read("a/a.cpp"), b"mine");
    folder.run("new a/a.cpp").fails(1, "already exists");
    folder.run("new b!").fails(1, "cannot name a bot");
    folder.run("new b --lang java").fails(2, "one of python, javascript, cpp, c, rust");
    assert!(!folder.path("b").exists());
}

#[test]
fn a_folder_is_built_from_the_file_named_after_it() {
    let folder = Folder::new();
    folder.run("new a --lang c++").succeeds();
    folder.write("a/older.cpp", "oops");
    Ran::from(folder.command("build .").current_dir(folder.path("a"))).succeeds();
    folder.run("check a/a.wasm").succeeds();
    folder.write("b/x.cpp", "").write("b/y.cpp", "").run("build b").fails(1, "hold no bot");
    folder.write("c/notes.txt", "").run("build c").fails(1, "hold no bot");
}

#[test]
fn the_diplomacy_starter_is_dealt_its_powers() {
    let folder = Folder::new();
    folder.write("r.wasm", std::fs::read(support::rust_bot("diplomacy")).unwrap());
    let line = "play r house:idle --game diplomacy --seed 1 --set last_year=1902";
    let game = folder.run(&format!("{line} --json")).json();
    let seats = game["seats"].as_array().unwrap();
    assert!(seats.iter().map(|seat| &seat["bot"]).eq(["r", "idle", "r", "idle", "r", "idle", "r"]));
    assert!(seats.iter().all(|seat| seat["lost_turns"] == 0));
    assert!(scores(&game).iter().sum::<i64>() > 22, "it takes neutral centres: {game}");
    assert_has(&folder.run(line).succeeds(), &["Game of diplomacy, seed 1", "turkey"]);

    folder.run("play r").fails(1, "add --game diplomacy");
    folder.run("play house:russia").fails(1, "add --game diplomacy");
    folder.run("new c --game diplomacy --lang c").fails(2, "no C starter for diplomacy");
}
