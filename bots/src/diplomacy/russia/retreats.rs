//! The retreat priorities.

use stallmanite_sdk::diplomacy::{Location, Unit};

use super::priorities::{Ranked, first_line, pick};
use super::{Board, direction, give};

const LINES: [&str; 7] = [
    "retreats, line 1: an enemy centre",
    "retreats, line 2: a neutral centre",
    "retreats, line 3: a threatened own centre",
    "retreats, line 4: halfway to a threatened own centre",
    "retreats, line 5: in the attack direction",
    "retreats, line 6: anywhere",
    "retreats, line 7: nowhere to go",
];

pub fn play(board: &Board) {
    let options = board.position.dislodged().filter(|unit| unit.power == board.me).map(|unit| {
        let legal = board.position.legal_orders(unit).into_iter();
        let rank = |to: Option<Location>| to.map_or(7, |to| line(board, unit, to));
        legal.map(|order| Ranked { line: rank(order.destination()), order }).collect()
    });
    for pick in pick(options.collect()) {
        give(pick.order, LINES[pick.line - 1]);
    }
}

fn line(board: &Board, unit: Unit, step: Location) -> usize {
    let to = step.province();
    let in_danger = board.own_centres & board.threatened;
    let one_step_on = in_danger & unit.kind.reach(step);
    first_line([
        board.enemy_centres.contains(to),
        board.neutral_centres.contains(to),
        in_danger.contains(to),
        one_step_on.iter().any(|centre| unit.distance(centre) == Some(2)),
        direction::leads(board, unit, step),
    ])
}
