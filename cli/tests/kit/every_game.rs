//! What every game must do, built in or packaged.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use stallmanite_kit::{Starter, games, house};
use stallmanite_referee::*;

use crate::folder::Folder;
use crate::support;

static REFEREE: LazyLock<Referee> = LazyLock::new(|| {
    Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime)
        .unwrap()
        .with_runtime_dir(&support::runtime_dir())
});

const CRASHES: &str =
    r#"(module (memory (export "memory") 1) (func (export "IaMain") unreachable))"#;

fn every_game() -> Vec<Description> {
    let packages = games::examples().iter().map(|package| REFEREE.describe(package).unwrap());
    Registry::built_in().with(packages).games().to_vec()
}

/// Settings that keep a game short.
fn short(game: &Description) -> Settings {
    let mut given =
        json!({"duration": 30, "last_year": 1903, "turns": 24}).as_object().cloned().unwrap();
    let known = Settings::defaults(game).to_json();
    given.retain(|key, _| known.contains_key(key));
    Settings::new(game, &given).unwrap()
}

fn entrant(name: &str, module: &[u8], settings: &Settings) -> Entrant {
    Entrant { name: name.into(), bot: REFEREE.check(module, settings).unwrap() }
}

fn house_bots(settings: &Settings) -> Vec<Entrant> {
    let game = settings.description();
    let bot =
        |name: &String| entrant(name, &house::module_of(game, name).unwrap().unwrap(), settings);
    house::names_of(game).iter().map(bot).collect()
}

fn play(settings: &Settings, seed: u64, bots: &[Entrant]) -> Played {
    let lineup = settings.description().deal(bots.len());
    let seats = lineup.iter().map(|bot| Some(bots[(*bot)?].clone())).collect();
    REFEREE.run(&Fixture { settings: settings.clone(), seed, seats, keep_journals: true }).unwrap()
}

#[test]
fn the_examples_are_among_them() {
    let names: Vec<_> = every_game().iter().map(|game| game.name().to_owned()).collect();
    assert_eq!(names, ["conveyor", "diplomacy", "connect-four", "liars-dice", "salvage"]);
}

#[test]
fn a_match_gives_every_bot_each_seat_equally_often() {
    for game in every_game() {
        let seats = game.seats().len();
        assert_eq!(game.colours().len(), seats, "{game}");
        assert!(game.lineups(0).is_empty() && game.lineups(seats + 1).is_empty(), "{game}");
        for bots in 1..=seats {
            let lineups = game.lineups(bots);
            for lineup in lineups.iter().chain([&game.deal(bots)]) {
                assert!((0..bots).all(|bot| lineup.contains(&Some(bot))), "{game}: {lineup:?}");
                assert!(lineup.iter().flatten().all(|&bot| bot < bots), "{game}: {lineup:?}");
            }
            let first_seat = |bot| lineups.iter().filter(|it| it[0] == Some(bot)).count();
            let seated = |bot| lineups.concat().iter().filter(|&&it| it == Some(bot)).count();
            assert!((0..bots).all(|bot| seated(bot) == seated(0)), "{game}, {bots} bots");
            if bots == 2 {
                assert_eq!(first_seat(0), first_seat(1), "{game}");
            }
        }
    }
}

#[test]
fn settings_read_back_and_an_unknown_one_is_named() {
    for game in every_game() {
        let defaults = Settings::defaults(&game);
        assert_eq!(Settings::new(&game, &defaults.to_json()), Ok(defaults.clone()));
        assert_eq!(
            Settings::new(&game, &Map::from_iter([("colour".into(), json!(1))])).unwrap_err().field,
            "colour"
        );
        for key in defaults.to_json().keys() {
            let nonsense = Map::from_iter([(key.clone(), json!({"a": 1}))]);
            assert_eq!(&Settings::new(&game, &nonsense).unwrap_err().field, key, "{game}");
        }
    }
}

#[test]
fn a_game_repeats_and_is_proved_drawn_and_exported() {
    for game in every_game() {
        let settings = short(&game);
        let all = house_bots(&settings);
        for (seed, count) in [(1, 2), (2, game.seats().len())] {
            let bots: Vec<_> = all.iter().rev().cycle().take(count).cloned().collect();
            let Played { replay, journals, .. } = play(&settings, seed, &bots);
            let file = replay.to_bytes();
            assert!(file == play(&settings, seed, &bots).replay.to_bytes(), "{game}");
            assert_eq!(
                Replay::read(&file, &Registry::built_in().with([game.clone()])).as_ref(),
                Ok(&replay)
            );
            assert!(replay.result().seats.iter().all(|seat| seat.lost_turns == 0), "{game}");
            assert_eq!(REFEREE.verify(&replay, &bots), Ok(Proof::Bots), "{game}");
            assert_eq!(REFEREE.rerun(&replay, &bots[..1]).unwrap()[0], journals[0], "{game}");

            let export = replay.export().unwrap();
            let lines: Vec<Value> = serde_json::Deserializer::from_slice(&export)
                .into_iter()
                .map(Result::unwrap)
                .collect();
            let turns = lines.iter().filter(|line| line["type"] == "turn").count();
            assert!(turns > 0 && turns == replay.frames().unwrap().turns(), "{game}");
            assert_eq!(lines.last().unwrap()["result"], json!(replay.result()), "{game}");
        }
    }
}

#[test]
fn a_bot_that_crashes_loses_only_its_own_turns() {
    for game in every_game() {
        let settings = short(&game);
        let crashes = entrant("crashes", &wat::parse_str(CRASHES).unwrap(), &settings);
        let bots = [house_bots(&settings).remove(0), crashes];
        let replay = play(&settings, 3, &bots).replay;
        for seat in &replay.result().seats {
            assert_eq!(seat.lost_turns > 0, seat.bot == "crashes", "{game}: {seat:?}");
        }
        assert_eq!(REFEREE.verify(&replay, &bots), Ok(Proof::Bots), "{game}");
        assert!(
            replay.frames().unwrap().lost.iter().any(|seat| seat.contains_key(&Reason::Trap)),
            "{game}"
        );
    }
}

#[test]
fn a_changed_score_is_found() {
    for game in every_game() {
        let settings = short(&game);
        let file = play(&settings, 1, &house_bots(&settings)[..2]).replay.to_bytes();
        let (head, frame) = file.split_at(11);
        let mut unpacked = zstd::decode_all(frame).unwrap();
        let score = unpacked.windows(8).position(|bytes| bytes == b"\"score\":").unwrap();
        unpacked.splice(score + 8..score + 8, *b"-9");
        let forged = [head, &zstd::encode_all(&unpacked[..], 1).unwrap()].concat();
        let forged = Replay::read(&forged, &Registry::built_in().with([game.clone()])).unwrap();
        assert!(forged.verify().unwrap_err().to_string().contains("score is -9"), "{game}");
    }
}

/// Rust's starters take long to build, and have tests of their own.
#[test]
fn every_starter_plays_as_its_readme_says() {
    let folder = Folder::new();
    for game in every_game() {
        for language in Starter::languages(game.abi())
            .into_iter()
            .filter(|&it| it != stallmanite_kit::Language::Rust)
        {
            let name = format!("{game}-{language}");
            let said =
                folder.run(&format!("new {name} --game {game} --lang {language}")).succeeds();
            let line =
                said.lines().find_map(|line| line.trim().strip_prefix("stallmanite ")).unwrap();
            let result = folder.run(&format!("{line} --seed 1 --json")).json();
            assert_eq!([&result["game"], &result["seats"][0]["bot"]], [game.name(), &name]);
            assert_eq!(result["seats"][0]["lost_turns"], 0, "{name}");
        }
    }
}
