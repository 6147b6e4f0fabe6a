//! JSON that some language would change on its way between a bot and the rules.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_has, edit, forge, new_game};

const VIEW: &str = "{\"you\": seat, \"stones\": self.stones}";

/// The loss of a bot's first turn.
fn first_loss(folder: &Folder, bot: &str) -> Value {
    let mut result =
        folder.run(&format!("play {bot} --game stones --replay r --json --logs")).json();
    result["seats"][0]["journal"]["losses"][0].take()
}

fn answering(folder: &Folder, action: &str) -> Value {
    first_loss(folder.write("a.py", format!("def play(view):\n    return {action}")), "a.py")
}

#[test]
fn a_long_integer_reaches_the_rules_whole_or_is_a_bad_call() {
    for (language, whole, too_long) in [
        ("python", "1180591620717411303425", None),
        ("javascript", "9007199254740992", Some("9007199254740993")),
        ("rust", "18446744073709551615", Some("18446744073709551617")),
    ] {
        let folder = new_game(language);
        let loss = answering(&folder, whole);
        assert_eq!(loss["reason"], "refused");
        assert_has(&loss["message"].to_string(), &[whole]);
        assert_has(
            &folder.run("export r --game stones").succeeds(),
            &[&format!("\"red\":{whole}")],
        );
        if let Some(integer) = too_long {
            let loss = answering(&folder, integer);
            assert_eq!(loss["reason"], "bad_call");
            assert_has(&loss["message"].to_string(), &[integer, "integers of up to"]);
        }
    }
}

#[test]
fn a_cpp_bot_reads_and_writes_long_integers_whole() {
    let folder = new_game("python");
    edit(&folder, "game.py", VIEW, "[2**63 - 1, -(2**53) - 1, 2**70 + 1]");
    let play = |body: &str| {
        let head = "#include \"stallmanite_json.h\"\nusing stallmanite::Json;";
        first_loss(
            folder.write("a.cpp", format!("{head} Json play(const Json &v) {{ return {body}; }}")),
            "a.cpp",
        )
    };
    let echoed = play("Json::array({v[0].as_long() - 1, v[1].as_long(), v[2], ~0ull})");
    let all =
        "[9223372036854775806, -9007199254740993, 1180591620717411303425, 18446744073709551615]";
    assert_has(&echoed["message"].to_string(), &[all]);
    assert_eq!(play("v[2].as_long()")["message"], "1180591620717411303425 is not a long long");
    assert_eq!(play("v[0].as_int()")["message"], "9223372036854775807 is not an int");
}

#[test]
fn what_json_lacks_is_a_fault_of_the_view_in_any_game() {
    for (value, name) in [("new Set([1])", "Set"), ("new Map()", "Map"), ("[0 / 0]", "NaN")] {
        let folder = new_game("javascript");
        edit(&folder, "game.js", "you: seat,", &format!("you: {value},"));
        let said =
            folder.run("play house:random --game stones").fails(1, "what view returns is not JSON");
        assert_has(&said, &[name]);
    }
}

#[test]
fn a_letter_counts_as_its_bytes_however_a_language_writes_it() {
    let folder = new_game("python");
    edit(&folder, "game.py", VIEW, "'é' * 500_000");
    assert_eq!(answering(&folder, "view[:8191]")["reason"], "refused");
    assert_eq!(
        answering(&folder, "view[:8192]")["message"],
        "its action has 16386 bytes, and the limit is 16384"
    );
    edit(&folder, "game.py", "500_000", "530_000");
    folder.run("play a.py --game stones").fails(1, "a view has 1060002 bytes");
}

#[test]
fn under_the_first_version_of_the_rules_bots_lose_the_turns_that_they_lost_then() {
    let folder = new_game("python");
    assert_eq!(answering(&folder, "'é' * 3000")["reason"], json!("refused"));
    folder.run("verify r a.py --game stones").succeeds();
    forge(&folder, "r", "\"rules\":2", "\"rules\":1");
    folder.run("verify r a.py --game stones").fails(1, "the bot gives a lost turn (bad_call)");
}

#[test]
fn a_javascript_bot_is_told_of_an_integer_that_it_cannot_read() {
    let folder = new_game("python");
    edit(&folder, "game.py", VIEW, "[2**60, 2**60 + 1]");
    folder
        .write("a.js", "export const play = () => 1;")
        .write("b.py", "def play(view):\n    return 1");
    let logs = folder.run("play a.js b.py --game stones --logs").succeeds();
    assert_has(&logs, &["turn 0 red: [the view holds 1152921504606846977, which JavaScript reads"]);
    assert_eq!(logs.matches("the view holds").count(), 1);
}
