//! "Save everything": patrols the two edges that packets fall off, and turns their belts inwards.

use stallmanite_sdk::conveyor::{self, Direction, Pos};
use stallmanite_sdk::{recover_int, save_int};

/// Plays one turn.
pub fn play() {
    let beam = conveyor::beam();
    if beam.x > 0 && beam.y > 0 {
        conveyor::move_beam(Direction::Left);
    } else if spills(beam) {
        conveyor::reverse();
    } else {
        conveyor::move_beam(patrol(beam));
    }
}

/// Whether the belt at `pos` would send a packet over the edge.
fn spills(pos: Pos) -> bool {
    conveyor::belt(pos).map(|way| pos.step(way)).is_some_and(|to| to.x < 0 || to.y < 0)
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
