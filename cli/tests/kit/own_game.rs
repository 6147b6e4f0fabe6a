//! docs/adding-a-game.md, followed to the letter.

use std::process::Command;
use std::{env, fs};

use crate::folder::{Folder, assert_has};
use crate::server::{ADMIN_TOKEN, Server};
use crate::support::{self, Ran};

const TUTORIAL: &str = include_str!("../../../docs/adding-a-game.md");

/// Replaces each of the class's methods that `methods` has.
fn replace_methods(code: &str, methods: &str) -> String {
    let replace = |code: String, method: &str| {
        let start =
            code.find(&method[..method.find('(').unwrap()]).expect("the game has the method");
        let end = start + code[start..].find("\n\n    def ").unwrap();
        [&code[..start], method.trim_end(), &code[end..]].concat()
    };
    methods.trim_start_matches("class Game:\n").split("\n\n").fold(code.to_owned(), replace)
}

/// A block's first line says what to do with it: `sh`, `sh fails`, `text`, or a language and a file.
#[test]
fn the_tutorial_ends_with_its_game_on_a_server() {
    let (server, home, folder) = (Server::start(), Folder::new(), Folder::new());
    fs::copy(env!("CARGO_BIN_EXE_stallmanite"), home.path("stallmanite")).unwrap();
    let (mut printed, mut blocks) = (String::new(), 0);
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        let old = |file| String::from_utf8(folder.read(file)).unwrap();
        match kind.split_once(' ').unwrap_or((kind, "")) {
            ("sh", "by hand") => continue,
            ("sh", expected) => {
                let mut sh = Command::new("sh");
                sh.args(["-ec", &text.replace("https://bots.example.org", &server.url)]);
                sh.env(
                    "PATH",
                    format!("{}:{}", home.path("").display(), env::var("PATH").unwrap()),
                );
                support::isolate(&mut sh).env("STALLMANITE_TOKEN", ADMIN_TOKEN);
                let ran = Ran::from(sh.current_dir(folder.path("")));
                printed = if expected == "fails" { ran.fails(1, "fault") } else { ran.succeeds() };
            }
            ("text", _) => assert_has(
                &printed,
                &Vec::from_iter(text.lines().map(|it| it.trim_end_matches("..."))),
            ),
            ("toml", file) => _ = folder.write(file, old(file) + "\n" + text),
            ("python", file) if text.starts_with("class ") => {
                folder.write(file, replace_methods(&old(file), text));
            }
            ("python" | "data", file) => _ = folder.write(file, text),
            other => panic!("{other:?}"),
        }
        blocks += 1;
    }
    assert!(blocks > 8);
    let contest =
        serde_json::json!({"slug": "a", "name": "A", "game": "stones", "settings": {"most": 5}});
    assert_eq!(server.admin().post("/contests", contest).is(201)["bots"], 2);
}
