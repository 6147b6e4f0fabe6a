//! A contest's time to think, and what its rules print.

use std::fs;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::json;
use stallmanite_kit::games;

use crate::class::*;
use crate::server::{Answer, Server, eventually};

#[test]
fn fuel_goes_on_following_time_until_it_is_given() {
    let server = Server::start();
    let staff = open(&server, json!({"game": "conveyor", "house_bots": false}));
    for (change, expected) in [
        (json!({"bank_ms": 900}), [250, 5_000_000, 10]),
        (json!({"turn_ms": 2}), [2, 32_000_000, 2]),
        (json!({"duration": 9}), [2, 32_000_000, 2]),
        (json!({"turn_ms": 4}), [4, 64_000_000, 2]),
        (json!({"fuel": 1000}), [4, 1000, 10]),
        (json!({"turn_ms": 6}), [6, 1000, 10]),
        (json!({"fuel": null}), [6, 96_000_000, 2]),
        (json!({"turn_ms": null}), [250, 5_000_000, 10]),
        (json!({"fuel": 1000}), [250, 1000, 10]),
        (json!({"fuel": null}), [250, 5_000_000, 10]),
    ] {
        let contest = staff.patch("/contests/ai", json!({"settings": change})).is(200);
        let found = ["turn_ms", "fuel", "script_fuel_factor"].map(|key| &contest["settings"][key]);
        assert_eq!(
            (json!(found), &contest["settings"]["bank_ms"]),
            (json!(expected), &json!(900)),
            "{change}"
        );
    }
    staff.patch("/contests/ai", json!({"settings": {"turn_ms": 0}})).fails(422, "from 1 to 10000");
    let page = server.stranger().page("/contests/ai/rules").text();
    assert!(page.contains("1.6\u{a0}ms of Python") && page.contains("bank of 900 ms"), "{page}");
}

#[test]
fn what_the_rules_print_never_reaches_a_contestant() {
    let rules = "import stallmanite
class Game:
    def __init__(self, seats, settings):
        print('the' + 'secret')
        self.turn = 0
        assert stallmanite.random(10**6) != DOOM
    def to_move(self):
        return [0] if self.turn < 2 else []
    def view(self, seat):
        return self.turn
    def step(self, actions):
        print('the' + 'secret')
        self.turn += 1
    def scores(self):
        return [0]
    def draw(self):
        return []
";
    // They fail on one seed, which the upload's check does not try.
    let doom = stallmanite_referee::Stream::new(777, "game").below(1_000_000);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), "name = 'hush'\nseats = ['a']\nmost_turns = 2")
        .unwrap();
    fs::write(folder.path().join("game.py"), rules.replace("DOOM", &doom.to_string())).unwrap();
    let server = Server::start();
    let zip = file("hush.zip", games::read_folder(folder.path()).unwrap().to_zip());
    let upload = server.admin().request(Method::POST, "/game-packages");
    Answer::from(upload.multipart(Form::new().part("file", zip))).is(201);
    open(&server, json!({"game": "hush"}));
    let [ann] = enrol(&server, "login\nann\n");

    let run = |seed: &'static str| {
        let form = Form::new()
            .part("file", file("bot.py", "def play(view):\n    print('mine')"))
            .text("seed", seed);
        let id = Answer::from(ann.request(Method::POST, "/contests/ai/runs").multipart(form))
            .is(202)["id"]
            .take();
        eventually("the run's end", || {
            let run = ann.get(&format!("/runs/{id}?wait=5")).is(200);
            (run["status"] == "finished" || run["status"] == "refused").then_some(run)
        })
    };
    let (played, failed) = (run("1"), run("777").to_string());
    let logs = ann.get(&format!("/runs/{}/logs/a", played["id"])).text();
    assert!(logs.contains("mine") && failed.contains("AssertionError"), "{logs} {failed}");
    for seen in [played.to_string(), logs, failed] {
        assert!(!seen.contains("thesecret"), "{seen}");
    }
}
