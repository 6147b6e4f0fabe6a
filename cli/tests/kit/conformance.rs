//! The reference games, with the C++ bots unchanged.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{self, Ran};

/// The handbook's sample is not ours to copy.
const SAMPLE: &str = "handbook_sample";

fn games(with_sample: bool) -> Vec<Value> {
    let lines = fs::read_to_string(support::fixture("conveyor/games.jsonl")).unwrap();
    let lines = lines.lines().filter(|line| line.contains(SAMPLE) == with_sample);
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_comes_out(game: &Value, source: impl Fn(&str) -> PathBuf) {
    let mut play = support::stallmanite();
    play.args(["play", "--json", "--seed", &game["seed"].to_string()]);
    play.args(game["bots"].as_array().unwrap().iter().map(|bot| source(bot.as_str().unwrap())));
    let played = Ran::from(&mut play).json();
    let seats = played["seats"].as_array().unwrap();
    let column = |field: &str| Value::from_iter(seats.iter().map(|seat| seat[field].clone()));
    assert_eq!(column("score"), game["scores"], "{game}");
    assert_eq!(column("delivered"), game["delivered"], "{game}");
    assert_eq!(column("lost_turns"), game["lost_turns"], "{game}");
    assert_eq!((&played["seed"], &played["winner"]), (&game["seed"], &game["winner"]));
}

fn fixture(bot: &str) -> PathBuf {
    support::fixture(&format!("conveyor/{bot}.cpp"))
}

#[test]
fn the_reference_games_come_out_exactly() {
    let games = games(false);
    assert_eq!(games.len(), 8);
    games.iter().for_each(|game| assert_comes_out(game, fixture));
}

#[test]
#[ignore = "it reads ../shared, so scripts/test runs it where that folder is"]
fn so_do_those_of_the_handbooks_sample_from_shared() {
    let sample = support::shared("conveyor/handbook_sample.cpp");
    let games = games(true);
    assert_eq!(games.len(), 3);
    for game in &games {
        assert_comes_out(game, |bot| if bot == SAMPLE { sample.clone() } else { fixture(bot) });
    }
}

#[test]
fn a_source_saved_as_in_2005_plays_as_idle_does() {
    assert!(String::from_utf8(fs::read(fixture("old-habits")).unwrap()).is_err(), "it is Latin-1");
    assert_comes_out(&games(false)[0], |_| fixture("old-habits"));
    let size = support::cpp_bot("old-habits").metadata().unwrap().len();
    assert!(size < 600_000, "the library's debug information is left out: {size}");
}

#[test]
fn their_twins_in_python_and_javascript_give_the_same_games_and_can_be_proved() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["py", "js"] {
        let twin = |bot: &str| support::fixture(&format!("scripts/{bot}.{extension}"));
        games(false).iter().for_each(|game| assert_comes_out(game, twin));
        let run = |line: &str| {
            let mut command = support::stallmanite();
            command.current_dir(&folder).args(line.split(' ')).args(["flaky", "probe"].map(twin));
            Ran::from(&mut command).json()
        };
        run("play --json --seed 7 --replay a.replay");
        assert_eq!(run("verify --json a.replay")["checked"], "bots");
    }
}
