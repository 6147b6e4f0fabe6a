//! Tries orders with the adjudicator, against several guesses at what the others will do.
//!
//! It starts from plausible orders, changes a few at a time, and keeps each change that leaves it
//! better placed on average. `docs/diplomacy.md` explains it.

mod plan;
mod worth;

use stallmanite_sdk::diplomacy::{self, Order, Position, Power, Provinces, Unit};
use stallmanite_sdk::{fuel_left, log};

use worth::Worth;

/// How many sets of the others' orders each plan is tried against.
const GUESSES: usize = 4;
const CHANGES_PER_UNIT: usize = 14;
/// Enough to finish a try and give the orders, where a contest allows little fuel.
const SPARE_FUEL: u64 = 400_000;

/// Plays one turn.
pub fn play() {
    let (me, position) = (diplomacy::power(), diplomacy::position());
    let worth = Worth::to(me, &position);
    let orders = match position.phase() {
        phase if phase.is_movement() => search(me, &position, &worth),
        phase if phase.is_retreat() => retreats(me, &position, &worth),
        _ => winter(me, &position, &worth),
    };
    orders.into_iter().for_each(diplomacy::order);
}

fn search(me: Power, position: &Position, worth: &Worth) -> Vec<Order> {
    let guesses = guesses(me, position);
    let mut orders = Vec::new();
    let mut try_out = |plan: &[Order]| -> i32 {
        let outcome = |guess: &Vec<Order>| {
            orders.clear();
            orders.extend(plan.iter().chain(guess));
            let mut next = position.clone();
            next.advance(&orders);
            worth.of_position(&next)
        };
        guesses.iter().map(outcome).sum()
    };

    let mut best = plan::plausible(position, position.occupied_by(me), worth);
    let (mut highest, mut tried) = (try_out(&best), 1);
    for _ in 0..CHANGES_PER_UNIT * best.len() {
        if fuel_left() < SPARE_FUEL {
            break;
        }
        let changed = plan::changed(&best, position, worth);
        if changed == best {
            continue;
        }
        tried += 1;
        let score = try_out(&changed);
        if score >= highest {
            (best, highest) = (changed, score);
        }
    }
    log!("tried {tried} plans; the best is worth {}", highest / GUESSES as i32);
    best
}

/// Orders for the others' units that are near enough to matter.
fn guesses(me: Power, position: &Position) -> Vec<Vec<Order>> {
    let ours = position.occupied_by(me) | position.centres(me);
    let near = ours | ours.neighbours() | ours.neighbours().neighbours();
    let mut guesses = vec![Vec::new(); GUESSES];
    for power in Power::ALL.into_iter().filter(|&power| power != me) {
        let units = position.occupied_by(power) & near;
        if !units.is_empty() {
            let worth = Worth::to(power, position);
            for guess in &mut guesses {
                guess.extend(plan::plausible(position, units, &worth));
            }
        }
    }
    guesses
}

fn retreats(me: Power, position: &Position, worth: &Worth) -> Vec<Order> {
    let mut taken = Provinces::EMPTY;
    let retreat = |unit: Unit| {
        let open = position.retreats(unit) - taken;
        let steps = unit.steps().filter(|to| open.contains(to.province()));
        let best = steps.max_by_key(|&location| worth.of_unit(Unit { location, ..unit }));
        taken |= best.map_or(Provinces::EMPTY, |to| to.province().into());
        best.map_or(unit.disband(), |to| unit.retreat_to(to))
    };
    position.dislodged().filter(|unit| unit.power == me).map(retreat).collect()
}

fn winter(me: Power, position: &Position, worth: &Worth) -> Vec<Order> {
    let mut units: Vec<_> = position.units_of(me).collect();
    units.sort_by_key(|&unit| worth.of_unit(unit));
    let mut orders: Vec<_> =
        units[..position.removals_due(me)].iter().map(|unit| unit.disband()).collect();

    let mut open: Vec<_> = position.legal_builds(me).into_iter().filter_map(Order::unit).collect();
    for _ in 0..position.builds_due(me) {
        // A kind of unit is worth less for each that we have, which keeps armies and fleets in step.
        let value = |new: &Unit| {
            let alike = units.iter().filter(|unit| unit.kind == new.kind).count() as i32;
            worth.of_unit(*new) * 100 / (2 + alike)
        };
        let Some(best) = open.iter().copied().max_by_key(value) else { break };
        open.retain(|other| other.province() != best.province());
        units.push(best);
        orders.push(best.build());
    }
    orders
}
