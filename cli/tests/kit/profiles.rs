//! Where a bot's fuel goes, and where it crashed.

use serde_json::Value;

use crate::folder::{Folder, assert_has};

const CPP: &str = r#"#include "ia_user.h"
volatile int sink;
__attribute__((noinline)) void step() { for (int n = 0; n < 200; n++) sink = n; }
__attribute__((noinline)) void light() { step(); sink = 1; }
__attribute__((noinline)) void heavy(int depth) { step(); if (depth > 1) heavy(depth - 1); sink = 2; }
void IaMain() { light(); heavy(9); ActionMove(Random(4)); if (Turn() == 7) while (true) sink = 0; }"#;

const PYTHON: &str = "from stallmanite import conveyor, random
def step():
    for n in range(200):
        pass
def light():
    step()
def heavy(depth):
    step()
    if depth > 1:
        heavy(depth - 1)
def play():
    light()
    heavy(9)
    conveyor.move_beam(random(4))
    if conveyor.turn() == 7:
        raise ValueError";

const JAVASCRIPT: &str = "import { conveyor, random } from 'stallmanite';
function step() { for (let n = 0; n < 200; n++); }
const light = () => { step(); };
function heavy(depth) { step(); if (depth > 1) heavy(depth - 1); }
export function play() { light(); heavy(9); conveyor.moveBeam(random(4)); if (conveyor.turn() == 7) for (;;); }";

/// Checks what holds of every profile, and returns it.
fn profile(folder: &Folder, bot: &str) -> Value {
    let line = format!("play {bot} house:save-all --seed 1 --set duration=10 --json --logs");
    let mut game = folder.run(&format!("{line} --profile=fuel.svg --replay with")).json();
    let profile = game.as_object_mut().unwrap().remove("profile").unwrap();
    assert_eq!(game, folder.run(&format!("{line} --replay without")).json());
    assert!(folder.read("with") == folder.read("without"));

    let billed: u64 = game["seats"][0]["journal"]["fuel"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_u64().unwrap())
        .sum();
    let own: u64 = profile["functions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["self"].as_u64().unwrap())
        .sum();
    assert_eq!(
        [profile["fuel"].as_u64().unwrap(), own, line_of(&profile, "(the turn)")[1]],
        [billed; 3],
        "{bot}"
    );
    assert_eq!([&game["seats"][0]["fuel"], &profile["turns"]], [billed, 40]);
    let graph = String::from_utf8(folder.read("fuel.svg")).unwrap();
    assert_has(&graph, &["<svg", &format!("total_samples=\"{billed}\"")]);
    profile
}

/// A function's own fuel, and its total.
fn line_of(profile: &Value, name: &str) -> [u64; 2] {
    let mut lines = profile["functions"].as_array().unwrap().iter();
    let line = lines.find(|it| it["name"].as_str().unwrap().starts_with(name));
    ["self", "total"]
        .map(|key| line.unwrap_or_else(|| panic!("no {name} in {profile}"))[key].as_u64().unwrap())
}

#[test]
fn a_profile_adds_up_to_the_bill_and_finds_the_heavy_function() {
    let folder = Folder::new();
    for (file, code, loses) in [
        ("a.cpp", CPP, "IaMain"),
        ("a.py", PYTHON, "(unused in lost turns)"),
        ("a.js", JAVASCRIPT, "play (a.js:5)"),
    ] {
        let profile = profile(folder.write(file, code), file);
        let [step, light, heavy] = ["step", "light", "heavy"].map(|name| line_of(&profile, name));
        // `step` calls nothing, and only those two call it.
        assert_eq!([step[1], light[1] - light[0] + heavy[1] - heavy[0]], [step[0]; 2], "{profile}");
        assert!((8.5..9.5).contains(&(heavy[1] as f64 / light[1] as f64)), "{profile}");
        assert!(line_of(&profile, loses)[0] > 4_000_000, "{profile}");
    }
}

#[test]
fn a_rust_bots_functions_have_their_names() {
    let folder = Folder::new();
    folder.write("a.wasm", std::fs::read(crate::support::rust_bot("conveyor")).unwrap());
    assert_has(&profile(&folder, "a")["functions"].to_string(), &["IaMain", "::"]);
    let report = folder.run("play a --set duration=10 --profile").succeeds();
    assert_has(&report, &["a was billed", "in 40 turns", "self", "total", "a-profile.svg"]);
    assert!(folder.path("a-profile.svg").exists() && !report.contains("does not name"));
}

#[test]
fn a_module_without_names_says_how_to_get_them_and_no_source_is_overwritten() {
    let folder = Folder::new();
    assert_has(
        &folder.module("a.wasm").run("play a --profile").succeeds(),
        &["function 0", "does not name its functions"],
    );
    folder.write("b.py", PYTHON).run("play a --profile=b.py").fails(2, "would overwrite");
}

#[test]
fn a_cpp_backtrace_has_files_and_lines_and_says_what_happened() {
    let folder = Folder::new();
    folder.write(
        "a/pick.h",
        "#include <vector>\ninline int pick(const std::vector<int> &v) {\n  return v.at(9);\n}",
    );
    folder.write("a/a.cpp", "#include \"ia_user.h\"\n#include \"pick.h\"\nvoid IaMain() {\n  std::vector<int> v(Turn() + 1);\n  ActionMove(pick(v));\n}");
    for debug in ["", "--debug"] {
        let report = folder.run(&format!("play a --set duration=1 {debug}")).succeeds();
        assert_has(&report, &["out of range", "pick.h:3)", "IaMain (a.cpp:5)"]);
        assert!(!report.contains("it aborted") && !report.contains("_Z"), "{report}");
    }
}
