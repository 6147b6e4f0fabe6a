//! Time to think, as a contestant meets it in each language.

use serde_json::json;

use crate::folder::{Folder, assert_has};
use crate::support;

/// Turns of a millisecond, so that spending them is quick.
const QUICK: &str = "house:random --game connect-four --seed 1 --set turn_ms=1 --set bank_ms=4";

#[test]
fn a_first_search_loses_no_turn_and_a_longer_one_is_told_how_long_a_turn_lasts() {
    let bots = support::fixture("real-bots");
    let play = |bot: &str, against: &str| {
        support::run(&bots, ["play", bot].into_iter().chain(against.split(' ')))
    };
    let searched =
        play("depth-three.py", "house:random --game connect-four --seed 1 --json").json();
    assert_eq!(searched["seats"][0]["lost_turns"], 0);

    let report = play("one-second.py", QUICK).succeeds();
    assert_has(&report, &["out_of_fuel", "A turn lasts 1 ms on the bot's clock", "400%"]);
    assert!(!report.contains("endless"), "{report}");
}

#[test]
fn a_bot_that_stops_in_time_loses_no_turn_to_the_collector() {
    // With no bank, a long collection at the end of a turn would lose it.
    let line =
        "play book-and-timer.py house:careful --game connect-four --seed 1 --set bank_ms=0 --json";
    let game = support::run(&support::fixture("real-bots"), line.split(' ')).json();
    assert_eq!(game["seats"][0]["lost_turns"], 0);
    assert!(game["seats"][0]["fuel"].as_u64().unwrap() > 10_000_000_000, "{game}");
}

#[test]
fn every_language_sleeps_or_works_on_its_clock_and_reads_its_bank() {
    let python = "import time
from stallmanite import bank_left, fuel_left
time.sleep(5)
def play(view):
    before, start = bank_left(), time.time()
    time.sleep(0.0025)
    print(int((time.time() - start) * 1e4), fuel_left(), int(10 * bank_left() / before))
    return view['open'][0]";
    let javascript = "import { bankLeft, fuelLeft } from 'stallmanite';
export function play(view) {
  const [before, start] = [bankLeft(), performance.now()];
  while (performance.now() < start + 2.5);
  console.log(Math.floor((performance.now() - start) * 10), fuelLeft(), Math.floor(10 * bankLeft() / before));
  return view.open[0];
}";
    let cpp = r#"#include <chrono>
#include <unistd.h>
#include "stallmanite_json.h"
using namespace stallmanite;
using Clock = std::chrono::steady_clock;
Json play(const Json &view) {
  const long long before = BankLeft();
  const auto start = Clock::now();
  usleep(2500);
  printf("%lld %lld %lld\n", (Clock::now() - start).count() / 100000, FuelLeft(), 10 * BankLeft() / before);
  return view["open"][0];
}"#;
    let folder = Folder::new();
    for (file, code) in [("a.py", python), ("a.js", javascript), ("a.cpp", cpp)] {
        let played =
            folder.write(file, code).run(&format!("play {file} {QUICK} --json --logs")).json();
        let journal = &played["seats"][0]["journal"];
        assert_eq!(journal["logs"][0]["text"], "25 0 6\n", "{file}");
        let loss = &journal["losses"][0];
        assert_eq!([&loss["turn"], &loss["reason"]], [&json!(4), &json!("out_of_fuel")], "{file}");
        assert_has(loss["message"].as_str().unwrap(), &["bank of 4 ms for the game is spent"]);
    }
}

#[test]
fn each_command_says_what_the_budget_comes_to() {
    let folder = Folder::new();
    let four = ["250 ms of Python, or 250 ms of C++", "bank of 5,000 ms", "may draw 750 ms"];
    assert_has(&folder.run("check house:random --game connect-four").succeeds(), &four);
    let conveyor = folder.run("play house:idle --set duration=1").succeeds();
    assert_has(&conveyor, &["250 ms on a bot's clock", "1.6 ms of Python, or 0.31 ms of C++"]);

    // No game is longer than 25 turns, each of 0.32 s for a script, and two banks take 6.4 s.
    folder.run("game new stones").succeeds();
    assert_has(
        &folder.run("game check stones").succeeds(),
        &["100 ms of Python", "120 ladder games"],
    );
    let seconds = folder.run("game check stones --json").json()["cpu_seconds_per_game"].as_f64();
    assert!((8.0..14.5).contains(&seconds.unwrap()), "{seconds:?}");
}
