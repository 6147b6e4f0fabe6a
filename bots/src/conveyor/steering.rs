//! Ways to use the beam that several bots share.

use stallmanite_sdk::conveyor::{self, Action, Direction, Pos};

/// The move that brings the beam nearer to `goal`, or a pass if it is there.
pub fn step_towards(goal: Pos) -> Action {
    let beam = conveyor::beam();
    let nearer = |&way: &Direction| beam.step(way).distance(goal) < beam.distance(goal);
    Direction::ALL.into_iter().find(nearer).map_or(Action::Pass, Action::Move)
}

/// Whether a zone belt running in `direction` takes packets away from the exit, or out of the zone.
pub fn is_harmful(belt: Pos, direction: Direction) -> bool {
    match direction {
        Direction::Right => false,
        Direction::Top => belt.y == 0,
        Direction::Left => true,
        Direction::Bottom => belt.y == conveyor::local_size() - 1,
    }
}
