//! Exact fuel. If one of these fails after an upgrade or a change to the rewrite, the metering has
//! changed: raise its version, since stored games can no longer be proved with their bots.

use serde_json::json;

use crate::*;

#[test]
fn each_kind_of_work_costs_exactly_this_under_each_metering() {
    assert_eq!(Vec::from_iter(Referee::meterings()), [3, 2, 1]);
    let referees = [1, 2, 3].map(|version| REFEREE.for_metering(version).unwrap());
    let helpers = "(func $leaf) (func $inner (call $leaf)) (table funcref (elem $leaf))";
    let n = "(i32.load (i32.const 0))";
    let wide = "(i64.load (i32.const 0))";
    let float = "(f64.load (i32.const 0))";
    let countdown = "(local $i i32) (local.set $i (i32.const 1000))
        (loop (br_if 0 (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))";
    let cases = [
        ("".to_owned(), 5),
        ("nop (block) (loop)".into(), 5),
        (format!("(drop (i32.add {n} {n}))"), 10),
        (format!("(if {n} (then nop) (else (i32.store {n} {n})))"), 13),
        (format!("(block (block (br_table 0 1 {n})))"), 8),
        (format!("(drop (i64.div_u {wide} (i64.const 3)))"), 16),
        (format!("(drop (f64.sqrt (f64.div {float} {float})))"), 17),
        (countdown.into(), 5007),
        ("(call $leaf)".into(), 16),
        ("(call $inner)".into(), 27),
        (format!("(call_indirect {n})"), 18),
        (format!("(memory.fill {n} {n} (i32.const 1000))"), 1020),
        (format!("(memory.copy {n} {n} (i32.add {n} (i32.const 500)))"), 523),
        ("(drop (memory.grow (i32.const 1)))".into(), 256),
        ("(call $act (i32.const 1))".into(), 32),
        ("(drop (call $random (i32.const 9)))".into(), 32),
        ("(drop (call $fuel_left))".into(), 31),
        ("(call $watch (i32.const 8) (i32.const 6428))".into(), 1640),
        ("(call $save_int (i32.const 0) (i32.const 8) (i32.const 1))".into(), 36),
        ("(call $save_tab (i32.const 0) (i32.const 8) (i32.const 0) (i32.const 100))".into(), 137),
        ("(call $log (i32.const 0) (i32.const 400))".into(), 133),
        ("(call $log (i32.const 0) (i32.const 40000))".into(), 1057),
        ("(drop (call $random_get (i32.const 0) (i32.const 100)))".into(), 133),
        (
            "(drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 2) (i32.const 64)))"
                .into(),
            51,
        ),
    ];
    let mut wrong = Vec::new();
    for (body, fuel) in cases {
        let module = module(&format!(r#"{helpers} (func (export "IaMain") {body})"#));
        for (version, referee) in (1..).zip(&referees) {
            let bot = Entrant { name: "bot".into(), bot: referee.load(&module).unwrap() };
            let billed = solo(json!({"duration": 1}), bot).1.fuel;
            if billed != [fuel; 4] {
                wrong.push(format!("{body} under metering {version}: {billed:?}, not {fuel}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn vectors_cost_exactly_this() {
    let v = "(v128.load (i32.const 0))";
    for (work, fuel) in [("f32x4.add", 10), ("f32x4.div", 13), ("i8x16.swizzle", 17)] {
        let (_, journal) = solo(json!({"duration": 1}), bot(&format!("(drop ({work} {v} {v}))")));
        assert_eq!(journal.fuel, [fuel; 4], "{work}");
    }
}

#[test]
fn what_host_calls_owe_is_counted_before_a_turn_is_judged() {
    let body = "(call $log (i32.const 0) (i32.const 400))";
    let lost = |fuel: u64| solo(json!({"duration": 1, "fuel": fuel}), bot(body)).0.lost_turns;
    assert_eq!([133, 134].map(lost), [4, 0]);
}

#[test]
fn data_segments_and_start_up_are_not_billed_to_the_turn() {
    let data = "x".repeat(60_000);
    let fields = format!(
        r#"(data (i32.const 0) "{data}")
        (func (export "_initialize") (memory.fill (i32.const 0) (i32.const 1) (i32.const 900)))
        (func (export "IaMain"))"#
    );
    let (seat, _) = solo(json!({"duration": 1, "fuel": 1000}), entrant("bot", &module(&fields)));
    assert_eq!((seat.fuel, seat.lost_turns), (4 * 5, 0));
}

#[test]
fn a_turn_that_returns_with_no_fuel_left_is_out_of_fuel() {
    let lost = |fuel: u64| {
        solo(json!({"duration": 1, "fuel": fuel}), bot("(call $act (i32.const 1))")).0.lost_turns
    };
    assert_eq!([31, 32, 33].map(lost), [4, 4, 0]);
}

#[test]
fn fuel_left_is_what_the_turn_may_still_use() {
    let body = "(call $mark (i32.wrap_i64 (call $fuel_left)) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))";
    let (_, journal) = solo(json!({"duration": 1, "fuel": 1000}), bot(body));
    assert_eq!(journal.logs[0].marks[0].x, 1000 - 31);
}

#[test]
fn a_host_call_through_the_table_costs_what_a_direct_one_does() {
    let fields = r#"(table funcref (elem $act))
        (func (export "IaMain") (call_indirect (param i32) (i32.const 1) (i32.const 0)))"#;
    let (_, journal) = solo(json!({"duration": 1}), entrant("bot", &module(fields)));
    // A frame, the index and an indirect call's 2.
    assert_eq!(journal.fuel, [32 + 7 + 1 + 2; 4]);
}

/// The turns in which a bot was run that grows to `pages`, logs, and then does `rest`.
fn turns_run(pages: u32, rest: &str) -> (Vec<u32>, SeatOutcome) {
    let grow = format!("(drop (memory.grow (i32.sub (i32.const {pages}) (memory.size))))");
    let body = format!("{grow} (call $log (i32.const 0) (i32.const 1)) {rest}");
    let (seat, journal) = solo(json!({"duration": 15}), bot(&body));
    (journal.logs.iter().map(|log| log.turn).collect(), seat)
}

#[test]
fn a_bot_that_keeps_crashing_with_much_memory_sits_out_the_turns_that_pay_for_it() {
    let (run, seat) = turns_run(512, "unreachable");
    // 488 pages at 150,000 are 14.64 turns' fuel.
    assert_eq!(run, Vec::from_iter((0..=16).chain([31, 47])));
    assert_eq!(json!(seat.lost_reasons), json!({"trap": 60}));

    assert_eq!(turns_run(24, "unreachable").0.len(), 60, "little memory is free");
    let often = "(if (call $random (i32.const 2)) (then unreachable))";
    let (run, seat) = turns_run(512, often);
    assert!(run.len() == 60 && seat.lost_turns > 16, "so is a loss between good turns");
}

#[test]
fn a_bot_whose_first_turns_are_all_lost_is_given_up_and_the_game_is_still_proved() {
    // It crashes for so many turns, counting them in a saved value, and then plays.
    let crashing_for = |turns: u32| {
        bot(&format!(
            "(local $n i32)
             (local.set $n (i32.wrap_i64 (call $recover_int (i32.const 0) (i32.const 1))))
             (call $save_int (i32.const 0) (i32.const 1) (i32.add (local.get $n) (i32.const 1)))
             (if (i32.lt_u (local.get $n) (i32.const {turns})) (then unreachable))"
        ))
    };
    let patient = settings(json!({"duration": 10}));
    let hasty = patient.giving_up_after(5).unwrap();
    for (settings, crashes, lost) in [(&patient, 5, 5), (&hasty, 4, 4), (&hasty, 5, 40)] {
        let bots = [crashing_for(crashes)];
        let replay =
            Replay::read(&play(settings, 1, &bots).replay.to_bytes(), Registry::built_in())
                .unwrap();
        assert_eq!(json!(replay.result().seats[0].lost_reasons), json!({"trap": lost}));
        assert_eq!(REFEREE.verify(&replay, &bots), Ok(Proof::Bots));
    }
}
