//! Faults in a game's rules stop no one, and mending them undoes no more than it must.

use std::fs;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::{Value, json};
use stallmanite_kit::games;

use crate::class::*;
use crate::server::{Caller, Server, eventually};
use crate::support::run;

/// Two seats each add a number to their points, four times.
const RULES: &str = "class Game:
    def __init__(self, seats, settings):
        self.turn, self.points = 0, [0] * seats
    def to_move(self):
        return [0, 1] if self.turn < 4 else []
    def view(self, seat):
        return {'turn': self.turn}
    def step(self, actions):
        assert sorted(self.points) != [213, 216], 'whatever is played'
        assert 'sesame' not in actions.values(), 'by an action'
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

/// Uploads the game, with each change made to its rules.
fn upload_game(server: &Server, changes: &[(&str, &str)]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let rules = changes.iter().fold(RULES.to_owned(), |rules, (old, new)| rules.replace(old, new));
    let random = "import random\ndef play(view):\n    return random.randint(0, 2)";
    fs::create_dir(folder.path().join("bots")).unwrap();
    for (path, text) in [
        ("game.toml", "name = 'sums'\nseats = ['a', 'b']\nfewest_seats = 2\nmost_turns = 4"),
        ("game.py", &rules),
        ("rules.md", "Add up."),
        ("bots/random.py", random),
    ] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    let zip = file("sums.zip", games::read_folder(folder.path()).unwrap().to_zip());
    let upload = server.admin().request(Method::POST, "/game-packages");
    crate::server::Answer::from(upload.multipart(Form::new().part("file", zip))).is(201)
}

const ACTION_MENDED: (&str, &str) = ("'sesame' not in actions.values()", "True");
const STATE_MENDED: (&str, &str) = ("sorted(self.points) != [213, 216]", "True");

fn hand_in(who: &Caller, name: &str, action: &str) {
    send(who, bot(name, "bot.py", format!("def play(view):\n    return {action}"))).is(201);
}

fn marked_games(staff: &Caller, name: &str) -> Value {
    get(staff, &format!("/bots/{name}/milestones")).is(200)["marked"][0]["games"].take()
}

fn rated_games(staff: &Caller, name: &str, games: u64) {
    eventually("the ratings", || {
        let board = staff.list(&format!("{AT}/leaderboard"));
        board.iter().any(|row| row["bot"] == name && row["games"] == games).then_some(())
    });
}

fn start_final(staff: &Caller) -> Value {
    post(staff, "/tournaments", json!({"format": "round_robin", "seed": 1})).is(202)["id"].take()
}

/// The match that has stopped a tournament.
fn failure_of(staff: &Caller, id: &Value) -> Value {
    eventually("the tournament to fail", || {
        (staff.get(&format!("/tournaments/{id}/summary")).is(200)["status"] == "failed")
            .then_some(())
    });
    let faults = get(staff, "/faults").is(200);
    faults["failures"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["tournament_id"] == *id)
        .unwrap()
        .clone()
}

#[test]
fn an_action_that_crashes_the_rules_costs_a_turn_and_a_mend_keeps_every_result() {
    let server = Server::start();
    upload_game(&server, &[]);
    let staff = open(&server, json!({"game": "sums"}));
    add_milestone(&staff, json!({"opponents": ["random"]}));
    let [sulks, plays] = enrol(&server, "login\nsulks\nplays\n");
    hand_in(&sulks, "sulky", "'sesame' if view['turn'] == 3 else 0");
    hand_in(&plays, "five", "5");
    close(&staff);
    post(&staff, "/marking", json!({})).is(202);
    let id = start_final(&staff);
    assert_eq!(staff.finished(&id)["standings"][0]["bot"], "five");
    let table = marks(&staff);
    assert!(
        table.contains("sulky,1,marked,0,0") && table.contains("five,1,marked,10,10"),
        "{table}"
    );

    let game = &plays.list(&format!("/tournaments/{id}/games"))[0];
    let seat =
        game["seats"].as_array().unwrap().iter().find(|seat| seat["bot"] == "sulky").unwrap();
    assert_eq!(seat["lost_reasons"], json!({"bad_call": 1}));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("r"), plays.get(&format!("/games/{}/replay", game["id"])).body)
        .unwrap();
    fs::write(folder.path().join("g.zip"), plays.get("/game-packages/sums/download").body).unwrap();
    run(folder.path(), ["verify", "r", "--game", "g.zip"]).succeeds();

    let faults = get(&staff, "/faults").is(200);
    assert_eq!((&faults["failures"], &faults["crashes"][0]["bot"]), (&json!([]), &json!("sulky")));
    let page = browse(&staff, "/admin/contests/ai/faults").text();
    assert!(page.contains("sesame") && page.contains("AssertionError: by an action"), "{page}");
    assert!(browse(&staff, "/admin/contests/ai/marks").text().contains("has-faults"));
    assert_eq!([&staff, &sulks].map(|who| get(who, "").is(200)["faults"].take()), [1, 0]);

    rated_games(&staff, "five", 2);
    let before = ["sulky", "five"].map(|name| marked_games(&staff, name));
    upload_game(&server, &[ACTION_MENDED]);
    let cost = post(&staff, "/cost", json!({"game_version": 2})).is(200);
    assert_eq!((&cost["ranked_games"], &cost["keeps_unchanged"]), (&json!(2), &json!(true)));
    staff.patch(AT, json!({"game_version": 2})).is(200);
    assert_eq!(marks(&staff), table);
    assert_eq!(["sulky", "five"].map(|name| marked_games(&staff, name)), before);
    assert_eq!(get(&staff, "/faults").is(200), json!({"failures": [], "crashes": []}));
    // A second tournament makes the ratings be fitted again, with the first one's games.
    staff.finished(&start_final(&staff));
    rated_games(&staff, "five", 4);

    // Only the games of the bot that plays 5 now end otherwise.
    upload_game(&server, &[ACTION_MENDED, ("n < 100", "n < 5")]);
    staff.patch(AT, json!({"game_version": 3})).is(200);
    assert!(marks(&staff).contains("five,1,marked,0,0"));
    assert_eq!(marked_games(&staff, "sulky"), before[0]);
    rated_games(&staff, "five", 0);
}

#[test]
fn where_the_rules_fail_whatever_is_played_staff_void_the_match_or_move_to_a_mended_version() {
    let server = Server::start();
    upload_game(&server, &[]);
    let staff = open(&server, json!({"game": "sums"}));
    hand_in(&staff, "wall", "72");
    add_milestone(&staff, json!({"opponents": ["wall"]}));
    let pupils: [_; 3] = enrol(&server, "login\none\ntwo\nthree\n");
    for (pupil, number) in pupils.iter().zip(["71", "72", "99"]) {
        hand_in(pupil, &format!("n{number}"), number);
    }
    close(&staff);

    let voided = start_final(&staff);
    let failure = failure_of(&staff, &voided);
    assert_eq!(failure["bots"], json!(["n71", "n72"]));
    assert!(failure["error"].as_str().unwrap().contains("whatever is played"));
    let void = || {
        staff.post(&format!("/matches/{}/void", failure["match_id"]), json!({"reason": "A bug"}))
    };
    assert_eq!(void().is(200)["void"], true);
    void().fails(409, "has not failed");
    let standings = staff.finished(&voided)["standings"].take();
    assert_eq!(standings[0]["bot"], "n99");
    assert_eq!(standings[1]["points"], standings[2]["points"]);
    assert_eq!(staff.list(&format!("/tournaments/{voided}/games")).len(), 4);
    for page in [
        format!("/tournaments/{voided}"),
        format!("/tournaments/{voided}/stage"),
        format!("/matches/{}", failure["match_id"]),
    ] {
        assert_eq!(browse(&staff, &page).status, 200, "{page}");
    }

    post(&staff, "/marking", json!({})).is(202);
    let marking = eventually("marking to stop", || {
        Some(get(&staff, "/marking").is(200)).filter(|it| it["status"] != "running")
    });
    assert_eq!((&marking["status"], &marking["matches_failed"]), (&json!("failed"), &json!(2)));
    let table = totals(&staff);
    assert!(table.contains("n71,1,pending") && table.contains("n99,1,marked,10,10"), "{table}");
    let earned = marked_games(&staff, "n99");

    let mended = start_final(&staff);
    failure_of(&staff, &mended);
    let package = upload_game(&server, &[STATE_MENDED]);
    staff.post(&format!("/tournaments/{mended}/mend"), json!({})).is(200);
    let over = staff.finished(&mended);
    assert_eq!(
        (&over["standings"][1]["bot"], &over["package"]),
        (&json!("n72"), &package["sha256"])
    );
    for game in staff.list(&format!("/tournaments/{mended}/games")) {
        assert_eq!(pupils[0].page(&format!("/games/{}/frames", game["id"])).status, 200);
    }

    staff.patch(AT, json!({"game_version": 2})).is(200);
    assert!(
        eventually("the marks", || {
            Some(totals(&staff)).filter(|table| !table.contains("pending"))
        })
        .contains("n71,1,marked,0,0")
    );
    assert_eq!(marked_games(&staff, "n99"), earned);
    assert_eq!(get(&staff, "/marking").is(200)["status"], "finished");
    assert_eq!(get(&staff, "/faults").is(200)["failures"], json!([]));
    let rulings = staff.list(&format!("{AT}/rulings"));
    assert!(["void", "mend"].iter().all(|kind| rulings.iter().any(|it| it["kind"] == *kind)));
}

#[test]
fn a_crash_in_the_opponents_turn_earns_no_mark_until_the_game_is_mended() {
    let server = Server::start();
    let trap = "all(n is None or self.points[1 - seat] != 77 for seat, n in actions.items())";
    upload_game(&server, &[(ACTION_MENDED.0, trap)]);
    let staff = open(&server, json!({"game": "sums"}));
    hand_in(&staff, "wall", "50");
    add_milestone(&staff, json!({"opponents": ["wall"]}));
    let [spoils, plays] = enrol(&server, "login\nspoils\nplays\n");
    hand_in(&spoils, "trap", "77 if view['turn'] == 0 else 0");
    hand_in(&plays, "fair", "60");
    post(&staff, "/marking", json!({})).is(202);
    let stops_with_one_pending = || {
        let status = eventually("marking to stop", || {
            Some(get(&staff, "/marking").is(200)["status"].take()).filter(|it| it != "running")
        });
        let table = totals(&staff);
        assert_eq!(status, "failed", "{table}");
        assert!(table.contains("trap,1,pending") && table.contains("fair,1,marked,10"), "{table}");
    };
    stops_with_one_pending();
    let failures = get(&staff, "/faults").is(200)["failures"].take();
    assert_eq!(failures.as_array().unwrap().len(), 2);
    for failure in failures.as_array().unwrap() {
        staff.post(&format!("/matches/{}/void", failure["match_id"]), json!({})).is(200);
    }
    stops_with_one_pending();

    upload_game(&server, &[ACTION_MENDED]);
    staff.patch(AT, json!({"game_version": 2})).is(200);
    assert!(marks(&staff).contains("trap,1,marked,0,0"));
}

#[test]
fn a_change_of_settings_says_its_cost_and_needs_force_to_stop_a_bot() {
    let server = Server::start();
    let staff = open(&server, json!({"house_bots": false}));
    let [big, small] = enrol(&server, "login\nbig\nsmall\n");
    send(&big, bot("script", "bot.py", "def play():\n    bytearray(8 << 20)")).is(201);
    send(&small, bot("module", "bot.wasm", crate::idle_bot("small"))).is(201);
    staff.finished(&start_final(&staff));
    rated_games(&staff, "script", 2);

    let settings = get(&staff, "").is(200)["settings"].take();
    let less = json!({"settings": {"duration": 40, "memory_mib": 1}});
    let cost = post(&staff, "/cost", less.clone()).is(200);
    assert_eq!((&cost["ranked_games"], &cost["keeps_unchanged"]), (&json!(2), &json!(false)));
    assert_eq!((&cost["refused"][0]["bot"], &cost["refused"][1]), (&json!("script"), &Value::Null));
    assert!(cost["refused"][0]["cause"].as_str().unwrap().contains("MemoryError"), "{cost}");
    staff.patch(AT, less.clone()).fails(409, "\"script\"");
    assert_eq!(get(&staff, "").is(200)["settings"], settings);
    let same = post(&staff, "/cost", json!({"settings": settings})).is(200);
    assert_eq!(same["ranked_games"], 0);

    staff.patch(AT, json!({"settings": less["settings"], "force": true})).is(200);
    rated_games(&staff, "script", 0);
}

#[test]
fn bots_that_only_crash_or_cheat_earn_nothing_at_connect_four() {
    let server = Server::start();
    let staff = open(&server, json!({"game": "connect-four", "ladder": true, "ladder_games": 2}));
    add_milestone(&staff, json!({"opponents": ["random"], "seeds": 5, "min_score": 0}));
    let [crashes, cheats] = enrol(&server, "login\ncrashes\ncheats\n");
    hand_in(&crashes, "crasher", "1 / 0");
    hand_in(&cheats, "illegal", "'3'");
    post(&staff, "/marking", json!({})).is(202);
    let table = marks(&staff);
    for (name, reason) in [("crasher", "trap"), ("illegal", "refused")] {
        assert!(table.contains(&format!("{name},1,marked,0,0")), "{table}");
        let games = marked_games(&staff, name);
        assert!(games.as_array().unwrap().iter().all(|game| game["points"] == 0.0), "{games}");
        let bot = eventually("the trial", || {
            Some(get(&staff, &format!("/bots/{name}")).is(200)).filter(|bot| bot["benched"] == true)
        });
        assert!(bot["versions"][0]["trial"].to_string().contains(reason), "{bot}");
    }
}
