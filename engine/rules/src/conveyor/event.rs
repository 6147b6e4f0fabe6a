use super::{Pos, Seat};

/// Something that happened in a turn. `packet` is a [`Packet::id`](super::Packet::id).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A beam flipped the belt at `at`.
    Reversed { seat: Seat, at: Pos },
    /// A packet left `seat`'s quarter for `to`, out of play, and is lost.
    Dropped { packet: u32, seat: Seat, to: Pos, value: u32 },
    /// A packet aimed at `toward`, as another did, and stayed where it was.
    Bounced { packet: u32, toward: Pos },
    /// A packet reached `at` on `seat`'s destination lane and scored `value`.
    Delivered { packet: u32, seat: Seat, at: Pos, value: u32 },
    /// A packet vanished into the older packet `into`, on the cell `at`.
    Merged { packet: u32, into: u32, at: Pos },
    /// The factory put a new packet on the head of `seat`'s origin lane.
    Thrown { packet: u32, seat: Seat },
}
