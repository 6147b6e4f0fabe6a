//! "Aim for the big ones": escorts the most valuable packet that it can still save.

use std::cmp::Reverse;

use stallmanite_sdk::conveyor::{self, Pos};

use super::rescue;
use super::steering::step_towards;

/// Plays one turn.
pub fn play() {
    let size = conveyor::local_size();
    let rescues = rescue::candidates();
    let biggest = rescues.iter().max_by_key(|rescue| (rescue.value, Reverse(rescue.effort)));
    conveyor::act(match biggest {
        Some(rescue) => rescue.action,
        // A big one may turn in anywhere, so wait in the middle of the entrances.
        None => step_towards(Pos::new(size / 2, size - 1)),
    });
}
