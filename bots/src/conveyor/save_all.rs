//! "Save everything": patrols the two edges that packets fall off, and turns round every belt there
//! that leads over the edge or towards it.

use stallmanite_sdk::conveyor::{self, Direction, Pos};
use stallmanite_sdk::{recover_int, save_int};

use super::steering::is_harmful;

/// Plays one turn.
pub fn play() {
    let beam = conveyor::beam();
    if beam.x > 0 && beam.y > 0 {
        conveyor::move_beam(Direction::Left);
    } else if conveyor::belt(beam).is_some_and(|direction| is_harmful(beam, direction)) {
        conveyor::reverse();
    } else {
        conveyor::move_beam(patrol(beam));
    }
}

/// The next move of a walk up the left edge, along the top one, and back.
fn patrol(beam: Pos) -> Direction {
    let last = conveyor::local_size() - 1;
    let was_outward = recover_int("outward") == Some(1);
    let outward = if was_outward { beam.x < last } else { beam.y == last };
    if outward != was_outward {
        save_int("outward", outward.into());
    }
    match (outward, beam) {
        (true, Pos { y: 0, .. }) => Direction::Right,
        (true, _) => Direction::Top,
        (false, Pos { x: 0, .. }) => Direction::Bottom,
        (false, _) => Direction::Left,
    }
}
