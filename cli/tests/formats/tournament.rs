use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use stallmanite_formats::Format;
use stallmanite_referee::{Registry, Replay};
use tempfile::tempdir;

use crate::support::wat_bot;
use crate::{PASSES, column, run};

const FIVE: &str = "house:idle house:idle house:save-all house:idle house:idle";

#[test]
fn every_format_finds_the_best_bot_on_any_number_of_threads() {
    let folder = tempdir().unwrap();
    for format in Format::ALL {
        let line = format!("tournament --format {format} --table-size 2 --seed 1 --json {FIVE}");
        let result = run(folder.path(), &format!("{line} --threads 1")).json();
        assert_eq!(result, run(folder.path(), &format!("{line} --threads 5")).json());
        assert_eq!((&result["format"], &result["status"]), (&json!(format), &json!("finished")));
        assert_eq!(result["seeding"], json!(["idle", "idle-2", "save-all", "idle-3", "idle-4"]));
        assert_eq!(result["standings"][0]["bot"], "save-all", "{format}");
        let games = column(&result["standings"], "games");
        let seats: u64 = games.as_array().unwrap().iter().flat_map(Value::as_u64).sum();
        assert_eq!(result["games_done"], seats / 2);
        assert_eq!(result["games_total"], seats / 2);
    }
}

#[test]
fn the_standings_are_what_the_replays_say() {
    let folder = tempdir().unwrap();
    let line = format!("tournament --seed 2 --repeats 2 --replays out --json {FIVE}");
    let result = run(folder.path(), &line).json();
    let mut totals: BTreeMap<String, [f64; 3]> = BTreeMap::new();
    let files = column(&result["matches"], "replays");
    let files: Vec<_> =
        files.as_array().unwrap().iter().flat_map(|files| files.as_array().unwrap()).collect();
    assert_eq!((files.len(), &result["games_done"]), (3 * 2 * 6, &json!(36)));
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), files.len());
    for file in files {
        let bytes = fs::read(folder.path().join("out").join(file.as_str().unwrap())).unwrap();
        let replay = Replay::read(&bytes, Registry::built_in()).unwrap();
        let seats = &replay.result().seats;
        for seat in seats {
            let below = seats.iter().filter(|other| other.rank > seat.rank).count();
            let level = seats.iter().filter(|other| other.rank == seat.rank).count() - 1;
            let [games, points, score] = totals.entry(seat.bot.clone()).or_default();
            *games += 1.0;
            *points += (below as f64 + level as f64 / 2.0) / 3.0;
            *score += seat.score as f64;
        }
    }
    for line in result["standings"].as_array().unwrap() {
        let [games, points, score] = totals[line["bot"].as_str().unwrap()];
        for (field, value) in
            [("games", games), ("points", points / games), ("mean_score", score / games)]
        {
            assert!((line[field].as_f64().unwrap() - value).abs() < 1e-9, "{field} of {line}");
        }
    }
    run(folder.path(), &line).fails(1, "out already holds replays");
}

#[test]
fn twins_share_a_league_and_draw_lots_for_a_final() {
    let folder = tempdir().unwrap();
    wat_bot(folder.path(), "ann", PASSES);
    wat_bot(folder.path(), "bob", PASSES);
    let league = run(folder.path(), "tournament --json ann bob").json();
    assert_eq!(column(&league["standings"], "rank"), json!([1, 1]));
    assert_eq!(league["matches"][0]["advanced"], json!([]));

    let line = "tournament --format single_elimination --seed 1 ann bob";
    let cup = run(folder.path(), &format!("{line} --json")).json();
    assert_eq!(column(&cup["standings"], "rank"), json!([1, 2]));
    let last = &cup["matches"][0];
    assert_eq!(last["advanced"], json!([last["bots"][0]]));
    assert_eq!((&last["decided_by_lot"], &cup["games_done"]), (&json!(true), &json!(8)));
    assert!(run(folder.path(), line).succeeds().contains("by lot"));
}

#[test]
fn a_bye_is_no_match() {
    let folder = tempdir().unwrap();
    let line = format!("tournament --format single_elimination --table-size 2 --json {FIVE}");
    let result = run(folder.path(), &line).json();
    assert_eq!(column(&result["matches"], "round"), json!([1, 2, 2, 3]));
    assert_eq!(result["byes"].as_array().unwrap().len(), 3);
}

#[test]
fn a_dry_run_counts_the_games_and_writes_no_standings() {
    let folder = tempdir().unwrap();
    let line = format!("tournament --dry-run --all-tables --csv out.csv --json {FIVE}");
    assert_eq!(run(folder.path(), &line).json(), json!({"games_total": 30}));
    let fewer = format!("{line} --games-per-match 2");
    assert_eq!(run(folder.path(), &fewer).json(), json!({"games_total": 10}));
    assert!(!folder.path().join("out.csv").exists());
}

#[test]
fn bad_requests_name_their_cause_and_keep_the_last_standings() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.csv"), "kept").unwrap();
    fs::write(folder.path().join("cut.wasm"), b"\0asm\x01\0\0\0\x01\x20").unwrap();
    for (args, status, cause) in [
        ("", 1, "the number of bots must be at least 2, not 1"),
        (" house:idle --format league", 2, "double_elimination"),
        (" house:idle --table-size 5", 1, "--table-size must be from 2 to 4, not 5"),
        (" house:idle --rounds 3", 1, "--rounds is for the format swiss"),
        (" house:idle --repeats 600000", 1, "--repeats would make too many games"),
        (" house:idle --threads 0", 2, "--threads"),
        (" house:idle nobody", 1, "there is no bot nobody"),
        (" house:idle cut.wasm", 1, "cut.wasm"),
        (" house:idle --replays old.csv", 1, "cannot write into old.csv"),
    ] {
        run(folder.path(), &format!("tournament --csv old.csv house:idle{args}"))
            .fails(status, cause);
    }
    assert_eq!(fs::read_to_string(folder.path().join("old.csv")).unwrap(), "kept");
    run(folder.path(), "tournament --csv no/out.csv a b").fails(1, "cannot write no/out.csv");
}

#[test]
fn three_twins_take_turns_at_each_seat() {
    let folder = tempdir().unwrap();
    let line = "tournament --repeats 3 --replays out house:idle house:idle house:idle";
    run(folder.path(), line).succeeds();
    let mut sittings: BTreeMap<(String, String), u32> = BTreeMap::new();
    for file in fs::read_dir(folder.path().join("out")).unwrap() {
        let replay =
            Replay::read(&fs::read(file.unwrap().path()).unwrap(), Registry::built_in()).unwrap();
        for seat in &replay.result().seats {
            *sittings.entry((seat.bot.clone(), seat.seat.clone())).or_default() += 1;
        }
    }
    assert_eq!(sittings.into_values().collect::<Vec<_>>(), [2; 9]);
}
