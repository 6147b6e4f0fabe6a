//! docs/tutorial.md, followed to the letter in an empty folder with only the installed program.

use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::folder::{Folder, assert_has};
use crate::server::{self, PASSWORD, Server};
use crate::support::{self, Ran};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

/// The first is about conveyor, in any language, and the second about four in a row, in Python.
fn halves() -> (&'static str, &'static str) {
    TUTORIAL.split_once("## Search").unwrap()
}

/// Replaces the function that starts with the same line.
fn replace_function(code: &str, function: &str) -> String {
    let start = code.find(function.lines().next().unwrap()).expect("the starter has the function");
    let (last, kept) = if function.starts_with("def ") { ("\n\n\n", 1) } else { ("\n}\n", 3) };
    let end = start + code[start..].find(last).unwrap() + kept;
    [&code[..start], function, &code[end..]].concat()
}

/// The words of the lines, less the fuel in a table's row: that depends on the language.
fn words(text: &str) -> Vec<Vec<&str>> {
    let kept = |line: &str| if line.contains('%') { 6 } else { usize::MAX };
    text.lines().map(|line| line.split_whitespace().take(kept(line)).collect()).collect()
}

fn follow(language: &str, code_file: &str, handed_in: &str) {
    let server = Server::start();
    let contest = json!({"slug": "club", "name": "Club", "game": "conveyor", "house_bots": false});
    server.admin().post("/contests", contest).is(201);
    let (home, folder) = (Folder::new(), Folder::new());
    fs::copy(env!("CARGO_BIN_EXE_stallmanite"), home.path("stallmanite")).unwrap();
    home.write("typed", format!("jdoe\n{PASSWORD}\n"));

    let mut printed = String::new();
    for block in halves().0.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        if kind == "sh" || kind == "sh python" {
            let text = text.replace("--lang python", &format!("--lang {language}"));
            let mut sh = Command::new("sh");
            sh.args(["-ec", &text.replace("https://bots.example.org", &server.url)]);
            sh.env("PATH", format!("{}:{}", home.path("").display(), env::var("PATH").unwrap()));
            support::isolate(&mut sh).env("XDG_CONFIG_HOME", home.path("config"));
            sh.stdin(fs::File::open(home.path("typed")).unwrap());
            printed = Ran::from(sh.current_dir(folder.path(""))).succeeds();
        } else if kind == language {
            let code = String::from_utf8(folder.read(code_file)).unwrap();
            folder.write(code_file, replace_function(&code, text));
        } else if kind == "text" {
            for line in words(text) {
                assert!(words(&printed).contains(&line), "no {line:?} in:\n{printed}");
            }
        }
    }

    assert_has(&printed, &["Uploaded my-bot, version 1", "Trial game", "red   my-bot"]);
    let row = server::eventually("the leaderboard", || {
        server.stranger().list("/contests/club/leaderboard").pop()
    });
    assert_eq!([&row["bot"], &row["owner"]], ["my-bot", "jdoe"]);
    let hand_ins = server.admin().get("/contests/club/sources.zip").body;
    let hand_ins = zip::ZipArchive::new(std::io::Cursor::new(hand_ins)).unwrap();
    assert_has(&format!("{:?}", hand_ins.file_names().collect::<Vec<_>>()), &[handed_in]);
}

#[test]
fn in_python() {
    follow("python", "my-bot/bot.py", "bot.py");
}

#[test]
fn in_javascript() {
    follow("javascript", "my-bot/bot.js", "bot.js");
}

#[test]
fn in_cpp() {
    follow("cpp", "my-bot/my-bot.cpp", "my-bot.cpp");
}

#[test]
fn in_rust() {
    follow("rust", "my-bot/src/lib.rs", "my-bot-v1/my-bot/src/lib.rs");
}

/// This machine may have no numpy, so the sandbox's runs the program, as the start-up of a bot that
/// then prints the weights.
fn train(folder: &Folder, command: &str) {
    let program = folder.read(command.trim().strip_prefix("python3 ").unwrap());
    let start = "import os\nos.mkdir('four')\n";
    let end = "def play(view):\n    print(*open('four/weights.npz', 'rb').read())";
    let trainer = Folder::new();
    trainer.write("a.py", [start.as_bytes(), &program, end.as_bytes()].concat());
    let line =
        "play a.py --game connect-four --set turn_ms=1000 --set log_turn_kib=99 --json --logs";
    let printed = trainer.run(line).json()["seats"][0]["journal"]["logs"][0]["text"].take();
    let line = printed.as_str().unwrap().lines().next().unwrap();
    folder.write(
        "four/weights.npz",
        Vec::from_iter(line.split(' ').map(|it| it.parse::<u8>().unwrap())),
    );
}

#[test]
fn the_bots_for_four_in_a_row_win() {
    let (folder, mut printed, mut checked) = (Folder::new(), String::new(), 0);
    for block in halves().1.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        match kind.split_once(' ').unwrap_or((kind, "")) {
            ("python", file) => _ = folder.write(file, text),
            ("sh", "") => {
                printed = folder.run(text.strip_prefix("stallmanite ").unwrap()).succeeds()
            }
            ("sh", "with numpy") => train(&folder, text),
            ("text", "") => {
                assert_has(&printed, &Vec::from_iter(text.lines()));
                checked += 1;
            }
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(checked, 2);
}
