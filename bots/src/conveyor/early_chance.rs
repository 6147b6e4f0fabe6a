//! "Seize the chance": a packet that turns in early, by the factory, is already near the exit. This
//! bot waits there, and prefers packets with little way to go.

use stallmanite_sdk::conveyor::{self, Pos};

use super::rescue::{self, Rescue};
use super::steering::step_towards;

/// Plays one turn.
pub fn play() {
    let size = conveyor::local_size();
    let points_for_the_trouble = |rescue: &Rescue| {
        // A packet takes two turns to cross a column.
        let turns_to_exit = 2 * (size - rescue.belt.x) as u32;
        100 * u64::from(rescue.value) / u64::from(rescue.effort + turns_to_exit)
    };
    conveyor::act(match rescue::candidates().into_iter().max_by_key(points_for_the_trouble) {
        Some(rescue) => rescue.action,
        None => step_towards(Pos::new(size - 2, size - 1)),
    });
}
