//! The ABI, replays and seating, with bots written against `docs/diplomacy-abi.md`.

use std::sync::LazyLock;

use serde_json::{Value, json};
use stallmanite_referee::{
    Compiler, Entrant, Fixture, Played, Proof, Reason, Referee, Registry, Replay, Settings,
    diplomacy,
};

use crate::wat;

static REFEREE: LazyLock<Referee> = LazyLock::new(|| {
    Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap()
});

/// `A PAR - BUR` and `A PAR - GAS`: a move, of an army, in location 46, to 16 or 25.
const TO_BUR: &str = "(call $order (i64.const 0x10_000000_2e0000_01))";
const TO_GAS: &str = "(call $order (i64.const 0x19_000000_2e0000_01))";

pub fn entrant(module: &[u8]) -> Entrant {
    let bot = REFEREE.check(module, &Settings::defaults(&diplomacy::description())).unwrap();
    Entrant { name: "bot".into(), bot }
}

pub fn play(seats: Vec<Option<Entrant>>, seed: u64, last_year: u16, keep_journals: bool) -> Played {
    let settings = Settings::new(
        &diplomacy::description(),
        json!({"last_year": last_year}).as_object().unwrap(),
    );
    REFEREE.run(&Fixture { settings: settings.unwrap(), seed, seats, keep_journals }).unwrap()
}

/// The export's line for each turn, and for the end.
pub fn turns(replay: &Replay) -> Vec<Value> {
    let export = replay.export().unwrap();
    let lines = serde_json::Deserializer::from_slice(&export).into_iter::<Value>().flatten();
    lines.filter(|line| line["position"].is_object()).collect()
}

fn as_france(turn: &str) -> Played {
    play(vec![None, None, Some(entrant(&wat::parse_str(wat(turn)).unwrap()))], 1, 1901, true)
}

#[test]
fn the_last_order_for_a_unit_stands_and_the_log_explains_the_rest() {
    let played = as_france(&[TO_GAS, TO_BUR].repeat(200).concat());
    assert_eq!(turns(&played.replay)[0]["actions"]["france"], json!(["A PAR - BUR"]));
    let logs = &played.journals[2].as_ref().unwrap().logs;
    assert_eq!(logs[0].text, "[for want of a legal order: F BRE H, A MAR H]\n");
    assert!(logs[1].text.starts_with("[illegal order A PAR - BUR: no unit stands there]\n"));
    let seat = &played.replay.result().seats[0];
    assert_eq!((seat.lost_turns, seat.tallies["illegal_orders"], seat.rank), (0, 1, 1));
}

#[test]
fn a_bot_cannot_order_another_powers_units() {
    // `A MUN - BUR`, in Germany's name.
    let played = as_france("(call $order (i64.const 0x10_000000_270003_01))");
    let log = &played.journals[2].as_ref().unwrap().logs[0].text;
    assert!(log.contains("the unit belongs to another power"), "{log}");
}

#[test]
fn a_lost_turn_drops_all_its_orders() {
    for (fault, reason, message) in [
        ("unreachable".to_owned(), Reason::Trap, ""),
        ("(call $order (i64.const 10))".to_owned(), Reason::BadCall, "are no order"),
        ("(call $order (i64.const 9))".repeat(100), Reason::BadCall, "at most 100 orders"),
        ("(call $watch (i32.const 0) (i32.const 2459))".to_owned(), Reason::BadCall, "2460 bytes"),
    ] {
        let played = as_france(&format!("{TO_BUR} {fault}"));
        assert_eq!(turns(&played.replay)[0]["lost"]["france"], reason.name());
        assert_eq!(played.replay.result().seats[0].lost_reasons[&reason], 2);
        assert!(played.journals[2].as_ref().unwrap().losses[0].message.contains(message));
        assert_eq!(played.replay.verify(), Ok(Proof::Rules));
    }
}

#[test]
fn the_view_is_laid_out_as_documented() {
    let expect = |at: u32, value: u32| {
        format!("(if (i32.ne (i32.load (i32.const {at})) (i32.const {value})) (then unreachable))")
    };
    // Seat, last year, year; then STP, number 60: Russia's fleet on location 80, in its own centre.
    let always =
        [expect(0, 2), expect(4, 1901), expect(12, 1901), expect(28 + 4 * 60, 0x05_50_01_05)];
    // In autumn: the stage, 22 reports, and the first of them, which is this bot's move.
    let autumn = [
        expect(16, 2),
        expect(24, 22),
        expect(828, 0x2e_00_02_01),
        expect(836, 1901),
        expect(840, 0x00_01_00_00),
    ];
    let (always, autumn) = (always.concat(), autumn.concat());
    let played = as_france(&format!(
        "(call $watch (i32.const 0) (i32.const 2460)) {always} {TO_BUR}
         (if (i32.load (i32.const 8)) (then {autumn}))"
    ));
    assert_eq!(played.replay.result().seats[0].lost_turns, 0);
}

#[test]
fn a_replay_survives_its_file_and_names_the_first_order_that_differs() {
    let random = entrant(&stallmanite_kit::house::module("diplomacy", "random").unwrap());
    let seats = vec![Some(random.clone()); 7];
    let replay = play(seats.clone(), 3, 1920, true).replay;
    assert_eq!(play(seats, 3, 1920, false).replay, replay);
    let bytes = replay.to_bytes();
    assert!(bytes.len() < 8 << 10, "{} bytes", bytes.len());
    assert_eq!(Replay::read(&bytes, Registry::built_in()).unwrap(), replay);
    assert_eq!(REFEREE.verify(&replay, std::slice::from_ref(&random)), Ok(Proof::Bots));

    // Austria's orders follow the header's line. This moves the first one's unit to Paris.
    let (magic, frame) = bytes.split_at(11);
    let mut plain = zstd::decode_all(frame).unwrap();
    let first_location = plain.iter().position(|&byte| byte == b'\n').unwrap() + 3;
    plain[first_location] = 46;
    let forged = Replay::read(
        &[magic, &zstd::encode_all(&plain[..], 1).unwrap()].concat(),
        Registry::built_in(),
    )
    .unwrap();
    assert!(forged.verify().is_err());
    let mismatch = REFEREE.verify(&forged, &[random]).unwrap_err().to_string();
    assert!(mismatch.starts_with("austria's orders for S1901M are A PAR"), "{mismatch}");
}

#[test]
fn in_a_match_each_bot_plays_each_power_once() {
    for bots in 1..=7 {
        let lineups = diplomacy::description().lineups(bots);
        assert_eq!(lineups[0], diplomacy::description().deal(bots));
        for seat in 0..7 {
            let mut seated: Vec<_> = lineups.iter().map(|lineup| lineup[seat].unwrap()).collect();
            seated.sort();
            assert!(seated.into_iter().eq(0..bots));
        }
    }
}

#[test]
fn a_bot_gets_the_mean_of_its_seats_but_a_solo_ranks_first() {
    let idle = entrant(&wat::parse_str(wat("")).unwrap());
    let mut outcome = play(vec![Some(idle); 7], 1, 1901, false).replay.result().clone();
    let mut results = |bots, seats: [(i64, u32); 7]| {
        for (seat, placing) in outcome.seats.iter_mut().zip(seats) {
            (seat.score, seat.rank) = placing;
        }
        let results = outcome.by_bot(&diplomacy::description().deal(bots));
        results.iter().map(|result| (result.rank, result.score)).collect::<Vec<_>>()
    };
    let solo = [(18, 1), (16, 2), (0, 3), (0, 4), (0, 5), (0, 6), (0, 7)];
    assert_eq!(results(3, solo), [(1, 6.0), (2, 8.0), (3, 0.0)]);
    assert_eq!(results(5, solo), [(1, 9.0), (2, 8.0), (3, 0.0), (4, 0.0), (5, 0.0)]);
    let draw = [(4, 3), (6, 1), (4, 3), (6, 1), (4, 3), (0, 7), (4, 3)];
    assert_eq!(results(2, draw), [(1, 4.0), (1, 4.0)]);
}
