//! An organiser's own game on the command line: sound ones, faulty ones, and how they are packed.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use stallmanite_kit::games;
use zip::write::SimpleFileOptions;

use crate::folder::{Folder, assert_has, edit, new_game};
use crate::support;

fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_str(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_examples_pass_the_check() {
    for package in games::examples() {
        let report =
            Folder::new().run(&format!("game check {} --json", package.manifest().name)).json();
        for list in ["faults", "warnings"] {
            assert_eq!(report[list], json!([]), "{report}");
        }
        assert_eq!(report["has_model"], true);
        assert!(
            report["frames"].as_u64().unwrap() > 0 && report["house_bots"][1].is_string(),
            "{report}"
        );
    }
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn the_reference_package_plays_and_passes_from_shared() {
    let game = support::shared("games/connect-four");
    let checked = support::run(&game, ["game", "check", ".", "--json"]).json();
    assert_eq!([&checked["name"], &checked["faults"]], [&json!("connect-four"), &json!([])]);
}

#[test]
fn a_new_game_is_the_same_in_every_language() {
    let [python, javascript, rust] = ["python", "javascript", "rust"].map(|language| {
        let folder = new_game(language);
        assert_has(&folder.run("game check stones").succeeds(), &["stones is sound"]);
        folder.write(
            "a.py",
            "def play(view):\n    return view['stones'] % 4 or (view['stones'] > 8) * 1 or 'junk'",
        );
        folder.run("play a.py a.py --game stones --seed 5 --replay r").succeeds();
        let export = folder.run("export r --game stones").succeeds();
        let turns = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        turns.filter(|line| line["type"] == "turn").collect::<Vec<_>>()
    });
    assert!(python.len() > 5);
    assert_eq!(python.last().unwrap()["lost"].to_string().matches("refused").count(), 1);
    assert_eq!([&javascript, &rust], [&python, &python]);
}

#[test]
fn each_kind_of_fault_is_named_with_its_file_and_line() {
    let step = "seat, taken = self.seat, actions[self.seat]";
    // The file, a text in it and its replacement, how many lines above it the fault is, and the cause.
    for (file, old, new, above, cause) in [
        ("game.toml", "most_turns = 45", "most_turns = 0", 0, "most_turns must be from 1 to 20000"),
        ("game.toml", "most_turns = 45", "most_turns = \"45\"", 0, "must be a whole number"),
        ("game.toml", "most_turns = 45", "most_turns = 4.5", 0, "18 digits, not 4.5"),
        ("game.toml", "most_turns = 45", "most_turns = 9999999999999999999", 0, "18 digits"),
        ("game.toml", "[\"red\", \"blue\"]", "2", 0, "must be a list in [brackets], not 2"),
        ("game.toml", "\"blue\"", "2", 0, "must be a text in quotes, not 2"),
        ("game.toml", "most_turns = 45", "fr = 45\nmost_turns = 45", 0, "must be a [table]"),
        ("game.toml", "A stone that is left.", "", 0, "meaning must"),
        ("game.toml", "turn_ms =", "trun_ms =", 0, "unknown field `trun_ms`"),
        ("game.toml", "bank_ms = 1000", "bank_ms = -1", 0, "bank_ms must be from 0 to 600000"),
        ("game.toml", "\"blue\"", "\"red\"", 0, "two seats are called"),
        ("game.toml", "default = 20", "default = 99", 2, "has a default that must be"),
        ("game.py", "self.seat = 0", "self.seat = = 0", 0, "SyntaxError"),
        ("game.py", step, "seat, taken = self.seat, actions[self.seat] + 0", 0, "TypeError"),
        ("game.py", step, "while True: pass", 0, "the rules ran out of fuel"),
        ("game.py", "{\"you\": seat,", "{\"you\": {seat},", 2, "what view returns is not JSON"),
        (
            "game.py",
            "[self.seat] if self.stones > 0",
            "[7] if self.stones > 0",
            2,
            "to_move must return",
        ),
        ("game.py", "return [int(", "return [str(", 1, "scores must return a list of 2 integers"),
        ("game.py", "f\"seat:{self.seat}\"", "\"red\"", 2, "a colour is #rrggbb"),
        ("game.py", "label, colour =", "self.stones += 1; label, colour =", 2, "changes the game"),
        ("bots/random.py", "random.randint", "random.randit", 0, "AttributeError"),
    ] {
        let folder = new_game("python");
        let line = edit(&folder, file, old, new) - above;
        assert_has(&folder.run("game check stones").fails(1, cause), &[&format!("{file}:{line}:")]);
    }
    let folder = new_game("javascript");
    let line = edit(&folder, "game.js", "actions[seat];", "actions[seat].valueOf();");
    assert_has(
        &folder.run("game check stones").fails(1, "TypeError"),
        &[&format!("game.js:{line}:"), "Seed "],
    );
}

#[test]
fn a_game_that_never_ends_is_too_large_or_has_a_picture_with_scripts_is_refused() {
    let folder = new_game("python");
    edit(&folder, "game.toml", "most_turns = 45", "most_turns = 2");
    folder.run("game check stones").fails(1, "goes on after 2 turns");
    let said =
        folder.run("play house:random house:random --game stones").fails(1, "no bot is to blame");
    assert_has(&said, &["Seed ", "The actions, by seat"]);
    folder
        .write("stones/images/a.svg", "<svg><script/></svg>")
        .run("game check stones")
        .fails(1, "images/a.svg: a picture must be");
    folder
        .write("stones/images/a.svg", vec![0; 25 << 20])
        .run("game check stones")
        .fails(1, "24 MiB");
    folder.write("a.zip", "no zip").run("game check a.zip").fails(1, "not a zip");
    folder.run("game new conveyor").fails(2, "built-in");
    folder.write(
        "b/game.toml",
        String::from_utf8(folder.read("stones/game.toml"))
            .unwrap()
            .replace("\"stones\"", "\"conveyor\""),
    );
    folder
        .write("b/game.py", folder.read("stones/game.py"))
        .run("game check b")
        .fails(1, "built-in");
}

#[test]
fn a_package_has_one_sha256_however_it_is_zipped() {
    let files = [
        ("game.toml", "name = \"a\"\nseats = [\"red\"]\nmost_turns = 1\n"),
        ("game.py", "import helper\n"),
        ("helper.py", ""),
        ("bots/b.js", "export function play() {}\n"),
    ];
    let litter = [
        "__MACOSX/._game.py",
        ".DS_Store",
        "notes.docx",
        "first.replay",
        "__pycache__/game.pyc",
        "bots/Thumbs.db",
        ".git/config",
    ];
    // Replays and servers name packages by it, so it can never change.
    let expected = "306597c96ef5fc112c60a677bac3aaa32fa40e2e78e8df3912b426ed49e445e6";
    for (folder, littered, separator) in
        [("", false, "/"), ("a/", true, "/"), ("Mon jeu (1)/a/", true, "/"), ("a/", false, "\\")]
    {
        let litter = litter.iter().filter(|_| littered).map(|path| (*path, "x"));
        let named = |(path, text): (&str, &str)| {
            (format!("{folder}{path}").replace('/', separator), text.into())
        };
        let all: Vec<_> = litter.chain(files.into_iter().rev()).map(named).collect();
        let package = games::read_zip(&zip(&all)).unwrap();
        assert_eq!(package.sha256().to_string(), expected, "{folder} {separator}");
        assert_eq!(games::read_zip(&package.to_zip()).unwrap().sha256(), package.sha256());
    }
}

#[test]
fn files_as_windows_saves_them_give_the_same_game() {
    let folder = new_game("python");
    let play = || {
        folder.run("play house:random house:random --game stones --seed 2 --json").json()["winner"]
            .take()
    };
    let clean = play();
    for file in ["game.toml", "game.py", "rules.md"].map(|file| format!("stones/{file}")) {
        let text = format!(
            "\u{feff}{}",
            String::from_utf8(folder.read(&file)).unwrap().replace('\n', "\r\n")
        );
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [text.into_bytes(), utf16] {
            folder.write(&file, saved);
            assert_eq!(play(), clean, "{file}");
        }
    }
}

#[test]
fn an_old_replay_needs_its_own_version() {
    let folder = new_game("python");
    folder.run("play house:random house:random --game stones --replay r").succeeds();
    folder.run("game pack stones -o first.zip").succeeds();
    edit(&folder, "game.py", "random(6)", "random(5)");
    folder.run("verify r --game stones").fails(1, "SHA-256");
    folder.run("verify r house:random --game first.zip").succeeds();
}

#[test]
fn a_game_for_one_ranks_bots_on_the_same_seed() {
    let folder = Folder::new();
    folder.write("solo/game.toml", "name = \"solo\"\nseats = [\"you\"]\nmost_turns = 1");
    let rules = "import { random } from 'stallmanite';
        export class Game {
          n = random(1000); score = null;
          toMove() { return this.score === null ? [0] : []; }
          view() { return this.n; }
          step(actions) { this.score = Number.isInteger(actions[0]) ? actions[0] % 5000 : 0; }
          scores() { return [this.score ?? 0]; }
          draw() { return []; }
        }";
    folder
        .write("solo/game.js", rules)
        .write("a.js", "export const play = (n) => n;")
        .write("b.js", "export const play = (n) => n + 1;");
    folder.run("game check solo").succeeds();
    let seats = folder.run("play a.js b.js --game solo --json").json()["seats"].take();
    assert_eq!(seats[1]["score"].as_i64().unwrap() - seats[0]["score"].as_i64().unwrap(), 1);
    assert_eq!([&seats[0]["rank"], &seats[1]["rank"]], [2, 1]);
}

#[test]
fn json_comes_back_whole_from_every_language_and_what_is_not_json_is_a_bad_call() {
    let value = json!({"a": [1, -2.5, 1e21, 9_007_199_254_740_991u64, null, true], "é\"\n😀\u{1}": {"": []}});
    let folder = new_game("python");
    let python = value.to_string().replace("null", "None").replace("true", "True");
    edit(&folder, "game.py", "{\"you\": seat, \"stones\": self.stones}", &python);
    folder
        .write("a.py", "def play(view):\n    return view")
        .write("a.js", "export const play = (view) => view;");
    folder.write("a.cpp", "#include \"stallmanite_json.h\"\nstallmanite::Json play(const stallmanite::Json &view) { return view; }");
    for bot in ["a.py", "a.js", "a.cpp"] {
        folder.run(&format!("play {bot} --game stones --replay r")).succeeds();
        let export = folder.run("export r --game stones").succeeds();
        assert_eq!(
            serde_json::from_str::<Value>(export.lines().nth(1).unwrap()).unwrap()["actions"]["red"],
            value,
            "{bot}"
        );
    }
    for (action, cause) in [("{1}", "is not JSON"), ("'x' * 20000", "the limit is 16384")] {
        let report = folder
            .write("b.py", format!("def play(view):\n    return {action}"))
            .run("play b.py --game stones");
        assert_has(&report.succeeds(), &["first bad_call", cause]);
    }
}
