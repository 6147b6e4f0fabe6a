//! What a Rust bot tells its owner reaches the journal.

use std::sync::LazyLock;

use serde_json::json;
use stallmanite_referee::{Journal, Reason, TurnLog};
use stallmanite_sdk::conveyor::Seat;

use crate::table::{Table, load, rust_module};

static JOURNAL: LazyLock<Journal> = LazyLock::new(|| {
    let bot = load(&rust_module("reporter"));
    let played = Table::new(1, json!({"duration": 2}), &[Seat::Blue]).play(|_| &bot);
    played.journals[Seat::Blue as usize].clone().unwrap()
});

fn turn(turn: u32) -> &'static TurnLog {
    JOURNAL.logs.iter().find(|log| log.turn == turn).unwrap()
}

#[test]
fn a_log_line_arrives_whole() {
    assert_eq!(turn(0).text, "é 0.693\n");
}

#[test]
fn marks_arrive_in_global_coordinates() {
    let marks: Vec<_> = turn(1).marks.iter().map(|m| (m.x, m.y, m.colour, &*m.text)).collect();
    let expected = [(11, 1, 0x123456, ""), (10, 3, 0xFF0000, "here"), (6, 7, 0x0000FF, "factory")];
    assert_eq!(marks, expected);
}

#[test]
fn fuel_left_counts_down_and_a_query_is_cheap() {
    let readings: Vec<u64> = turn(2).text.split_whitespace().map(|n| n.parse().unwrap()).collect();
    assert!((4_999_000..5_000_000).contains(&readings[0]), "{readings:?}");
    assert!((26..200).contains(&(readings[0] - readings[1])), "{readings:?}");
}

#[test]
fn a_panic_has_its_message_file_and_line() {
    let source = include_str!("bots/reporter.rs");
    let line = 1 + source.lines().position(|line| line.contains("panic!")).unwrap();
    let loss = &JOURNAL.losses[0];
    assert_eq!((loss.turn, loss.reason), (3, Reason::Trap));
    let ending = format!("reporter.rs:{line}:13: no plan for turn 3");
    assert!(loss.message.ends_with(&ending), "{}", loss.message);
}

#[test]
fn a_lost_turn_wipes_memory_and_keeps_saves() {
    assert_eq!(turn(3).text, "played 4\n");
    assert_eq!(turn(4).text, "played 1 true Some([]) Some(-2147483648) (None, None)\n");
}

#[test]
fn a_bad_call_loses_the_turn() {
    let loss = &JOURNAL.losses[1];
    assert_eq!((loss.turn, loss.reason), (5, Reason::BadCall));
}
