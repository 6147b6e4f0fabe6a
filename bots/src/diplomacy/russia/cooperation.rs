//! Steps 3 and 4: which units can do something together, and what each pair does.

use std::cmp::Ordering;

use stallmanite_sdk::diplomacy::{Provinces, Unit};

use super::matching::Graph;
use super::movement::Plan;
use crate::diplomacy::lot::{draw, shuffled, toss};

/// Step 3.
pub fn match_units(plan: &Plan) -> Vec<(Unit, Unit)> {
    let position = &plan.board.position;
    let embattled = embattled_centres(plan);
    let mut graph = Graph::new();
    for a in position.units_in(plan.unordered) {
        for b in position.units_in(plan.unordered).take_while(|&b| b != a) {
            let attack = !targets(plan, a, b, embattled).is_empty();
            if can_defend(plan, a, b) || can_defend(plan, b, a) || attack {
                graph.join(a.province(), b.province());
            }
        }
    }
    let pairs = graph.draw_maximum_matching().into_iter();
    pairs.filter_map(|(a, b)| position.unit_at(a).zip(position.unit_at(b))).collect()
}

fn can_defend(plan: &Plan, partner: Unit, defender: Unit) -> bool {
    let centre = defender.province();
    centre.is_centre() && (plan.board.doubly_threatened & partner.reach()).contains(centre)
}

/// Foreign centres with an enemy unit in them or beside them.
fn embattled_centres(plan: &Plan) -> Provinces {
    plan.board.foreign_centres() & (plan.board.enemies | plan.board.enemies.neighbours())
}

/// What the two can attack together now.
fn targets(plan: &Plan, a: Unit, b: Unit, embattled: Provinces) -> Provinces {
    if plan.pinned.contains(a.province()) && plan.pinned.contains(b.province()) {
        return Provinces::EMPTY;
    }
    embattled & plan.open & a.reach() & b.reach()
}

/// Step 4. Returns the defenders that wait for step 6.
pub fn order_pairs(plan: &mut Plan, pairs: Vec<(Unit, Unit)>) -> Vec<Unit> {
    let embattled = embattled_centres(plan);
    let mut waiting = Vec::new();
    for (a, b) in shuffled(pairs) {
        if let Some(target) = draw(targets(plan, a, b, embattled)) {
            let (attacker, supporter) = share_roles(plan, a, b);
            if let Some(attack) = draw(plan.moves_into(attacker, target.into())) {
                plan.order(attack, "step 4, a pair attacks");
                plan.order(supporter.support_move(attacker, target), "step 4, a pair attacks");
            }
            continue;
        }
        // If neither can defend the other, the pair is dissolved.
        for (partner, defender) in [(a, b), (b, a)] {
            if can_defend(plan, partner, defender) {
                plan.order(partner.support_hold(defender), "step 4, a pair defends");
                if !can_defend(plan, defender, partner) {
                    waiting.push(defender);
                }
            }
        }
    }
    waiting
}

/// The attacker and the supporter.
fn share_roles(plan: &Plan, a: Unit, b: Unit) -> (Unit, Unit) {
    let need_to_stay =
        |unit: Unit| (plan.pinned.contains(unit.province()), unit.province().is_centre());
    match need_to_stay(a).cmp(&need_to_stay(b)) {
        Ordering::Less => (a, b),
        Ordering::Greater => (b, a),
        Ordering::Equal => toss(a, b),
    }
}
