use super::{Action, Direction, host};

/// Sets this turn's action, in place of any set before.
#[inline]
pub fn act(action: Action) {
    host::act(action);
}

/// Moves the beam one cell this turn. A move out of the zone is wasted.
#[inline]
pub fn move_beam(direction: Direction) {
    act(Action::Move(direction));
}

/// Flips the belt under the beam this turn. A packet already on it keeps its direction.
#[inline]
pub fn reverse() {
    act(Action::Reverse);
}

/// Does nothing this turn, which cancels an action set before.
#[inline]
pub fn pass() {
    act(Action::Pass);
}
