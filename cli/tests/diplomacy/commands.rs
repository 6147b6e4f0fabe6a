//! The commands that know no game, with Diplomacy.

use serde_json::json;
use stallmanite_kit::house;

use crate::run;
use crate::support::rust_bot;

#[test]
fn play_deals_the_powers_round_and_verify_proves_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let play = "play --game diplomacy --seed 1 --json --replay g.replay house:random house:idle house:russia";
    let outcome = run(folder.path(), play).json();
    let column = |key: &str| {
        json!(
            outcome["seats"].as_array().unwrap().iter().map(|seat| &seat[key]).collect::<Vec<_>>()
        )
    };
    assert_eq!(
        column("seat"),
        json!(["austria", "england", "france", "germany", "italy", "russia", "turkey"])
    );
    assert_eq!(
        column("bot"),
        json!(["random", "idle", "russia", "random", "idle", "russia", "random"])
    );
    assert_eq!(outcome["winner"], "russia");
    run(folder.path(), "verify g.replay").succeeds();
    run(folder.path(), "verify g.replay house:random house:idle house:russia").succeeds();
    run(folder.path(), "verify g.replay house:random house:idle").fails(1, "missing");
}

#[test]
fn a_shared_first_place_is_a_draw() {
    let folder = tempfile::tempdir().unwrap();
    let play = "play --game diplomacy --json --set last_year=1902 house:idle house:idle -";
    let outcome = run(folder.path(), play).json();
    assert_eq!((&outcome["winner"], outcome["seats"].as_array().unwrap().len()), (&json!(null), 5));
    run(folder.path(), "play --game diplomacy --set last_year=1900 house:idle")
        .fails(2, "1901 to 2100");
}

#[test]
fn a_bot_for_the_other_game_is_told_so() {
    let folder = tempfile::tempdir().unwrap();
    for (game, name) in [("conveyor", "save-all"), ("diplomacy", "random")] {
        std::fs::write(
            folder.path().join(format!("{name}.wasm")),
            house::module(game, name).unwrap(),
        )
        .unwrap();
    }
    run(folder.path(), "check --game diplomacy save-all").fails(1, "this is a conveyor bot");
    run(folder.path(), "ask save-all").fails(1, "this is a conveyor bot");
    run(folder.path(), "play random").fails(1, "this is a diplomacy bot");
}

#[test]
fn the_starter_builds_and_beats_idle_bots_with_legal_orders() {
    let starter = rust_bot("diplomacy");
    let play = "play --game diplomacy --seed 1 --json rust-diplomacy.wasm house:idle";
    let outcome = run(starter.parent().unwrap(), play).json();
    for seat in outcome["seats"].as_array().unwrap() {
        assert_eq!((&seat["illegal_orders"], &seat["lost_turns"]), (&json!(0), &json!(0)));
        assert!(seat["rank"] != 1 || seat["bot"] == "rust-diplomacy", "{outcome}");
    }
}
