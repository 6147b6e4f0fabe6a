//! The Russia strategy's rules, natively. The positions of `cli/tests/diplomacy/russia.jsonl` test
//! the rest, in the sandbox.

use std::collections::BTreeSet;

use stallmanite_bots::diplomacy::russia;
use stallmanite_sdk::diplomacy::Power::{self, *};
use stallmanite_sdk::diplomacy::testing::Game;
use stallmanite_sdk::diplomacy::{self, Order, Position, Province, Unit};

/// Each power owns its home centres, and those listed as bare provinces among its units.
fn board(phase: &str, powers: &[(Power, &str)]) -> Position {
    let mut position = Position::empty(phase.parse().unwrap());
    for centre in Province::ALL.into_iter().filter(|province| province.is_centre()) {
        position.set_owner(centre, centre.home_of()).unwrap();
    }
    for &(power, items) in powers {
        for item in items.split(", ") {
            match item.parse() {
                Ok(centre) => position.set_owner(centre, Some(power)).unwrap(),
                Err(_) => position.place(Unit::parse(item, power).unwrap()).unwrap(),
            }
        }
    }
    position
}

fn text(orders: &[Order]) -> String {
    orders
        .iter()
        .map(Order::to_string)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect::<Vec<_>>()
        .join(", ")
}

/// Over many seeds, the bot gives each of these sets of orders and no other.
#[track_caller]
fn expect(power: Power, position: &Position, sets: &[&str]) {
    let ask = |seed| text(&Game::at(seed, position.clone()).ask(power, russia::play));
    let given: BTreeSet<String> = (0..60).map(ask).collect();
    assert_eq!(given, sets.iter().map(|&set| set.to_owned()).collect());
}

/// Plays a phase, with the others' orders given as text, and returns Russia's.
fn play_phase(game: &mut Game, others: &[(Power, &str)]) -> String {
    let reports = game.play_phase(|power| match power {
        Russia => russia::play(),
        _ => {
            for (_, order) in others.iter().filter(|(other, _)| *other == power) {
                diplomacy::order_text(order).unwrap();
            }
        }
    });
    let own = reports.iter().filter(|report| report.given && report.order.power() == Russia);
    text(&own.map(|report| report.order).collect::<Vec<_>>())
}

#[test]
fn the_two_turn_rule_bars_a_third_lone_attack_and_then_lets_it_resume() {
    let position = board("S1902M", &[(Russia, "F SYR"), (Turkey, "A SMY")]);
    let mut game = Game::at(1, position);
    let mut movements = Vec::new();
    while movements.len() < 4 {
        if game.position().phase().is_movement() {
            movements
                .push((play_phase(&mut game, &[]), game.log(Russia).contains("two-turn rule")));
        } else {
            game.play_phase(|_| {});
        }
    }
    let expected = [
        ("F SYR - SMY", false),
        ("F SYR - SMY", false),
        ("F SYR - EAS", true),
        ("F EAS - SMY", false),
    ];
    assert_eq!(movements, expected.map(|(orders, barred)| (orders.to_owned(), barred)));
}

#[test]
fn a_barred_unit_holds_rather_than_attack_that_centre_by_another_line() {
    let position = board("S1902M", &[(Russia, "A NAF"), (Italy, "A TUN, TUN")]);
    let mut game = Game::at(1, position);
    play_phase(&mut game, &[]);
    play_phase(&mut game, &[]);
    game.play_phase(|_| {});
    assert_eq!(play_phase(&mut game, &[]), "A NAF H");
    assert_eq!(play_phase(&mut game, &[]), "A NAF - TUN");
}

#[test]
fn the_count_follows_a_unit_whose_attack_succeeds() {
    // The army takes MAR at its second try, and France must remove the fleet that left. F SPA/NC
    // is no threat to MAR, so the army is free to move, and line 3 would send it to SPA.
    let russia = (Russia, "A PIE, VEN, BRE, PAR");
    let mut game = Game::at(1, board("S1902M", &[russia, (France, "F MAR, F SPA/NC, SPA")]));
    assert_eq!(play_phase(&mut game, &[]), "A PIE - MAR");
    assert_eq!(play_phase(&mut game, &[(France, "F MAR - LYO")]), "A PIE - MAR");
    game.play_phase(|power| {
        if power == France {
            diplomacy::order_text("F LYO D").unwrap();
        }
    });
    assert_eq!(play_phase(&mut game, &[]), "A MAR - GAS");
}

#[test]
fn a_retreat_clears_the_count() {
    let position = board("S1902M", &[(Russia, "F SYR"), (Turkey, "F SMY, A ARM")]);
    let mut game = Game::at(1, position);
    assert_eq!(play_phase(&mut game, &[]), "F SYR - SMY");
    let eviction = [(Turkey, "A ARM - SYR"), (Turkey, "F SMY S A ARM - SYR")];
    assert_eq!(play_phase(&mut game, &eviction), "F SYR - SMY");
    assert_eq!(play_phase(&mut game, &[]), "F SYR R EAS");
    game.play_phase(|_| {});
    assert_eq!(play_phase(&mut game, &[]), "F EAS - SMY");
}

#[test]
fn the_opening_copes_with_units_out_of_place() {
    let position =
        board("F1901M", &[(Russia, "A GAL, F SEV, A WAR, A MOS"), (Germany, "A UKR, A PRU")]);
    expect(Russia, &position, &["A GAL - WAR, A MOS H, A WAR H, F SEV H"]);
    let position = board("F1901M", &[(Russia, "A GAL, F SEV, A UKR")]);
    expect(Russia, &position, &["A GAL S A UKR - RUM, A UKR - RUM, F SEV - BLA"]);
}

#[test]
fn two_defenders_support_each_other_only_if_each_reaches_the_other() {
    let threats = (Austria, "A UKR, A LVN, A SIL, A ARM");
    let position = board("S1903M", &[(Russia, "A WAR, A MOS"), threats]);
    expect(Russia, &position, &["A MOS S A WAR, A WAR S A MOS"]);
    let position = board("S1903M", &[(Russia, "F SEV, A MOS"), threats]);
    expect(Russia, &position, &["A MOS S F SEV, F SEV H"]);
}

#[test]
fn a_pair_that_could_defend_attacks_and_the_pinned_unit_supports() {
    let position = board("S1903M", &[(Russia, "A SEV, A UKR"), (Turkey, "A RUM, A ARM")]);
    expect(Russia, &position, &["A SEV S A UKR - RUM, A UKR - RUM"]);
}

#[test]
fn two_coasts_are_two_moves_and_the_support_names_neither() {
    let position = board("S1903M", &[(Russia, "F MAO, A MAR, BRE, POR"), (France, "A SPA")]);
    let sets = ["NC", "SC"].map(|coast| format!("A MAR S F MAO - SPA, F MAO - SPA/{coast}"));
    expect(Russia, &position, &[&sets[0], &sets[1]]);
}

#[test]
fn the_army_in_sevastopol_turns_on_turkey_only_while_it_is_hostile() {
    let own = "A SEV, RUM, BUL, SER, BUD, VIE";
    expect(Russia, &board("S1905M", &[(Russia, own)]), &["A SEV - ARM"]);
    let position = board("S1905M", &[(Russia, own), (Russia, "ANK, SMY")]);
    expect(Russia, &position, &["A SEV - MOS", "A SEV - RUM", "A SEV - UKR"]);
}

#[test]
fn a_third_southern_fleet_stops_line_2_of_the_builds() {
    let centres = (Russia, "RUM, BUL, CON, A UKR, A GAL, A LVN");
    expect(Russia, &board("W1904A", &[centres, (Russia, "F BLA, F CON, F MAO")]), &["F SEV B"]);
    expect(Russia, &board("W1904A", &[centres, (Russia, "F BLA, F CON, F NAF")]), &["A WAR B"]);
}

#[test]
fn removals_inside_centres_take_the_least_threatened() {
    let lost = (Germany, "STP, SEV, WAR, A UKR, A GAL, A FIN");
    let position = board("W1904A", &[(Russia, "A WAR, A STP, A SWE, A BUL"), lost]);
    expect(Russia, &position, &["A BUL D, A STP D, A SWE D"]);
}

#[test]
fn other_powers_skip_the_opening_and_build_by_their_own_rules() {
    expect(Turkey, &board("S1901M", &[(Turkey, "A CON")]), &["A CON - BUL"]);
    expect(
        England,
        &board("W1901A", &[(England, "F NTH, F NWG"), (France, "F ENG")]),
        &["F LON B"],
    );
    let position = board("W1901A", &[(France, "A SPA, SPA, A PAR")]);
    expect(France, &position, &["A BRE B, F MAR B", "A MAR B, F BRE B"]);
}
