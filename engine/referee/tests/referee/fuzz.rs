//! Seeded fuzzing of what reads untrusted input. `FUZZ_FACTOR=100` runs that many times the cases.

use serde_json::json;
use wasm_encoder::Section;

use crate::replays::{pack, unpack};
use crate::*;

fn cases(count: u64) -> impl Iterator<Item = (u64, Stream)> {
    let factor = std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Stream::new(seed, "fuzz")))
}

fn pick<T: Copy>(draws: &mut Stream, items: &[T]) -> T {
    items[draws.below(items.len() as u32) as usize]
}

fn mutate(draws: &mut Stream, bytes: &mut Vec<u8>, within: usize) {
    for _ in 0..=draws.below(2) {
        let at = draws.below(within.min(bytes.len()) as u32) as usize;
        match draws.below(5) {
            0 => bytes[at] = draws.draw() as u8,
            1 => bytes[at] ^= 1 << draws.below(3),
            2 => bytes.insert(at, pick(draws, b"09-\x80\xff")),
            3 => drop(bytes.remove(at)),
            _ => bytes[at] = pick(draws, b"\x00\x01\x0b\x7f019"),
        }
    }
}

#[test]
fn no_host_call_argument_faults_the_host_or_changes_from_run_to_run() {
    const CALLS: &[(&str, usize, bool)] = &[
        ("watch", 2, false),
        ("act", 1, false),
        ("mark", 5, false),
        ("random", 1, true),
        ("save_int", 3, false),
        ("recover_int", 2, true),
        ("save_tab", 4, false),
        ("recover_tab", 4, true),
        ("log", 2, false),
        ("bad_call", 2, false),
        ("panic", 2, false),
        ("fd_write", 4, true),
        ("fd_fdstat_get", 2, true),
        ("random_get", 2, true),
        ("args_sizes_get", 2, true),
    ];
    const EDGES: &[i32] = &[
        0,
        0,
        1,
        1,
        2,
        3,
        8,
        64,
        65,
        1024,
        6428,
        16384,
        59108,
        59109,
        65535,
        65536,
        1 << 30,
        i32::MAX,
        i32::MIN,
        -1,
    ];
    let settings = settings(json!({"duration": 50}));
    let (mut played_turns, mut lost_turns) = (0, 0);
    for (seed, mut draws) in cases(15) {
        let mut body =
            "(local $now i64) (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 32)))
            (local.set $now (i64.div_u (i64.load (i32.const 32)) (i64.const 250000000)))"
                .to_owned();
        for turn in 0..200 {
            let (name, arity, answers) = pick(&mut draws, CALLS);
            let args: String =
                (0..arity).map(|_| format!("(i32.const {})", pick(&mut draws, EDGES))).collect();
            let drop = if answers { "drop" } else { "" };
            body += &format!(
                "(if (i64.eq (local.get $now) (i64.const {turn})) (then (call ${name} {args}) {drop}))"
            );
        }
        let bots = [bot(&body)];
        let played = play(&settings, seed, &bots);
        assert_eq!(REFEREE.verify(&played.replay, &bots), Ok(Proof::Bots), "seed {seed}");
        let seat = &played.replay.result().seats[0];
        (played_turns, lost_turns) =
            (played_turns + 200 - seat.lost_turns, lost_turns + seat.lost_turns);
    }
    assert!(played_turns > 500 && lost_turns > 500, "{played_turns} played, {lost_turns} lost");
}

#[test]
fn a_mangled_module_is_refused_or_plays_but_never_faults_the_host() {
    let original = wat::parse_str(
        r#"(module (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
        (memory (export "memory") 1 2) (table 2 funcref) (elem (i32.const 1) $half) (data (i32.const 4) "data")
        (global $g (mut i32) (i32.const 60000)) (start $start) (func $start (global.set $g (i32.const 9)))
        (func $half (param i32) (result i32) (local f64 i64) (i32.div_u (local.get 0) (i32.const 2)))
        (func (export "IaMain") (loop (br_if 0
          (call_indirect (param i32) (result i32) (call $random (global.get $g)) (i32.const 1))))))"#,
    )
    .unwrap();
    let settings = settings(json!({"duration": 1, "fuel": 10_000}));
    let mut accepted = 0;
    for (seed, mut draws) in cases(3000) {
        let mut bytes = original.clone();
        // The names that follow the code change nothing, and would only cost compilations.
        mutate(&mut draws, &mut bytes, 190);
        match REFEREE.check(&bytes, &settings) {
            Ok(bot) => {
                accepted += 1;
                let played =
                    REFEREE.run(&fixture(&settings, 1, &[Entrant { name: "bot".into(), bot }]));
                assert!(played.is_ok(), "seed {seed}: {played:?}");
            }
            Err(CheckError::Refused(Refusal(cause))) => {
                assert!(!cause.to_string().contains(char::is_control))
            }
            Err(CheckError::Host(fault)) => panic!("seed {seed}: {fault}"),
        }
    }
    assert!(accepted > 20, "{accepted} accepted");
}

#[test]
fn a_mangled_replay_is_refused_or_has_the_true_result() {
    let bots = [erratic(), idle(), idle()];
    let original = play(&settings(json!({"duration": 4})), 3, &bots).replay;
    assert!(original.result().tiebreak);
    let results = |replay: &Replay| {
        let seats =
            replay.result().seats.iter().map(|seat| (seat.rank, seat.score, seat.tallies.clone()));
        (replay.result().winner.clone(), Vec::from_iter(seats))
    };
    let (file, unpacked) = (original.to_bytes(), unpack(&original));
    let mut opened = 0;
    for (seed, mut draws) in cases(4000) {
        let packed = seed % 4 == 0;
        let mut bytes = if packed { file.clone() } else { unpacked.clone() };
        mutate(&mut draws, &mut bytes, usize::MAX);
        let Ok(replay) =
            Replay::read(&if packed { bytes } else { pack(&bytes) }, Registry::built_in())
        else {
            continue;
        };
        opened += 1;
        if replay.verify().is_ok() {
            assert_eq!(results(&replay), results(&original), "seed {seed}");
        }
    }
    assert!(opened > 200, "{opened} opened");
}

#[test]
fn a_damaged_manifest_is_read_or_refused_at_one_of_its_lines() {
    let sound = include_str!("../../../../games/salvage/game.toml");
    let mut read = 0;
    for (seed, mut draws) in cases(3000) {
        let mut bytes = sound.as_bytes().to_vec();
        mutate(&mut draws, &mut bytes, usize::MAX);
        let text = String::from_utf8_lossy(&bytes);
        match package::Manifest::parse(&text) {
            Ok(manifest) => {
                let game = Description::of_manifest(manifest, Digest::of(&bytes));
                assert_eq!(
                    Settings::new(&game, &Settings::defaults(&game).to_json()),
                    Ok(Settings::defaults(&game))
                );
                assert_eq!(
                    (game.colours().len(), game.lineups(2).len()),
                    (game.seats().len(), 2),
                    "seed {seed}"
                );
                read += 1;
            }
            Err(problem) => {
                assert!(problem.line as usize <= text.lines().count() + 1, "seed {seed}");
                assert!(!problem.message.to_string().contains(char::is_control), "seed {seed}");
            }
        }
    }
    assert!(read > 100);
}

#[test]
fn no_action_fails_a_packages_rules_or_its_replay() {
    let files = [
        ("game.toml", "../../games/liars-dice/game.toml"),
        ("game.wasm", "../../games/liars-dice/game.wasm"),
    ];
    let package =
        Package::new(files.map(|(name, path)| (name.to_owned(), std::fs::read(path).unwrap())))
            .unwrap();
    let settings = Settings::new(
        &REFEREE.describe(&package).unwrap(),
        json!({"dice": 1}).as_object().unwrap(),
    )
    .unwrap();
    let mut lost = 0;
    for (seed, mut draws) in cases(60) {
        let mut action = br#"{"count": 1, "face": 2, "x": ["\n\ud83d\ude00", 1e9]}"#.to_vec();
        mutate(&mut draws, &mut action, usize::MAX);
        let data: String = action.iter().map(|byte| format!("\\{byte:02x}")).collect();
        let module = wat::parse_str(format!(
            r#"(module (import "stallmanite_json_v1" "act" (func $act (param i32 i32)))
               (memory (export "memory") 1) (data (i32.const 0) "{data}")
               (func (export "IaMain") (call $act (i32.const 0) (i32.const {}))))"#,
            action.len()
        ));
        let bot = Entrant {
            name: "bot".into(),
            bot: REFEREE.check(&module.unwrap(), &settings).unwrap(),
        };
        let replay = play(&settings, seed, &[bot.clone(), bot]).replay;
        let is_json = serde_json::from_slice::<Value>(&action).is_ok();
        let reasons: Vec<_> =
            replay.result().seats.iter().flat_map(|seat| seat.lost_reasons.keys()).collect();
        // Both bots make the same bid, so even a sound one is refused the second time.
        assert_eq!(
            reasons,
            [if is_json { &Reason::Refused } else { &Reason::BadCall }],
            "seed {seed}"
        );
        assert_eq!(replay.verify(), Ok(Proof::Rules), "seed {seed}");
        lost += u32::from(!is_json);
    }
    assert!(lost > 10);
}

#[test]
fn a_forged_table_of_lines_changes_no_game() {
    let table = r#"{"places": ["why", ["f", "a.c", 3], ["", "a.c", 9]], "rows": [[0, 0, 1, 2], [40, 7], [18446744073709551615]]}"#;
    let plain = module(
        r#"(func $IaMain (export "IaMain") (drop (call $random (i32.const 9))) unreachable)"#,
    );
    let with = |table: &[u8]| {
        let mut module = plain.clone();
        wasm_encoder::CustomSection { name: "stallmanite.lines".into(), data: table.into() }
            .append_to(&mut module);
        module
    };
    let short = || json!({"duration": 1});
    let (expected, _) = solo(short(), entrant("bot", &plain));
    let loss = solo(short(), entrant("bot", &with(table.as_bytes()))).1.losses.remove(0);
    assert_eq!(
        (&*loss.message, loss.backtrace),
        ("why", vec!["f (a.c:3)".into(), "IaMain (a.c:9)".to_owned()])
    );
    for (seed, mut draws) in cases(100) {
        let mut table = table.as_bytes().to_vec();
        mutate(&mut draws, &mut table, usize::MAX);
        assert_eq!(solo(short(), entrant("bot", &with(&table))).0, expected, "seed {seed}");
    }
}
