//! Step 5: the priority list, and the way two units settle a conflict over one province.

use std::cmp::Ordering;

use stallmanite_sdk::diplomacy::{Location, Order, Province, Provinces, Unit};

use super::movement::Plan;
use super::two_turn_rule::Streaks;
use super::{Board, direction};
use crate::diplomacy::lot::{draw, toss};

const LINES: [&str; 9] = [
    "step 5, line 1: a free enemy centre",
    "step 5, line 2: a free neutral centre",
    "step 5, line 3: an occupied enemy centre",
    "step 5, line 4: beside an enemy centre that another own unit borders",
    "step 5, line 5: a free province beside an enemy centre",
    "step 5, line 6: a free province in the attack direction",
    "step 5, line 7: any free province",
    "step 5, line 8: any occupied province",
    "step 5, line 9: nowhere to go",
];

/// An order with the line of a list that it fits, from 1.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub line: usize,
    pub order: Order,
}

pub fn order_the_rest(plan: &mut Plan) {
    let board = plan.board;
    let streaks = Streaks::recall();
    let options = board.position.units_in(plan.unordered - plan.pinned).map(|unit| {
        let barred = match streaks.bars(unit) {
            true => board.enemy_centres & board.enemies,
            false => Provinces::EMPTY,
        };
        let steps = unit.steps().filter(|to| (plan.open - barred).contains(to.province()));
        let moves = steps.map(|to| Ranked { line: line(board, unit, to), order: unit.move_to(to) });
        moves.chain([Ranked { line: 9, order: unit.hold() }]).collect()
    });
    let picks = pick(options.collect());
    streaks.save(picks.iter().filter(|pick| pick.line == 3).filter_map(|pick| pick.order.unit()));
    for pick in picks {
        let rule = LINES[pick.line - 1];
        match pick.order.unit().is_some_and(|unit| streaks.bars(unit)) {
            true => plan.order(pick.order, &format!("{rule}, as the two-turn rule bars line 3")),
            false => plan.order(pick.order, rule),
        }
    }
}

fn line(board: &Board, unit: Unit, step: Location) -> usize {
    let to = step.province();
    let free = board.free.contains(to);
    let enemy_centres_beside = to.neighbours() & board.enemy_centres;
    let other_units = board.position.occupied_by(board.me) - unit.province();
    first_line([
        free && board.enemy_centres.contains(to),
        free && board.neutral_centres.contains(to),
        board.enemy_centres.contains(to),
        enemy_centres_beside.neighbours().intersects(other_units),
        free && !enemy_centres_beside.is_empty(),
        free && direction::leads(board, unit, step),
        free,
    ])
}

/// The first line that fits, or the one after them all.
pub fn first_line<const N: usize>(fits: [bool; N]) -> usize {
    1 + fits.into_iter().take_while(|fits| !fits).count()
}

/// One order for each unit, with no two into the same province. Each unit's options must include
/// one that goes nowhere.
pub fn pick(options: Vec<Vec<Ranked>>) -> Vec<Ranked> {
    let mut picks: Vec<Ranked> =
        options.iter().map(|options| best(options, Provinces::EMPTY)).collect();
    loop {
        let pairs = (0..picks.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let clash = |&(a, b): &(usize, usize)| {
            goal(&picks[a]).is_some_and(|to| Some(to) == goal(&picks[b]))
        };
        let Some((a, b)) = draw(pairs.filter(clash)) else { return picks };
        let picked = picks.iter().filter_map(goal).collect();
        let [a, b] = [a, b].map(|unit| (unit, best(&options[unit], picked)));
        let (yielding, alternative) = match a.1.line.cmp(&b.1.line) {
            Ordering::Less => a,
            Ordering::Greater => b,
            Ordering::Equal => toss(a, b).0,
        };
        picks[yielding] = alternative;
    }
}

fn goal(option: &Ranked) -> Option<Province> {
    option.order.destination().map(Location::province)
}

/// Draws one of the best options that keep out of `taken`.
fn best(options: &[Ranked], taken: Provinces) -> Ranked {
    let left = options.iter().filter(|option| goal(option).is_none_or(|to| !taken.contains(to)));
    let line = left.clone().map(|option| option.line).min();
    *draw(left.filter(|option| Some(option.line) == line)).expect("one option goes nowhere")
}
