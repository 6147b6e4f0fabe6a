//! The rules that C++ bots link are the referee's. After changing them, run `scripts/build-cpp-rules`.

use serde_json::Value;

use crate::folder::Folder;

/// Plays a game in which no turn may be lost.
#[track_caller]
pub fn play(folder: &Folder, line: &str) -> Value {
    let game = folder.run(&format!("play {line} --seed 1 --json --logs")).json();
    for seat in game["seats"].as_array().unwrap() {
        let Value::Array(logs) = &seat["journal"]["logs"] else { panic!("{seat}") };
        assert_eq!(seat["lost_turns"], 0, "{} {:?}", seat["journal"]["losses"], logs.last());
    }
    game
}

pub fn first_log(game: &Value) -> &str {
    game["seats"][0]["journal"]["logs"][0]["text"].as_str().unwrap()
}

#[test]
fn the_conveyor_model_foresees_a_whole_game() {
    let folder = Folder::new();
    folder.write("a.cpp", include_str!("sources/foresee.cpp"));
    let game =
        play(&folder, "a.cpp house:idle - house:idle --set duration=100 --set throw_intervals=2");
    assert_eq!(first_log(&game), "events 63", "every kind of event was seen");
}

#[test]
fn the_adjudicator_gives_the_referees_results_for_a_whole_game() {
    let folder = Folder::new();
    folder.write("a.cpp", include_str!("sources/adjudicate.cpp"));
    let game = play(&folder, "a.cpp --game diplomacy");
    assert_eq!(
        first_log(&game),
        "F STP/SC St Petersburg france 2 1 34|MAR PAR |A MAR S A PAR - BUR|illegal|france"
    );
}

#[test]
fn the_diplomacy_starters_play_alike() {
    let folder = Folder::new();
    folder.run("new c --game diplomacy --lang cpp").succeeds();
    folder.write("r.wasm", std::fs::read(crate::support::rust_bot("diplomacy")).unwrap());
    let [cpp, rust] = ["c", "r"].map(|bot| {
        let game =
            play(&folder, &format!("{bot} house:idle --game diplomacy --set last_year=1901"));
        game["seats"][0]["journal"]["logs"].clone()
    });
    assert!(cpp[0]["text"].as_str().unwrap().contains(" heads for "), "{cpp}");
    assert_eq!(cpp, rust);
    assert!(folder.path("c/stallmanite.h").exists() && !folder.path("c/ia_user.h").exists());
}

#[test]
fn a_number_that_names_nothing_is_a_bad_call() {
    let folder = Folder::new();
    let code = "#include \"stallmanite_diplomacy.h\"\nusing namespace stallmanite;\n\
                void IaMain() { Position::Now().UnitAt(NOWHERE); }";
    let report =
        folder.write("a.cpp", code).run("play a.cpp --game diplomacy --set last_year=1901");
    crate::folder::assert_has(&report.succeeds(), &["first bad_call", "no such location"]);
}
