//! The house bots are worth beating.

use serde_json::json;
use stallmanite_sdk::conveyor::Seat;

use crate::table::{Table, assert_no_lost_turn, house_bot};

/// The mean score of `name` over seeds 1 to 20, in the first `copies` seats, with the rest idle.
fn average(name: &str, copies: usize) -> i64 {
    let (bot, idle) = (house_bot(name), house_bot("idle"));
    let total = |seed| {
        let table = Table::new(seed, json!({}), &Seat::ALL);
        let played = table.play(|seat| if (seat as usize) < copies { &bot } else { &idle });
        assert_no_lost_turn(&played);
        played.replay.result().seats[..copies].iter().map(|seat| seat.score).sum::<i64>()
    };
    let average = (1..=20).map(total).sum::<i64>() / (20 * copies as i64);
    println!("{name}, {copies} of 4 seats: {average}");
    average
}

#[test]
fn idle_scores_what_the_belts_give() {
    assert_eq!(average("idle", 4), 456);
}

#[test]
fn save_all() {
    assert!(average("save-all", 4) >= 800);
}

#[test]
fn big_ones() {
    assert!(average("big-ones", 4) >= 2_000);
}

#[test]
fn early_chance() {
    assert!(average("early-chance", 4) >= 2_000);
}

#[test]
fn perfectionist() {
    assert!(average("perfectionist", 4) >= 7_000);
}

#[test]
fn perfectionist_among_idle_bots() {
    assert!(average("perfectionist", 1) >= 1_500);
}

#[test]
fn every_strategy_beats_idle_at_every_size() {
    for size in 3..=9 {
        let table = Table::new(size, json!({"local_size": size, "duration": 120}), &[Seat::Green]);
        let score = |name| {
            let bot = house_bot(name);
            let played = table.play(|_| &bot);
            assert_no_lost_turn(&played);
            played.replay.result().seats[0].score
        };
        let idle = score("idle");
        for name in ["save-all", "early-chance", "big-ones", "perfectionist"] {
            assert!(score(name) > idle, "{name} at size {size}");
        }
    }
}

#[test]
fn no_turn_is_lost_on_the_most_crowded_boards() {
    for bot in stallmanite_bots::conveyor::ALL.iter().map(|bot| house_bot(bot.name)) {
        for size in [3, 6, 9] {
            let settings = json!({"local_size": size, "duration": 40, "throw_intervals": [1]});
            assert_no_lost_turn(&Table::new(size, settings, &Seat::ALL).play(|_| &bot));
        }
    }
}

#[test]
fn perfectionist_fits_its_search_to_a_small_budget() {
    let bot = house_bot("perfectionist");
    let played = Table::new(1, json!({"fuel": 100_000}), &Seat::ALL).play(|_| &bot);
    assert_no_lost_turn(&played);
    assert!(played.replay.result().seats.iter().all(|seat| seat.score > 1_000));
}
