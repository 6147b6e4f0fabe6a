//! Turns, the bank and the clock.

use serde_json::{Map, json};
use stallmanite_referee::package::Manifest;

use crate::*;

/// Its turn is `body`, which may call `$now` in microseconds, `$work` and `$sleep` for so many, and
/// `$tell` to log a number.
fn timed_module(body: &str) -> Vec<u8> {
    wat::parse_str(format!(
        r#"(module
        (import "stallmanite_conveyor_v1" "mark" (func $mark (param i32 i32 i32 i32 i32)))
        (import "stallmanite_v1" "fuel_left" (func $fuel_left (result i64)))
        (import "stallmanite_v1" "bank_left" (func $bank_left (result i64)))
        (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
        (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
        (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
        (memory (export "memory") 1)
        (func $now (result i64)
          (drop (call $clock (i32.const 1) (i64.const 1) (i32.const 0)))
          (i64.div_u (i64.load (i32.const 0)) (i64.const 1000)))
        (func $work (param $until i64)
          (local.set $until (i64.add (local.get $until) (call $now)))
          (loop $again (br_if $again (i64.lt_u (call $now) (local.get $until)))))
        (func $count (param $n i32)
          (loop $again (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))
        (func $sleep (param $time i64) (result i64)
          (i64.store (i32.const 88) (i64.mul (local.get $time) (i64.const 1000)))
          (i64.extend_i32_u (call $poll (i32.const 64) (i32.const 128) (i32.const 1) (i32.const 192))))
        (func $tell (param $n i64)
          (call $mark (i32.wrap_i64 (local.get $n)) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))
        (func (export "IaMain") {body}))"#
    ))
    .unwrap()
}

fn timed(body: &str) -> Entrant {
    entrant("bot", &stallmanite_scripts::with_files(&timed_module(body), []))
}

/// Eight turns of 100 ms, in which a microsecond is ten units.
fn with_bank(bank_ms: u64) -> Value {
    json!({"duration": 2, "fuel": 1_000_000, "turn_ms": 100, "bank_ms": bank_ms})
}

/// What it told in each turn, in thousands.
fn told(journal: &Journal) -> Vec<Vec<i32>> {
    let turn = |log: &TurnLog| log.marks.iter().map(|mark| (mark.x + 500) / 1000).collect();
    journal.logs.iter().map(turn).collect()
}

fn billed(journal: &Journal) -> Vec<u64> {
    journal.fuel.iter().map(|fuel| (fuel + 5000) / 10_000).collect()
}

#[test]
fn a_long_turn_draws_on_the_bank_until_that_is_spent_and_the_clock_runs_on() {
    let tell =
        "(call $tell (call $now)) (call $tell (call $fuel_left)) (call $tell (call $bank_left))";
    let (outcome, journal) =
        solo(with_bank(600), timed(&format!("{tell} (call $work (i64.const 349940)) {tell}")));
    let expected = [
        &[100, 1000, 6000, 450, 0, 3500][..],
        &[450, 1000, 3500, 800, 0, 1000],
        &[800, 1000, 1000],
        &[1000, 1000, 0],
        &[1100, 1000, 0],
    ];
    assert_eq!(told(&journal)[..5], expected);
    assert_eq!(billed(&journal), [350, 350, 200, 100, 100, 100, 100, 100]);
    assert_eq!((outcome.lost_turns, outcome.fuel), (6, journal.fuel.iter().sum()));
    let message = &journal.losses[0].message;
    assert!(message.contains("A turn lasts 100 ms on the bot's clock"), "{message}");
    assert!(message.contains("bank of 600 ms") && !message.contains("endless"), "{message}");
}

#[test]
fn an_endless_loop_draws_three_turns_and_no_more() {
    let (outcome, journal) = solo(with_bank(700), timed("(loop $again (br $again))"));
    assert_eq!(journal.fuel[..4], [4_000_000, 4_000_000, 2_000_000, 1_000_000]);
    assert_eq!(outcome.lost_turns, 8);
    let message = &journal.losses[0].message;
    assert!(message.contains("endless loop") && message.contains("drew 300 ms"), "{message}");
}

#[test]
fn a_search_that_ended_while_the_bank_lasted_is_no_endless_loop() {
    let (outcome, journal) = solo(with_bank(250), timed("(call $count (i32.const 400000))"));
    assert_eq!((billed(&journal)[0], outcome.lost_turns), (200, 6));
    let message = &journal.losses[0].message;
    assert!(message.contains("search less") && !message.contains("endless"), "{message}");
}

#[test]
fn a_short_turn_saves_nothing_and_a_crash_costs_the_bank_only_what_it_drew() {
    for (body, left) in [
        ("", [5000, 5000, 5000]),
        ("unreachable", [5000, 5000, 5000]),
        ("(call $work (i64.const 150000)) unreachable", [5000, 4500, 4000]),
    ] {
        let (_, journal) =
            solo(with_bank(500), timed(&format!("(call $tell (call $bank_left)) {body}")));
        assert_eq!(told(&journal).concat()[..3], left, "{body}");
    }
}

#[test]
fn sleeping_spends_the_turn_unless_the_module_is_older_than_sleep() {
    let nap = |time: u64| {
        format!(
            "(call $tell (call $now)) (call $tell (i64.mul (i64.const 1000) (call $sleep (i64.const {time})))) (call $tell (call $now))"
        )
    };
    let (outcome, journal) = solo(with_bank(100), timed(&nap(140_000)));
    assert_eq!(told(&journal)[..3], [&[100, 0, 240][..], &[240, 0, 380], &[380]]);
    assert_eq!(outcome.lost_turns, 6);
    assert!(!journal.losses[0].message.contains("endless"));
    let (for_ever, _) = solo(with_bank(0), timed(&nap(u64::MAX / 1000)));
    assert_eq!(for_ever.lost_turns, 8);

    let (_, old) = solo(with_bank(0), entrant("old", &timed_module(&nap(140_000))));
    assert_eq!(told(&old)[0], [100, 52, 100]);
}

#[test]
fn a_game_with_a_bank_is_proved_and_its_profile_adds_up() {
    let body = "(call $work (i64.extend_i32_u (call $random (i32.const 450000))))
        (if (i32.eqz (call $random (i32.const 4))) (then unreachable))";
    let module = timed_module(body);
    let bots = [entrant("bot", &module)];
    for seed in 1..=4 {
        let played = play(&settings(with_bank(900)), seed, &bots);
        let replay = Replay::read(&played.replay.to_bytes(), Registry::built_in()).unwrap();
        assert_eq!(REFEREE.verify(&replay, &bots), Ok(Proof::Bots));
        let billed = replay.result().seats[0].fuel;
        assert!(played.journals[0].as_ref().unwrap().fuel.iter().any(|&fuel| fuel > 1_000_000));
        assert_eq!(REFEREE.profile(&replay, &module).unwrap().fuel, billed);
    }
}

#[test]
fn the_largest_budgets_overflow_nothing() {
    let given = json!({"duration": 1, "turn_ms": 10_000, "bank_ms": 600_000, "backstop_ns": 1000});
    let (outcome, _) = solo(given, timed("(drop (call $sleep (i64.const 50000000)))"));
    assert_eq!(outcome.fuel, 4 * 4 * 160_000_000_000);
    let given =
        json!({"turn_ms": 1, "bank_ms": 600_000, "fuel": 160e9, "script_fuel_factor": 1000});
    assert!(settings(given).most_cpu().as_secs() > 1_000_000);
}

fn package(lines: &str) -> Description {
    let manifest =
        Manifest::parse(&format!("name = 'a'\nseats = ['red', 'blue']\n{lines}")).unwrap();
    Description::of_manifest(manifest, Digest::of(lines.as_bytes()))
}

#[test]
fn fuel_follows_from_time_unless_it_is_given_at_least_as_near_to_the_contest() {
    let (timed, counted) =
        ("most_turns = 9\nturn_ms = 100\nbank_ms = 700", "most_turns = 9\nfuel = 7");
    // The manifest, the contest, and the turn, bank, fuel, scripts' fuel and memory that they give.
    for (lines, given, expected) in [
        (timed, json!({}), [100, 700, 1_600_000_000, 3_200_000_000, 128]),
        (timed, json!({"turn_ms": 2}), [2, 700, 32_000_000, 64_000_000, 128]),
        (timed, json!({"fuel": 5, "bank_ms": 0}), [100, 0, 5, 50, 128]),
        (timed, json!({"script_fuel_factor": 1}), [100, 700, 1_600_000_000, 1_600_000_000, 128]),
        (counted, json!({}), [250, 0, 7, 70, 32]),
        (counted, json!({"turn_ms": 250}), [250, 0, 4_000_000_000, 8_000_000_000, 32]),
        (counted, json!({"turn_ms": 40, "fuel": 7}), [40, 0, 7, 70, 32]),
        ("most_turns = 9\nfuel = 7\nturn_ms = 9\nmemory_mib = 9", json!({}), [9, 0, 7, 70, 9]),
        ("most_turns = 9", json!({}), [250, 0, 4_000_000_000, 8_000_000_000, 256]),
        ("most_turns = 1000", json!({}), [250, 0, 160_000_000, 320_000_000, 32]),
        ("most_turns = 20000", json!({}), [250, 0, 25_000_000, 50_000_000, 32]),
    ] {
        let game = package(lines);
        let settings = Settings::new(&game, given.as_object().unwrap()).unwrap();
        let it = settings.limits();
        let found = [it.turn_ms, it.bank_ms, it.fuel, it.script_fuel(), it.memory as u64 >> 20];
        assert_eq!(found, expected, "{lines} {given}");
        assert_eq!(Value::from(settings.chosen()), given, "{lines}");
        assert_eq!(Settings::new(&game, &settings.to_json()).unwrap(), settings);
    }
}

#[test]
fn a_package_with_its_own_setting_called_turn_ms_keeps_it_and_its_budget() {
    let game =
        package("most_turns = 9\nfuel = 7\n[settings.turn_ms]\ndefault = 0\nmin = 0\nmax = 5");
    let settings = Settings::new(&game, &Map::from_iter([("turn_ms".into(), 3.into())])).unwrap();
    assert_eq!((settings.limits().turn_ms, settings.limits().fuel), (250, 7));
    assert_eq!(settings.to_json()["turn_ms"], 3);
}

#[test]
fn times_are_rounded_for_people() {
    let shown = [3.3e-7, 0.000333, 0.001667, 0.25, 5., 61.4, 246., 29_520.]
        .map(|seconds| Roughly::from(std::time::Duration::from_secs_f64(seconds)).to_string());
    assert_eq!(
        shown,
        ["0.33 µs", "0.33 ms", "1.7 ms", "250 ms", "5 s", "61 s", "4.1 min", "8.2 h"]
    );
}
