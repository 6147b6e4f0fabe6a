//! A package's library on a server: in builds, in the editor's page, after a mend, and in Copying.

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::{Value, json};
use stallmanite_kit::BotFiles;

use crate::class::*;
use crate::data_files::{printed, run};
use crate::server::{Answer, Caller, Server, eventually};
use crate::support::fixture;

/// Two seats each add a number to their points, four times.
const RULES: &str = "class Game:
    def __init__(self, seats, settings):
        self.turn, self.points = int(open('maps/start.txt').read()), [0] * seats
    def to_move(self):
        return [0, 1] if self.turn < 4 else []
    def view(self, seat):
        return {'turn': self.turn}
    def step(self, actions):
        self.turn += 1
        bad = [seat for seat, n in actions.items() if type(n) is not int or not 0 <= n < 100]
        for seat in set(actions) - set(bad):
            self.points[seat] += actions[seat]
        return {seat: {'refused': 'no number'} for seat in bad}
    def scores(self):
        return self.points
    def draw(self):
        return []
";
const USER: &str = "import aid\ndef play(view):\n    return aid.best()\n";
const SEARCH: &str = "def plan(grid, start):
    seen, todo = {start: 0}, [start]
    while todo:
        here = todo.pop(0)
        for there in grid.around(here):
            if there not in seen:
                seen[there] = seen[here] + 1
                todo.append(there)
    return seen
";

/// Uploads the game with this `lib/aid.py`.
fn upload_game(server: &Server, library: &str) {
    let files = [
        ("game.toml", "name = 'sums'\nseats = ['a', 'b']\nfewest_seats = 2\nmost_turns = 4"),
        ("game.py", RULES),
        ("rules.md", "Add up."),
        ("maps/start.txt", "0"),
        ("bots/random.py", "import random\ndef play(view):\n    return random.randint(0, 2)"),
        ("starters/python/bot.py", "def play(view):\n    return int(open('opening.txt').read())\n"),
        ("starters/python/opening.txt", "2"),
        ("lib/aid.py", library),
        ("lib/aid.h", "inline int best() { return 7; }\n"),
        ("lib/aid.rs", "pub fn best() -> i32 { 8 }\n"),
    ];
    let files = files.map(|(path, text)| (format!("sums/{path}"), text.into()));
    let form = Form::new().part("file", file("sums.zip", BotFiles::gather(&files).unwrap().1));
    Answer::from(server.admin().request(Method::POST, "/game-packages").multipart(form)).is(201);
}

fn best(number: &str) -> String {
    format!("def best():\n    return {number}\n")
}

fn score_in_a_challenge(who: &Caller) -> Value {
    let id = post(who, "/challenges", json!({"bots": ["mine", "random"]})).is(202)["id"].take();
    eventually("the challenge", || {
        let games = who.list(&format!("{AT}/bots/mine/games"));
        let seats = &games.iter().find(|game| game["match_id"] == id)?["seats"];
        Some(seats.as_array()?.iter().find(|seat| seat["bot"] == "mine")?["score"].clone())
    })
}

#[test]
fn a_script_gets_the_contests_library_with_no_upload() {
    let server = Server::start();
    upload_game(&server, &best("3"));
    let admin = open(&server, json!({"game": "sums"}));
    let ann = server.sign_up("ann");
    send(&ann, bot("mine", "bot.py", USER)).is(201);
    assert_eq!(score_in_a_challenge(&ann), 12);
    upload_game(&server, &best("5"));
    assert_eq!(score_in_a_challenge(&ann), 12);
    admin.patch(AT, json!({"game_version": 2})).is(200);
    assert_eq!(score_in_a_challenge(&ann), 20);
    assert_eq!(get(&ann, "/bots/mine").is(200)["version"], 1);
}

#[test]
fn a_library_that_would_stop_a_bot_from_starting_is_not_taken_unawares() {
    let server = Server::start();
    upload_game(&server, &best("3"));
    let admin = open(&server, json!({"game": "sums"}));
    let code = "from aid import best\ndef play(view):\n    return best()\n";
    send(&server.sign_up("ann"), bot("mine", "bot.py", code)).is(201);
    upload_game(&server, &best("3").replace("best", "finest"));
    let cost = post(&admin, "/cost", json!({"game_version": 2})).is(200);
    assert_eq!(cost["refused"][0]["bot"], "mine", "{cost}");
    admin.patch(AT, json!({"game_version": 2})).is(409);
    admin.patch(AT, json!({"game_version": 2, "force": true})).is(200);
}

#[test]
fn marks_that_a_fault_in_the_library_cost_come_back_with_its_mend() {
    let server = Server::start();
    upload_game(&server, &best("1 // 0"));
    let admin = open(&server, json!({"game": "sums", "ladder": true, "ladder_games": 2}));
    add_milestone(&admin, json!({"opponents": ["random"], "seeds": 1}));
    let [ann] = enrol(&server, "login\nann\n");
    send(&ann, bot("mine", "bot.py", USER)).is(201);
    let benched = || get(&ann, "/bots/mine").is(200)["benched"] == true;
    eventually("the bench", || benched().then_some(()));
    close(&admin);
    post(&admin, "/marking", json!({})).is(202);
    let total = || (marks(&admin), admin.list(&format!("{AT}/marks"))[0]["total"].as_f64()).1;
    assert_eq!(total(), Some(0.));
    upload_game(&server, &best("9"));
    admin.patch(AT, json!({"game_version": 2, "reason": "The library is mended"})).is(200);
    assert_eq!(total(), Some(10.));
    eventually("a second trial", || (!benched()).then_some(()));
}

#[test]
fn builds_get_the_library_and_the_editor_is_shown_it() {
    let server = Server::start();
    upload_game(&server, &best("3"));
    open(&server, json!({"game": "sums"}));
    let ann = server.sign_up("ann");
    let cpp = "#include \"stallmanite_json.h\"\n#include \"aid.h\"\nusing stallmanite::Json;\n\
               Json play(const Json &) { return best(); }\n";
    let rust = "mod aid;\nuse stallmanite_sdk::json::Value;\nstallmanite_sdk::json_bot!(play);\n\
                fn play(_: Value) -> i32 { aid::best() }\n";
    for (name, code, score) in [("bot.cpp", cpp, 28), ("lib.rs", rust, 32)] {
        let played = run(&ann, Form::new().part("file", file(name, code)));
        assert_eq!(played["game"]["seats"][0]["score"], score, "{played}");
    }
    let reader = "def play(view):\n    print(open('/game/maps/start.txt').read())\n    return 0";
    assert_eq!(printed(&ann, &run(&ann, Form::new().part("file", file("bot.py", reader)))), "0\n");

    let library = |query: &str| browse(&ann, &format!("{AT}/library?{query}")).is(200);
    let paths = |list: &Value| {
        Value::from_iter(list.as_array().unwrap().iter().map(|it| it["path"].clone()))
    };
    let python = library("language=python");
    assert_eq!(paths(&python["files"]), json!(["game.py", "lib/aid.py"]));
    assert_eq!(python["data"], json!([{"path": "maps/start.txt", "size": 1}]));
    assert_eq!(paths(&library("language=cpp")["files"]), json!(["lib/aid.h"]));
    assert_eq!(
        library(&format!("language=python&known={}", python["sha256"].as_str().unwrap())),
        Value::Null
    );
    assert_eq!(browse(&ann, &format!("{AT}/library/maps/start.txt")).body, b"0");
    assert_eq!(browse(&ann, &format!("{AT}/library/bots/random.py")).status, 404);

    // Opening the editor lets her name the starter's data.
    let opening = format!("/files/{}", stallmanite_referee::Digest::of(b"2"));
    get(&ann, &opening).is(404);
    assert!(browse(&ann, &format!("{AT}/editor")).text().contains("opening.txt"));
    assert_eq!(get(&ann, &opening).body, b"2");
}

#[test]
fn copying_leaves_out_the_library_even_pasted_and_reads_no_data_as_code() {
    let server = Server::start();
    let handout =
        |name: &str| std::fs::read_to_string(fixture(&format!("handout/{name}.py"))).unwrap();
    let library = handout("handout").replace("def play(", "def suggest(");
    upload_game(&server, &library);
    let staff = open(&server, json!({"game": "sums"}));
    // The library that they pasted is no longer the contest's.
    upload_game(&server, &best("1"));
    staff.patch(AT, json!({"game_version": 2})).is(200);
    let pupils: [_; 4] = enrol(&server, "login\np0\np1\np2\np3\n");
    let own = ["def play(view):\n    return 1\n", "def play(view):\n    return view['turn'] % 3\n"];
    for (number, pupil) in pupils.iter().enumerate() {
        let form = match number {
            0 | 1 => bot(&format!("bot{number}"), "bot.py", format!("{library}\n{}", own[number])),
            _ => bot(
                &format!("bot{number}"),
                "bot.py",
                format!("{}# {number}\nN = {}", own[number - 2], "-".repeat(number) + "1"),
            )
            .part("file", file("aid.py", library.clone()))
            .part("file", file("table.txt", SEARCH)),
        };
        send(pupil, form).is(201);
    }
    assert_eq!(staff.list(&format!("{AT}/copies")), [] as [Value; 0]);
    let sides = get(&staff, "/copies/bot2/bot3").is(200).to_string();
    assert!(sides.contains("aid.py") && !sides.contains("table.txt"), "{sides}");

    // What they share beyond the library is still found.
    for (number, pupil) in pupils.iter().enumerate().take(2) {
        let code = format!("{library}\n{SEARCH}\n{}", own[number]);
        send(pupil, bot(&format!("bot{number}"), "bot.py", code)).is(201);
    }
    assert_eq!(staff.list(&format!("{AT}/copies"))[0]["bots"], json!(["bot0", "bot1"]));
}
