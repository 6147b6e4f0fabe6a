//! Refused actions, and games in which losing turns would pay.

use serde_json::{Value, json};

use crate::crashes::column;
use crate::folder::{Folder, assert_has, edit, new_game};
use crate::support::fixture;

const CRASHES: &str = "def play(view):\n    return 1 / 0";
const ILLEGAL: &str = "def play(view):\n    return '3'";

#[test]
fn a_refused_action_is_a_lost_turn_with_its_cause_in_every_language() {
    for language in ["python", "javascript", "rust"] {
        let folder = new_game(language);
        folder.write("a.py", "def play(view):\n    return 17").write("b.py", CRASHES);
        let result =
            folder.run("play a.py house:random --game stones --replay r --json --logs").json();
        assert_eq!(column(&result["seats"], "lost_reasons"), json!([{"refused": 1}, {}]));
        let journal = &result["seats"][0]["journal"];
        for text in [&journal["logs"][0]["text"], &journal["losses"][0]["message"]] {
            assert_has(&text.to_string(), &["refused", "17 stones cannot be taken"]);
        }
        folder.run("verify r a.py house:random --game stones").succeeds();
        assert_has(
            &folder.run("play a.py --game stones").succeeds(),
            &["1 (1 refused)", "17 stones"],
        );

        let crashed = folder.run("play b.py house:random --game stones --json").json();
        assert_eq!(
            column(&crashed["seats"], "lost_reasons"),
            json!([{"trap": 1}, {}]),
            "{language}"
        );
    }
}

#[test]
fn in_the_examples_a_bot_that_crashes_or_plays_illegal_moves_loses_every_turn_and_never_wins() {
    let folder = Folder::new();
    folder.write("crashes.py", CRASHES).write("illegal.py", ILLEGAL);
    for game in ["connect-four", "liars-dice", "salvage"] {
        for (bot, reason) in [("crashes.py", "trap"), ("illegal.py", "refused")] {
            for (seed, own, bots) in [(1, 0, [bot, "house:random"]), (2, 1, ["house:random", bot])]
            {
                let line =
                    format!("play {} --game {game} --seed {seed} --json --logs", bots.join(" "));
                let seats = folder.run(&line).json()["seats"].take();
                let fuel = seats[own]["journal"]["fuel"].as_array().unwrap();
                let turns = fuel.iter().filter(|&fuel| fuel != 0).count();
                assert_eq!(seats[own]["lost_reasons"], json!({reason: turns}), "{line}");
                assert_eq!([&seats[own]["score"], &seats[1 - own]["rank"]], [0, 1], "{line}");
            }
        }
    }
}

#[test]
fn the_reference_bots_that_never_move_lose_every_game_to_random() {
    for bot in ["always-crashes.py", "illegal-move.py"] {
        let file = fixture(&format!("real-bots/{bot}"));
        let folder = Folder::new();
        folder.write("a.py", std::fs::read(file).unwrap());
        let line = "tournament a.py house:random --game connect-four --repeats 50 --json";
        let standings = folder.run(line).json()["standings"].take();
        assert_eq!(column(&standings, "bot"), json!(["random", "a"]));
        assert_eq!(column(&standings, "mean_score"), json!([1.0, 0.0]));
        assert_eq!(column(&standings, "lost_turns"), json!([0, 100]));
    }
}

#[track_caller]
fn assert_warns(report: &Value, signs: &[&str]) {
    let warnings = report["warnings"].as_array().unwrap();
    assert_eq!((&report["faults"], warnings.len()), (&json!([]), signs.len()), "{report}");
    warnings.iter().zip(signs).for_each(|(it, sign)| assert_has(it.as_str().unwrap(), &[sign]));
}

#[test]
fn the_check_warns_of_a_game_that_rewards_losing_turns_or_ignores_its_seed() {
    let folder = Folder::new();
    folder.write("old.zip", std::fs::read(fixture("releases/0.2.0/connect-four.zip")).unwrap());
    let signs = ["do not refuse", "loses every turn", "only junk", "the seed changes nothing"];
    assert_warns(&folder.run("game check old.zip --json").json(), &signs);

    let folder = new_game("python");
    edit(&folder, "game.py", "stallmanite.random(6)", "0");
    assert_has(&folder.run("game check stones").succeeds(), &["1 warning", signs[3]]);

    let folder = new_game("python");
    edit(&folder, "game.py", "0, 1 - seat", "0, 1 - seat if taken is None else seat");
    edit(&folder, "game.py", "\"you\": seat", "\"you\": seat, \"bits\": 2**60 + 1");
    assert_warns(
        &folder.run("game check stones --json").json(),
        &[signs[2], "1152921504606846977"],
    );
}
