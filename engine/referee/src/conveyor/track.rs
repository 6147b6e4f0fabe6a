//! Actions in a replay: a track for each seat, then four more if there was a sudden death. A track
//! has one byte for each turn, and an empty seat's has none.

use stallmanite_rules::conveyor::Action;

use crate::Reason;

/// The code of the first reason for a lost turn. Actions have their ABI codes, below it.
const LOST: u8 = 8;

#[inline]
pub fn encode(play: Result<Action, Reason>) -> u8 {
    play.map_or_else(|reason| LOST + reason as u8, Action::code)
}

#[inline]
pub fn decode(byte: u8) -> Option<Result<Action, Reason>> {
    match byte.checked_sub(LOST) {
        None => Action::from_code(byte.into()).map(Ok),
        Some(reason) => Reason::ALL.get(usize::from(reason)).copied().map(Err),
    }
}
