use std::collections::HashSet;

use stallmanite_rules::diplomacy::view::{self, View};
use stallmanite_rules::diplomacy::{
    Illegal, Location, Order, Position, Power, Province, Report, Settings, State, Verdict,
};

use crate::support::Dice;

#[test]
fn the_sequence_of_orders_never_changes_a_movement() {
    let mut seen = HashSet::new();
    for seed in 0..1500 {
        let mut dice = Dice::new(seed);
        let start = dice.crowded_board();
        let mut orders = dice.lively_orders(&start);
        let mut first = start.clone();
        let reports = first.adjudicate(&orders);
        let legal = |reports: Vec<Report>| -> HashSet<_> {
            reports.into_iter().filter(|report| !report.verdict.is_illegal()).collect()
        };
        seen.extend(reports.iter().map(|report| report.verdict));
        let reports = legal(reports);
        for _ in 0..3 {
            dice.shuffle(&mut orders);
            let (mut reported, mut silent) = (start.clone(), start.clone());
            assert_eq!(legal(reported.adjudicate(&orders)), reports, "seed {seed}");
            silent.advance(&orders);
            assert_eq!((&reported, &silent), (&first, &first), "seed {seed}");
        }
    }
    let hard = [Verdict::Cut, Verdict::Disrupted, Verdict::Illegal(Illegal::Conflicting)];
    assert!(hard.iter().all(|verdict| seen.contains(verdict)), "{seen:?}");
}

/// The board keeps one unit to a province, so a second would show as a unit that vanished.
#[test]
fn no_province_ever_holds_two_units() {
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let mut position = if seed % 2 == 0 { dice.crowded_board() } else { Position::opening() };
        for _ in 0..15 {
            let mut expected: Vec<_> = position.units().collect();
            let retreating = position.phase().is_retreat();
            let reports = position.adjudicate(&dice.lively_orders(&position));
            let mut arrivals = Vec::new();
            for report in reports {
                let Some(mut unit) = report.order.unit() else { continue };
                let leaves = match (report.order, report.verdict) {
                    (Order::Move { to, .. } | Order::Retreat { to, .. }, Verdict::Succeeded) => {
                        unit.location = to;
                        arrivals.push(unit);
                        true
                    }
                    (Order::Build { .. }, Verdict::Succeeded) => {
                        arrivals.push(unit);
                        false
                    }
                    (Order::Disband { .. }, Verdict::Succeeded) => true,
                    _ => report.dislodged,
                };
                expected
                    .retain(|&other| retreating || !leaves || Some(other) != report.order.unit());
            }
            expected.extend(arrivals);
            expected.sort_by_key(|unit| unit.province());
            assert!(expected.is_sorted_by(|a, b| a.province() < b.province()), "seed {seed}");
            assert_eq!(position.units().collect::<Vec<_>>(), expected, "seed {seed}");
            assert!(expected.iter().all(|unit| unit.kind.fits(unit.location)), "seed {seed}");
        }
    }
}

#[test]
fn the_legal_lists_hold_exactly_what_the_check_accepts() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let mut position = if seed % 3 == 0 { Position::opening() } else { dice.crowded_board() };
        for _ in 0..5 {
            for unit in position.units().chain(position.dislodged()).collect::<HashSet<_>>() {
                let mut all = vec![unit.hold(), unit.disband()];
                for to in (0..Location::COUNT).filter_map(Location::from_index) {
                    all.extend([unit.move_to(to), unit.move_via_convoy(to), unit.retreat_to(to)]);
                }
                for other in position.units() {
                    all.push(unit.support_hold(other));
                    all.extend(Province::ALL.map(|to| unit.support_move(other, to)));
                    all.extend(Province::ALL.map(|to| unit.convoy(other, to)));
                }
                let mut accepted: Vec<_> =
                    all.into_iter().flat_map(|order| position.check(order)).collect();
                accepted.retain(|order| order.unit() == Some(unit));
                accepted.sort();
                accepted.dedup();
                let mut listed = position.legal_orders(unit);
                listed.sort();
                assert_eq!(listed, accepted, "{unit} in {position:?}");
            }
            for build in Power::ALL.into_iter().flat_map(|power| position.legal_builds(power)) {
                assert_eq!(position.check(build), Ok(build));
            }
            position.advance(&dice.lively_orders(&position));
        }
    }
}

#[test]
fn a_view_holds_the_position_and_every_recent_legal_order() {
    let mut bytes = [0xAA; view::SIZE];
    for seed in 0..10 {
        let mut dice = Dice::new(seed);
        let mut state = State::new(Settings::new(1915).unwrap());
        while !state.is_over() {
            let power = dice.pick(&Power::ALL);
            view::write_power(power, &mut bytes);
            view::write_turn(&state, &mut bytes);
            let view = View(&bytes);
            assert_eq!((view.power(), view.last_year(), view.turn()), (power, 1915, state.turn()));
            assert_eq!(&view.position(), state.position());
            let recent = state.recent().iter().flat_map(|(phase, reports)| {
                let legal = reports.iter().filter(|report| !report.verdict.is_illegal());
                legal.map(|&report| (*phase, report))
            });
            assert!(view.reports().eq(recent));
            state.step(&dice.lively_orders(state.position()));
        }
    }
}

#[test]
fn any_order_survives_its_bytes() {
    let mut dice = Dice::new(1);
    for _ in 0..2000 {
        let order = dice.wild_order(&Position::opening());
        assert_eq!(view::decode_order(view::encode_order(order)), Some(order));
    }
    for bytes in [[10, 0, 0, 0, 0, 0, 0, 0], [0, 7, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0, 81]] {
        assert_eq!(view::decode_order(u64::from_le_bytes(bytes)), None);
    }
}
