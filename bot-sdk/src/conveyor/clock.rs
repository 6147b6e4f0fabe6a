use super::host::with_view;

/// The turn being played, from 0.
#[inline]
pub fn turn() -> u32 {
    with_view(|view| view.turn())
}

/// The round being played, from 1.
#[inline]
pub fn round() -> u32 {
    with_view(|view| view.schedule().round)
}

/// The number of rounds in this game: 3 by default.
#[inline]
pub fn rounds() -> u32 {
    with_view(|view| view.rounds())
}

/// The length of this game in seconds of its own clock, 300 by default. A second is
/// [`TURNS_PER_SECOND`](super::TURNS_PER_SECOND) turns.
#[inline]
pub fn duration() -> u32 {
    with_view(|view| view.duration())
}

/// Seconds left on the game's clock.
#[inline]
pub fn time_left() -> u32 {
    with_view(|view| view.time_left())
}

/// Turns until the factory next throws; 0 when it does at the end of this turn.
#[inline]
pub fn next_throw() -> u32 {
    with_view(|view| view.schedule().next_throw)
}
