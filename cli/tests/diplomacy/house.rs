//! The house bots' checked-in modules.

use serde_json::{Value, json};
use stallmanite_bots::diplomacy::ALL;
use stallmanite_kit::house;
use stallmanite_referee::{Entrant, Played};
use stallmanite_rules::diplomacy::{Power, Verdict};
use stallmanite_sdk::diplomacy::testing::Game;

use crate::referee::{entrant, play, turns};

fn bot(name: &str) -> Option<Entrant> {
    Some(entrant(&house::module("diplomacy", name).unwrap()))
}

#[test]
fn the_modules_play_as_their_sources_do() {
    assert!(house::names("diplomacy").iter().eq(ALL.iter().map(|bot| bot.name)));
    for seed in 0..6 {
        let seated = |power: Power| ALL[(power as usize + seed as usize) % ALL.len()];
        let played = play(Power::ALL.map(|power| bot(seated(power).name)).into(), seed, 1920, true);
        let mut native = Game::new(seed);
        for (number, [turn, next]) in (0..).zip(turns(&played.replay).array_windows()) {
            let reports = native.play_phase(|power| (seated(power).play)());
            let reports = reports.iter().map(|it| {
                let (power, order) = (it.order.power().name(), it.order.to_string());
                json!({"power": power, "order": order, "succeeded": it.verdict == Verdict::Succeeded})
            });
            let last_orders = &next["position"]["last_orders"];
            assert_eq!(
                &Value::from_iter(reports),
                last_orders,
                "run scripts/build-house-bots diplomacy"
            );
            for power in Power::ALL.into_iter().filter(|it| turn["actions"][it.name()].is_array()) {
                let logs = &played.journals[power as usize].as_ref().unwrap().logs;
                let log = logs.iter().find(|log| log.turn == number).map_or("", |log| &log.text);
                assert!(
                    log.starts_with(native.log(power)),
                    "run scripts/build-house-bots diplomacy"
                );
            }
        }
        assert!(native.is_over());
    }
}

#[test]
fn russia_wins_at_least_95_of_100_games_against_six_random_bots() {
    let mut seats = vec![bot("random"); 7];
    seats[Power::Russia as usize] = bot("russia");
    let won = |&seed: &u64| {
        play(seats.clone(), seed, 1920, false).replay.result().winner.as_deref() == Some("russia")
    };
    let wins = (1..=100).filter(won).count();
    println!("russia won {wins} of 100");
    assert!(wins >= 95);
}

#[test]
fn in_any_seat_no_house_bot_gives_an_illegal_order_or_loses_a_turn() {
    let (russia, random) = (bot("russia"), bot("random"));
    // One bit for each seat, so russia meets itself in every mix.
    for mix in 0..128 {
        let seats =
            (0..7).map(|seat| if mix >> seat & 1 == 1 { russia.clone() } else { random.clone() });
        let Played { replay, journals, .. } = play(seats.collect(), mix, 1920, true);
        for seat in &replay.result().seats {
            assert_eq!(
                (seat.tallies["illegal_orders"], seat.lost_turns),
                (0, 0),
                "{mix} {}",
                seat.seat
            );
        }
        let mut logs = journals.iter().flatten().flat_map(|journal| &journal.logs);
        let unordered = logs.find(|log| log.text.contains("for want of a legal order"));
        assert_eq!(unordered, None, "{mix}");
    }
}

#[test]
fn searcher_takes_more_centres_than_russia_by_compares_verdict() {
    let line = "compare house:searcher house:russia --game diplomacy --seed 1 --games 40 --json";
    let report = crate::run(tempfile::tempdir().unwrap().path(), line).json();
    assert_eq!(report["verdict"], "a", "{report}");
    assert_eq!(report["lost_turns"][0], 0);
}

#[test]
fn searcher_gives_only_legal_orders_even_on_little_fuel() {
    for fuel in [1_000_000, 50_000_000] {
        let line =
            format!("play house:searcher --game diplomacy --seed 2 --set fuel={fuel} --json");
        let game = crate::run(tempfile::tempdir().unwrap().path(), &line).json();
        for seat in game["seats"].as_array().unwrap() {
            assert!(seat["illegal_orders"] == 0 && seat["lost_turns"] == 0, "{seat}");
        }
    }
}

#[test]
fn the_manuals_first_search_beats_random() {
    let page = include_str!("../../../docs/diplomacy.md");
    let folder = tempfile::tempdir().unwrap();
    let code = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    std::fs::write(folder.path().join("a.py"), code).unwrap();
    let line = "compare a.py house:random --game diplomacy --set last_year=1903 --seed 1 --games 12 --json";
    let report = crate::run(folder.path(), line).json();
    assert!(report["verdict"] == "a" && report["lost_turns"][0] == 0, "{report}");
}
