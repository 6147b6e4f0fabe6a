//! The course of a game.

use stallmanite_rules::diplomacy::{Position, Power, Province, Provinces, Settings, State};

use crate::support::{board, orders};

#[test]
fn a_quiet_game_skips_retreats_and_winters_and_ends_after_the_last_autumn() {
    let mut state = State::new(Settings::new(1902).unwrap());
    let mut phases = Vec::new();
    while !state.is_over() {
        phases.push(state.position().phase().to_string());
        state.step(&[]);
    }
    assert_eq!(phases, ["S1901M", "F1901M", "S1902M", "F1902M"]);
    assert_eq!(state.ranks().0, [2, 2, 2, 2, 2, 1, 2]);
    assert_eq!([1900, 2101].map(Settings::new), [None, None]);
}

#[test]
fn centres_change_hands_in_autumn_only() {
    let mut position = Position::opening();
    position.advance(&orders(&position, "france: A MAR - SPA"));
    assert_eq!(position.owner(Province::Spa), None);
    position.advance(&[]);
    assert_eq!(position.owner(Province::Spa), Some(Power::France));
    assert_eq!(
        Power::ALL.map(|power| position.has_turn(power)).map(u8::from),
        [0, 0, 1, 0, 0, 0, 0]
    );
}

#[test]
fn the_eighteenth_centre_ends_the_game() {
    let mut position = board("F1905M", "france: A GAS");
    for centre in (Provinces::CENTRES - Province::Spa - Power::France.homes()).iter().take(14) {
        position.set_owner(centre, Some(Power::France)).unwrap();
    }
    let mut state = State::from_position(Settings::default(), position);
    assert!(!state.is_over());
    state.step(&orders(state.position(), "france: A GAS - SPA"));
    assert!(state.is_over());
    assert_eq!((state.position().solo(), state.ranks()[Power::France]), (Some(Power::France), 1));
}

#[test]
fn powers_with_no_centre_rank_by_how_long_they_lasted() {
    let units = "russia: A BUD, A TRI, A VIE; france: A ROM, A NAP, A PIE";
    let mut state = State::from_position(Settings::new(1902).unwrap(), board("F1901M", units));
    while !state.is_over() {
        let late = state.position().phase().year == 1902;
        state.step(&orders(state.position(), if late { "france: A PIE - VEN" } else { "" }));
    }
    assert_eq!(
        [Power::Austria, Power::Italy].map(|power| state.eliminated(power)),
        [Some(1901), Some(1902)]
    );
    assert_eq!(state.ranks().0, [7, 3, 2, 3, 6, 1, 3]);
}
