use super::host::with_view;
use super::{Player, Seat};

/// Your seat.
#[inline]
pub fn seat() -> Seat {
    with_view(|view| view.seat())
}

/// Your points so far.
#[inline]
pub fn score() -> u32 {
    score_of(seat())
}

/// A seat's points so far; 0 if it is empty.
#[inline]
pub fn score_of(seat: Seat) -> u32 {
    player(seat).map_or(0, |player| player.score)
}

/// A seat's beam, entrance and tallies, in **its** local frame; `None` if it is empty.
#[inline]
pub fn player(seat: Seat) -> Option<Player> {
    with_view(|view| view.player(seat))
}
