//! Python and JavaScript wherever a bot goes, as people save and name them.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::folder::{Folder, assert_has};
use crate::support::{self, Ran};

const PYTHON: &str = "from stallmanite import conveyor, random\n\n# Départ\ndef play():\n    if random(2):\n        conveyor.reverse()\n    else:\n        conveyor.move_beam(random(4))\n";
const JAVASCRIPT: &str = "import { conveyor, random } from 'stallmanite';\n\n// Départ\nexport function play() {\n    if (random(2)) conveyor.reverse();\n    else conveyor.moveBeam(random(4));\n}\n";

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// What red did in a game that it played alone.
fn tallies(folder: &Folder, bot: &str) -> Value {
    let seat = &Ran::from(folder.command("play --json --seed 1").arg(bot)).json()["seats"][0];
    json!([seat["score"], seat["delivered"], seat["dropped"], seat["lost_turns"]])
}

#[test]
fn each_starter_plays_as_the_rust_one_does_or_beats_chance() {
    for (language, code) in [("python", "bot.py"), ("javascript", "bot.js")] {
        let folder = Folder::new();
        let said = folder.run(&format!("new a --lang {language}")).succeeds();
        assert_has(&said, &[&format!("a/{code}"), "stallmanite play a house:big-ones"]);
        let game = folder.run("play a house:idle --seed 1 --json").json();
        assert_eq!(game["seats"][0]["score"], 1280, "as in the tutorial");

        folder.run(&format!("new b --lang {language} --game diplomacy")).succeeds();
        folder.run("check b").fails(1, "hint: add --game diplomacy");
        let game = folder.run("play b house:random --game diplomacy --seed 1 --json --logs").json();
        let seats = game["seats"].as_array().unwrap();
        let centres = |bot: &str| -> i64 {
            seats
                .iter()
                .filter(|seat| seat["bot"] == bot)
                .map(|seat| seat["score"].as_i64().unwrap())
                .sum()
        };
        assert!(centres("b") > centres("random"), "{game}");
        assert!(seats.iter().all(|seat| seat["lost_turns"] == 0), "{game}");
    }
}

#[test]
fn a_file_a_folder_a_zip_and_the_built_module_are_one_bot() {
    let folder = Folder::new();
    let (main, helper) = ("from ai.moves import play\n", PYTHON);
    folder.write("jdoe/bot.py", main).write("jdoe/ai/moves.py", helper);
    folder.write("jdoe/notes.md", "").write("jdoe/venv/bot.py", "");
    let zipped = [("x/bot.py", main), ("x/ai/moves.py", helper), ("__MACOSX/x/._bot.py", "\0")];
    folder.write("hand in.zip", zip(&zipped));
    assert_has(&folder.run("build jdoe -o built.wasm").succeeds(), &["Built built.wasm"]);
    assert!(folder.read("built.wasm").len() < 500);

    folder.run("play jdoe house:idle --replay a.replay").succeeds();
    for bot in ["jdoe", "jdoe/bot.py", "hand in.zip", "built.wasm", "built"] {
        let verified = Ran::from(folder.command("verify a.replay house:idle").arg(bot)).succeeds();
        assert_has(&verified, &["gave every action and used the same fuel"]);
    }
    folder.write("jdoe/ai/moves.py", format!("{helper}\n"));
    folder.run("verify a.replay house:idle jdoe").fails(1, "did not play in this game");
}

#[test]
fn files_as_people_save_them_play_like_clean_ones() {
    let folder = Folder::new();
    let clean = tallies(folder.write("clean.py", PYTHON), "clean.py");
    assert_eq!(clean[3], 0);
    let latin_1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let mut saved =
        vec![("coding.py".to_owned(), latin_1(&format!("# -*- coding: latin-1 -*-\n{PYTHON}")))];
    for (extension, text) in [("py", PYTHON), ("js", JAVASCRIPT)] {
        let variants = [
            ("bot (1)", format!("\u{feff}{text}")),
            ("élève/v1.2", text.replace('\n', "\r\n")),
            ("tabs", text.replace("    ", "\t").trim_end().to_owned()),
            ("mac", text.replace('\n', "\r")),
            ("program", format!("#!/usr/bin/env something\n{text}")),
        ];
        saved.extend(variants.map(|(name, text)| (format!("{name}.{extension}"), text.into())));
        saved.push((format!("LOUD.{}", extension.to_uppercase()), text.into()));
    }
    for (name, bytes) in saved {
        assert_eq!(tallies(folder.write(&name, bytes), &name), clean, "{name}");
    }
}

#[test]
fn what_is_not_a_script_is_called_what_it_is() {
    let folder = Folder::new();
    for (name, content, called) in [
        ("a.ipynb", &br#"{"cells": [], "nbformat": 4}"#[..], "a Jupyter notebook"),
        ("renamed.py", br#"{"cells": [], "nbformat": 4}"#, "a Jupyter notebook"),
        ("notebook.wasm", br#"{"cells": [], "nbformat": 4}"#, "a Jupyter notebook"),
        ("source.wasm", b"def play(): pass", "Python source code"),
        ("a.pyc", b"\xf3\r\r\n\0\0\0\0", "compiled Python"),
        ("a.ts", b"export function play(): void {}", "TypeScript"),
        ("a.py.txt", b"def play(): pass", "rename it to a.py"),
    ] {
        folder.write(name, content).run(&format!("check {name}")).fails(1, called);
    }
    folder.write("two/a.py", "def play(): 1").write("two/b.py", "def play(): 2");
    folder.run("check two").fails(1, "`a.py` and `b.py`: keep one, or call it `bot`");
}

#[test]
fn check_and_play_show_the_users_own_lines() {
    let folder = Folder::new();
    folder.write("a.py", "print('\\x1b[31mloading')\nimport networkx\n");
    let said = folder.run("check a.py").fails(1, "error: a.py, line 2: ModuleNotFoundError");
    assert_has(&said, &["a.py printed:\n", "[31mloading", "    import networkx", "heapq"]);
    assert!(!said.contains('\x1b'));

    folder
        .write("b.py", "def play():\n    1 / 0\n")
        .write("c.js", "export function play() {\n  for (;;);\n}");
    let report = folder.run("play b.py c.js house:idle --set duration=1").succeeds();
    assert_has(
        &report,
        &["File \"b.py\", line 2, in play", "ZeroDivisionError", "in play (c.js:2)"],
    );
    assert_has(&report, &["The budget is 5,000,000 fuel a turn (50,000,000 for a script)"]);
    assert!(!report.contains("--debug"), "{report}");
}

#[test]
fn a_folder_of_hand_ins_takes_scripts_and_none_can_import_a_rivals() {
    let folder = Folder::new();
    let imports = "from ada import play\n";
    folder.write("in/ada.py", PYTHON).write("in/bob.js", JAVASCRIPT).write("in/bot.py", imports);
    folder.write("in/Zoé_12_file/mine.py", format!("import util\n{PYTHON}"));
    folder
        .write("in/Zoé_12_file/util.py", "")
        .write("in/eve.zip", zip(&[("eve/bot.js", JAVASCRIPT)]));
    folder
        .write("in/link/bot.py", imports)
        .write("in/max.py.txt", PYTHON)
        .write("in/ned.ipynb", "{}");
    std::os::unix::fs::symlink("../ada.py", folder.path("in/link/ada.py")).unwrap();
    let ran = folder.run("tournament in --set duration=5 --seed 1");
    assert_has(&ran.stderr, &["bot is left out", "link is left out", "No module named 'ada'"]);
    assert_has(&ran.stderr, &["rename it to max.py", "Jupyter notebook"]);
    assert_eq!(ran.stderr.matches("is left out").count(), 4, "{}", ran.stderr);
    assert_has(&ran.succeeds(), &["ada", "bob", "Zoé_12_file", "eve"]);
}

#[test]
fn ask_takes_scripts() {
    let folder = Folder::new();
    folder
        .write("a.py", "from stallmanite import diplomacy\ndef play(): diplomacy.order('Par-Bur')");
    folder.write(
        "in.jsonl",
        r#"{"phase": "S1901M", "power": "FRANCE", "units": {"FRANCE": ["A PAR"]}}"#,
    );
    assert_eq!(folder.run("ask a.py in.jsonl").json()["orders"], json!(["A PAR - BUR"]));
}

#[test]
fn compare_takes_scripts() {
    let folder = Folder::new();
    folder.run("new a --lang javascript").succeeds();
    let said =
        folder.write("idle.py", "def play(): pass").run("compare a idle --seed 1").succeeds();
    assert_has(&said, &["A (a) is stronger"]);
}

/// The Python runtime takes the same path, and ten times as long.
#[test]
fn a_cold_cache_compiles_a_runtime_once_and_proves_a_game_from_a_warm_one() {
    let folder = Folder::new();
    for bot in ["flaky.js", "probe.js"] {
        folder.write(bot, fs::read(support::fixture(&format!("scripts/{bot}"))).unwrap());
    }
    folder.run("play flaky.js probe.js --seed 7 --replay a.replay").succeeds();
    let verify = || {
        let mut command = folder.command("verify a.replay flaky.js probe.js");
        command
            .env("STALLMANITE_CACHE_DIR", folder.path("cache"))
            .env_remove("STALLMANITE_RUNTIME_DIR");
        let ran = Ran::from(&mut command);
        let told = ran.stderr.matches("Compiling the JavaScript runtime").count();
        assert_has(&ran.succeeds(), &["gave every action and used the same fuel"]);
        told
    };
    assert_eq!([verify(), verify()], [1, 0]);
}
