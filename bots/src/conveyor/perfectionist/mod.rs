//! "Perfectionism": foresees every packet, those still upstream too, and searches for the flips
//! that save the most.
//!
//! The bot keeps a timetable of flips from turn to turn. Each turn it tries many times to better
//! it: it cancels some flips, then runs a forecast that picks packets to help and books new flips
//! for them wherever the beam has time. Its chances and costs were tuned by playing many games.

mod cell;
mod dice;
mod forecast;
mod plan;
mod quarter;
mod run;

use stallmanite_sdk::{conveyor, fuel_left};

use dice::Dice;
use forecast::Forecast;
use plan::Plan;
use quarter::Quarter;

/// The plans tried in a turn: this many, and more while the best one loses much.
const TRIES: i32 = 12;
const COST_PER_TRY: i32 = 16;
const MOST_TRIES: i32 = 80;
/// The most moves of a packet foreseen in a turn, which bounds the fuel on a crowded board.
const MOST_MOVES: u32 = 8_000;

/// Plays one turn.
pub fn play() {
    let quarter = Quarter::observe();
    let mut dice = Dice::new(conveyor::turn());
    let mut forecast = Forecast::new(&quarter);
    let mut plan = Plan::recover();
    let mut cost = forecast.judge(plan);
    // Counting tries and moves gives the same game natively. Fuel matters only on a small budget,
    // where this is enough for one more try and the end of the turn.
    let reserve = 30_000 + 500 * u64::from(forecast.moves());
    for tries in 0..MOST_TRIES {
        let enough = tries >= TRIES + cost / COST_PER_TRY || forecast.moves() >= MOST_MOVES;
        if enough || fuel_left() < reserve {
            break;
        }
        let mut rival = loosen(&plan, &mut dice);
        if let Some(no_worse) = forecast.complete(&mut rival, cost, &mut dice) {
            (plan, cost) = (rival, no_worse);
        }
    }
    conveyor::act(plan.next_action(quarter.post));
    plan.save();
}

/// Part of `plan`, for a try to start from: its opening, a scattering of its flips, or nothing.
fn loosen(plan: &Plan, dice: &mut Dice) -> Plan {
    match dice.below(100) {
        ..20 => plan.first(dice.below(plan.flips().len() as i32 + 1) as usize),
        20..55 => plan.filter(|| dice.percent(50)),
        _ => plan.first(0),
    }
}
