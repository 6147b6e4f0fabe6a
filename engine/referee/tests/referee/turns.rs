//! What lasts through a turn, a lost turn and a game; and what the owner is told.

use serde_json::json;
use stallmanite_rules::conveyor::{Action, Seat};

use crate::*;

/// Draws `$value` as the x of a mark, which the journal gives back.
const SHOW: &str = "(func $show (param $value i32)
    (call $mark (local.get $value) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))";

fn showing(fields: &str) -> Entrant {
    entrant("bot", &module(&format!("{SHOW} {fields}")))
}

fn shown(journal: &Journal) -> Vec<Vec<i32>> {
    journal.logs.iter().map(|log| log.marks.iter().map(|mark| mark.x).collect()).collect()
}

/// Counts turns in its memory and in a saved value, and spins after acting in its third.
fn counter() -> Entrant {
    showing(
        r#"(global $own (mut i32) (i32.const 0))
        (func $spin (loop (br 0)))
        (func $IaMain (export "IaMain") (local $saved i32)
          (local.set $saved (i32.add (i32.wrap_i64 (call $recover_int (i32.const 0) (i32.const 1))) (i32.const 1)))
          (call $save_int (i32.const 0) (i32.const 1) (local.get $saved))
          (global.set $own (i32.add (global.get $own) (i32.const 1)))
          (call $show (local.get $saved)) (call $show (global.get $own))
          (call $act (i32.const 1))
          (if (i32.eq (local.get $saved) (i32.const 3)) (then (call $spin))))"#,
    )
}

#[test]
fn an_endless_loop_loses_its_turn_keeps_its_saves_and_plays_the_next() {
    let played = play(&settings(json!({"duration": 1})), 1, &[counter()]);
    let journal = played.journals[0].as_ref().unwrap();
    assert_eq!(shown(journal), [[1, 1], [2, 2], [3, 3], [4, 1]]);
    assert_eq!(journal.fuel[2], 5_000_000);
    assert_eq!(journal.fuel.iter().sum::<u64>(), played.replay.result().seats[0].fuel);
    let [loss] = &journal.losses[..] else { panic!("{:?}", journal.losses) };
    assert_eq!((loss.turn, loss.reason), (2, Reason::OutOfFuel));
    assert_eq!(loss.backtrace, ["spin", "IaMain"]);

    let mut playback = stallmanite_referee::conveyor::Playback::new(&played.replay).unwrap();
    let plays = [(); 4].map(|()| playback.step().unwrap().unwrap().plays[Seat::Red].unwrap());
    let reverse = Ok(Action::Reverse);
    assert_eq!(plays, [reverse, reverse, Err(Reason::OutOfFuel), reverse]);
}

#[test]
fn nothing_lasts_from_seat_to_seat_into_the_tiebreak_or_to_the_next_game() {
    let scribbler = showing(
        r#"(func (export "IaMain")
          (call $show (i32.load (i32.const 40000))) (i32.store (i32.const 40000) (i32.const 7))
          (drop (memory.grow (i32.const 20)))
          (call $show (i32.load (i32.const 1200000))) (i32.store (i32.const 1200000) (i32.const 7))
          (call $show (call $recover_tab (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))
          (call $save_tab (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 2)))"#,
    );
    for _game in 0..3 {
        let played =
            play(&settings(json!({"duration": 1})), 1, &[scribbler.clone(), scribbler.clone()]);
        for journal in played.journals.iter().flatten() {
            assert_eq!(shown(journal)[..2], [[0, 0, -1], [7, 7, 2]]);
            assert_eq!(shown(journal.tiebreak.as_ref().unwrap())[0], [0, 0, -1]);
        }
    }
}

#[test]
fn arrays_and_integers_have_separate_names_and_a_shorter_array_frees_its_room() {
    let saver = showing(
        r#"(func (export "IaMain")
          (drop (memory.grow (i32.const 16)))
          (call $save_int (i32.const 0) (i32.const 64) (i32.const -1))
          (call $show (call $recover_tab (i32.const 0) (i32.const 64) (i32.const 0) (i32.const 0)))
          (call $save_tab (i32.const 0) (i32.const 1) (i32.const 0) (i32.const 200000))
          (call $save_tab (i32.const 0) (i32.const 1) (i32.const 0) (i32.const 1))
          (call $save_tab (i32.const 0) (i32.const 2) (i32.const 0) (i32.const 200000))
          (call $save_tab (i32.const 0) (i32.const 2) (i32.const 0) (i32.const 1))
          (call $show (i64.eq (call $recover_int (i32.const 0) (i32.const 64)) (i64.const -1))))"#,
    );
    let (seat, journal) = solo(json!({"duration": 1}), saver);
    assert_eq!((seat.lost_turns, &shown(&journal)[0]), (0, &vec![-1, 1]));
}

#[test]
fn the_wasi_clock_follows_the_fuel_and_its_randomness_the_seed() {
    let reader = showing(
        r#"(func (export "IaMain")
          (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 0))) (call $show (i32.load (i32.const 0)))
          (drop (call $random_get (i32.const 0) (i32.const 4))) (call $show (i32.load (i32.const 0)))
          (drop (call $fd_fdstat_get (i32.const 1) (i32.const 0))) (call $show (i32.load8_u (i32.const 0))))"#,
    );
    let mut stream = Stream::new(1, "wasi/0");
    // It asks after 41 units of fuel, each of which is 50 ns of a turn's 5,000,000.
    let expected = [1, 2, 3, 4].map(|turn| [turn * 250_000_000 + 41 * 50, stream.draw() as i32, 2]);
    assert_eq!(shown(&solo(json!({"duration": 1}), reader).1), expected);
}

#[test]
fn under_the_first_metering_the_clock_stands_still_within_a_turn() {
    let reader = module(
        r#"(func (export "IaMain")
          (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 0)))
          (call $mark (i32.load (i32.const 0)) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))"#,
    );
    let bot = REFEREE.for_metering(1).unwrap().load(&reader).unwrap();
    let logs = solo(json!({"duration": 1}), Entrant { name: "bot".into(), bot }).1.logs;
    assert!(logs.iter().map(|log| log.marks[0].x).eq([0, 1, 2, 3].map(|turn| turn * 250_000_000)));
}

#[test]
fn a_flooded_log_is_cut_with_a_mark_and_the_turns_stand() {
    let flood = wat::parse_str(include_str!("../modules/flood.wat")).unwrap();
    let (seat, journal) = solo(json!({}), entrant("flood", &flood));
    assert_eq!((seat.lost_turns, journal.logs.len()), (0, 64));
    let (text, mark) = journal.logs[0].text.split_once('\n').unwrap();
    assert!(text.starts_with("<script>alert(1)</script>\x1b[2J\u{ff}"));
    assert_eq!(
        (text.chars().count(), mark),
        (4096, "[log cut: the limit for one turn is reached]\n")
    );
    assert!(journal.logs[63].text.ends_with("[log cut: the limit for one game is reached]\n"));
}

#[test]
fn logs_read_as_utf8_or_else_latin1() {
    let fields = r#"(data (i32.const 0) "d\e9j\e0 d\c3\a9j\c3\a0")
        (func (export "IaMain") (call $log (i32.const 0) (i32.const 7)) (call $log (i32.const 7) (i32.const 4)))"#;
    assert_eq!(
        solo(json!({"duration": 1}), entrant("bot", &module(fields))).1.logs[0].text,
        "déjà déjà"
    );
}

#[test]
fn a_start_up_that_fails_later_loses_the_turn() {
    let fields = r#"(func (export "_initialize")
          (if (i64.eq (call $recover_int (i32.const 0) (i32.const 0)) (i64.const 1)) (then (loop (br 0)))))
        (func (export "IaMain") (call $save_int (i32.const 0) (i32.const 0) (i32.const 1)) unreachable)"#;
    let (seat, _) = solo(json!({"duration": 1}), entrant("bot", &module(fields)));
    assert_eq!(json!(seat.lost_reasons), json!({"trap": 1, "out_of_fuel": 3}));
}

#[test]
fn limits_lowered_after_the_upload_cost_turns_at_most_and_the_game_is_provable() {
    let text = format!(
        r#"(module (memory (export "memory") 32) (data (i32.const 0) "{}")
          (func $start (memory.fill (i32.const 4096) (i32.const 1) (i32.const 5000)))
          (start $start) (func (export "IaMain")))"#,
        "x".repeat(2000)
    );
    let bytes = wat::parse_str(text).unwrap();
    for (mut lowered, lost, why) in [
        (json!({"memory_mib": 1}), json!({"trap": 4}), "2 MiB of memory, and the limit is 1 MiB"),
        (json!({"fuel": 1000}), json!({"out_of_fuel": 4}), "ran out of fuel"),
        (json!({"module_kib": 1, "data_mib": 0}), json!({}), ""),
    ] {
        lowered["duration"] = 1.into();
        let lowered = settings(lowered);
        assert!(matches!(REFEREE.check(&bytes, &lowered), Err(CheckError::Refused(_))));
        let Played { replay, journals, .. } = play(&lowered, 1, &[entrant("bot", &bytes)]);
        assert_eq!(json!(replay.result().seats[0].lost_reasons), lost);
        assert!(journals[0].as_ref().unwrap().losses.iter().all(|loss| loss.message.contains(why)));

        let bot = REFEREE.check_for_replay(&bytes, &replay).unwrap();
        assert_eq!(
            REFEREE.verify(&replay, &[Entrant { name: "bot".into(), bot }]),
            Ok(Proof::Bots)
        );
    }
}

/// Touching each page of a fresh 64 MiB takes the kernel far longer than its little fuel allows:
/// the game would need 9 million page faults within one second. Every other turn stands, so it
/// never has to sit out.
#[test]
fn the_backstop_stops_a_bot_whose_fuel_is_slow_and_verify_takes_its_word() {
    let toucher = bot(
        "(local $at i32) (if (i32.lt_s (memory.grow (i32.const 1000)) (i32.const 0)) (then unreachable))
         (loop (i32.store (local.get $at) (i32.const 1))
           (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4096))) (i32.const 65536000))))",
    );
    let settings = settings(json!({"memory_mib": 64, "fuel": 200_000, "backstop_ns": 1}));
    let bots = [toucher, idle()];
    let replay = play(&settings, 1, &bots).replay;
    let stop = replay.too_slow()[0];
    let seats = &replay.result().seats;
    assert_eq!((stop.seat, stop.tiebreak, seats[1].lost_turns), (0, false, 0));
    assert_eq!(
        json!(seats[0].lost_reasons),
        json!({"trap": stop.turn / 2, "too_slow": 1200 - stop.turn})
    );
    assert!(replay.result().has_too_slow());
    assert_eq!(
        REFEREE.verify(&Replay::read(&replay.to_bytes(), Registry::built_in()).unwrap(), &bots),
        Ok(Proof::Bots)
    );
}

#[test]
fn deep_recursion_is_safe_on_a_thread_with_a_small_stack() {
    let recurse =
        entrant("recurse", &wat::parse_str(include_str!("../modules/recurse.wat")).unwrap());
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let (seat, _) = thread.spawn(|| solo(json!({"duration": 1}), recurse)).unwrap().join().unwrap();
    assert_eq!(json!(seat.lost_reasons), json!({"stack": 4}));
}
