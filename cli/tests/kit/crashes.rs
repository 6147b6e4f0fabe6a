//! Actions that crash a package's rules.

use serde_json::{Value, json};
use stallmanite_referee::{Compiler, Referee, Registry, Replay};

use crate::folder::{Folder, assert_has, forge};
use crate::support;

/// Three seats act together. In each turn `step` runs for them all, with their `actions`.
pub fn game(turns: u32, step: &str) -> Folder {
    let folder = Folder::new();
    let manifest = "name = 'g'\nseats = ['a', 'b', 'c']\nfewest_seats = 2\nrules_fuel = 2_000_000";
    folder.write("g/game.toml", format!("{manifest}\nmost_turns = {turns}"));
    let rules = format!(
        "class Game:
    def __init__(self, seats, settings):
        self.turn, self.points, self.shown, self.label = 0, [0] * seats, 0, ''
    def to_move(self):
        return range(len(self.points)) if self.turn < {turns} else []
    def view(self, seat):
        return {{'turn': self.turn, 'shown': 1 // (1 - self.shown)}}
    def step(self, actions):
        self.turn += 1
        {step}
    def scores(self):
        return self.points
    def draw(self):
        return [{{'shape': 'text', 'x': 0, 'y': 0, 'text': 'turn ' + self.label}}]"
    );
    folder.write("g/game.py", rules);
    folder
}

pub const ADDS: &str = "for seat, n in actions.items(): self.points[seat] += n or 0";

/// Plays bots that each return an expression of `turn`, and proves the game with them.
pub fn play(folder: &Folder, bots: &[&str]) -> Value {
    let mut names = String::new();
    for (index, action) in bots.iter().enumerate() {
        let code = format!("def play(view):\n    turn = view['turn']\n    return {action}");
        folder.write(&format!("bot{index}.py"), code);
        names += &format!(" bot{index}.py");
    }
    let result =
        folder.run(&format!("play{names} --game g --seed 1 --replay r --json --logs")).json();
    assert_eq!(folder.run(&format!("verify r{names} --game g --json")).json()["checked"], "bots");
    result
}

pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
}

fn blamed(result: &Value) -> Vec<String> {
    let crashes = result["crashes"].as_array().into_iter().flatten();
    crashes.map(|it| format!("{}{}", it["seat"].as_str().unwrap(), it["turn"])).collect()
}

pub fn replay(folder: &Folder) -> Replay {
    Replay::read(&folder.read("r"), &Registry::built_in().with([describe(folder)])).unwrap()
}

pub fn describe(folder: &Folder) -> stallmanite_referee::Description {
    let referee = Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime)
        .unwrap()
        .with_runtime_dir(&support::runtime_dir());
    referee.describe(&stallmanite_kit::games::read_folder(&folder.path("g")).unwrap()).unwrap()
}

#[test]
fn whatever_an_action_breaks_costs_its_bot_that_turn() {
    for (harm, cause) in [
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "ran out of fuel"),
        ("return 7", "step must return"),
        ("self.shown = 1", "ZeroDivisionError"),
        ("self.to_move = lambda: [7]", "to_move must return"),
        ("raise SystemExit", "exit"),
    ] {
        let folder =
            game(4, &format!("if 9 in actions.values():\n            {harm}\n        {ADDS}"));
        let result = play(&folder, &["1", "9 if turn == 1 else 2", "3"]);
        assert_eq!(column(&result["seats"], "score"), json!([4, 6, 12]), "{harm}");
        assert_eq!(column(&result["seats"], "lost_reasons"), json!([{}, {"bad_call": 1}, {}]));
        assert_eq!(
            (blamed(&result), &result["crashes"][0]["action"]),
            (vec!["b1".into()], &json!("9"))
        );
        assert_has(&result["crashes"][0]["fault"].to_string(), &[cause, "game.py", "Seed 1"]);
        assert_has(
            &result["seats"][1]["journal"]["losses"].to_string(),
            &["crashed the rules", cause],
        );
    }
}

#[test]
fn the_report_and_the_check_show_the_traceback() {
    let folder = game(4, ADDS);
    folder.write("g/bots/random.py", "def play(view):\n    return 'x' if view['turn'] == 2 else 1");
    let report = folder.run("play house:random house:random --game g").succeeds();
    assert_has(
        &report,
        &["a's action in turn 2, \"x\", crashed", "Traceback", "game.py:10: TypeError"],
    );
    let tournament = folder.run("tournament house:random house:random --game g");
    assert_eq!((tournament.status, tournament.stderr.matches("Traceback").count()), (Some(0), 1));
    assert_has(&folder.run("game check g").fails(1, "game.py:10: TypeError"), &["Traceback"]);
}

#[test]
fn among_seats_that_act_together_only_the_culprits_lose_the_turn() {
    let result = play(&game(2, ADDS), &["'x'", "1", "[turn]"]);
    assert_eq!(blamed(&result), ["a0", "c0", "a1", "c1"]);
    assert_eq!(column(&result["seats"], "score"), json!([0, 2, 0]));

    // Either seat's lost turn would calm these.
    for step in ["a - b", "a > b"] {
        let step = format!("a, b = actions[0], actions[1]\n        if None not in (a, b): {step}");
        assert_eq!(blamed(&play(&game(3, &step), &["1", "'x' if turn == 1 else 2"])), ["b1"]);
        assert_eq!(blamed(&play(&game(3, &step), &["'x' if turn == 2 else 2", "1"])), ["a2"]);
    }
}

#[test]
fn an_action_that_does_its_harm_later_is_found() {
    // Only the final scores are not integers.
    let folder = game(12, ADDS);
    let result = play(&folder, &["1", "0.5 if turn == 3 else 2"]);
    assert_eq!(
        (blamed(&result), column(&result["seats"], "score")),
        (vec!["b3".into()], json!([12, 22]))
    );
    assert_eq!(json!(replay(&folder).frames().unwrap().lost), json!([{}, {"bad_call": [3]}, {}]));
    assert_has(
        &folder.run("export r --game g").succeeds(),
        &[r#""undone":[{"turn":3,"seat":"b"}]"#],
    );

    let result = play(&folder, &["0.3", "2"]);
    assert_eq!(result["seats"][1]["lost_turns"], 0);
    assert_eq!(blamed(&result).len(), 1);
}

#[test]
fn a_stored_part_of_an_action_is_blamed_though_a_lost_turn_would_end_the_game() {
    let folder = Folder::new();
    folder.write("g/game.toml", "name = 'g'\nseats = ['a', 'b']\nfewest_seats = 2\nmost_turns = 6");
    let rules = "class Game:
    def __init__(self, seats, settings):
        self.turn, self.points, self.said, self.names = 0, [0, 0], '', ['', '']
    def to_move(self):
        return [self.turn % 2] if self.turn < 6 else []
    def view(self, seat):
        return {'turn': self.turn}
    def step(self, actions):
        (seat, action), = actions.items()
        if action is None:
            self.turn, self.points[seat] = 6, -1
            return
        self.said.upper()
        self.points[seat] += 12 // action['by']
        self.turn, self.said = self.turn + 1, action.get('say', '')
        self.names[seat] = action.get('name', self.names[seat])
    def scores(self):
        return [points + 0 * len(name) for points, name in zip(self.points, self.names)]
    def draw(self):
        return []";
    folder.write("g/game.py", rules);
    let honest = "{'by': 1 + turn // 5, 'say': 'hi'}";
    for (action, culprits) in [
        ("{'by': 4, 'say': 5}", &["a0", "a2", "a4"][..]),
        ("{'by': 4, 'say': 5 if turn == 2 else 'ho'}", &["a2"]),
        ("{'by': 4, 'name': 5} if turn == 0 else {'by': 4}", &["a0"]),
    ] {
        let result = play(&folder, &[action, honest]);
        assert_eq!(blamed(&result), culprits, "{action}");
        assert_eq!(column(&result["seats"], "score"), json!([9, 30]), "{action}");
        assert_eq!(column(&result["seats"], "lost_turns"), json!([culprits.len(), 0]), "{action}");
    }
    // A mover's own fault stays its own.
    let result = play(&folder, &[honest, "{'by': 3 - turn}"]);
    assert_eq!(
        (blamed(&result), column(&result["seats"], "score")),
        (vec!["b3".into()], json!([24, -1]))
    );
}

#[test]
fn rules_that_fail_whatever_is_played_fail_the_game() {
    let folder = game(9, &format!("{ADDS}\n        assert self.turn < 5"));
    folder.write("a.py", "def play(view):\n    return 1");
    folder
        .run("play a.py a.py --game g")
        .fails(1, "no bot is to blame: game.py:11: AssertionError");
}

#[test]
fn a_bot_that_crashes_the_rules_in_every_turn_is_looked_into_only_so_often() {
    let result = play(&game(500, ADDS), &["1", "'x'"]);
    assert_eq!(blamed(&result).len(), 64);
    assert_eq!(column(&result["seats"], "lost_turns"), json!([0, 500]));
    assert_eq!(column(&result["seats"], "score"), json!([500, 0]));

    let folder = game(40, "while 9 in actions.values(): pass");
    let manifest = String::from_utf8(folder.read("g/game.toml")).unwrap();
    folder.write("g/game.toml", manifest.replace("2_000_000", "100_000_000"));
    let result = play(&folder, &["1", "9"]);
    assert_eq!((blamed(&result).len(), &result["seats"][1]["lost_turns"]), (3, &json!(40)));
}

#[test]
fn a_replay_can_neither_claim_a_crash_nor_hide_one() {
    let folder = game(3, ADDS);
    play(&folder, &["0", "0"]);
    forge(
        &folder,
        "r",
        r#""lost_turns":0,"lost_reasons":{}"#,
        r#""lost_turns":1,"lost_reasons":{"bad_call":1}"#,
    );
    folder
        .run("verify r --game g")
        .fails(1, "a's lost_turns is 1 in the replay, but the rules give 0");

    play(&folder, &["0", "'x'"]);
    forge(
        &folder,
        "r",
        r#""lost_turns":3,"lost_reasons":{"bad_call":3}"#,
        r#""lost_turns":0,"lost_reasons":{}"#,
    );
    folder
        .run("verify r --game g")
        .fails(1, "b's lost_turns is 0 in the replay, but the rules give 3");
}

#[test]
fn a_position_that_an_action_made_undrawable_leaves_the_others_to_watch() {
    let folder = game(4, "self.label = actions[1]");
    play(&folder, &["0", "7 if turn == 1 else 'fine'"]);
    let mut texts: Vec<String> = Vec::new();
    for frame in String::from_utf8(replay(&folder).frames().unwrap().body).unwrap().lines() {
        let first = &frame.parse::<Value>().unwrap()[0];
        texts.push(if first.is_array() {
            texts[texts.len() - 1].clone()
        } else {
            first["text"].to_string()
        });
    }
    assert_eq!(
        Vec::from_iter(texts.iter().map(|it| it.contains("TypeError"))),
        [false, false, true, false, false]
    );
    assert_has(&texts[4], &["turn fine"]);
}
