use super::host::with_view;
use super::{Direction, Pos, Seat};

/// A packet: local from [`packets`](super::packets), global from
/// [`global::packets`](super::global::packets).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Packet {
    /// The cell it is on.
    pub pos: Pos,
    /// Where it goes this turn. The belt under it has usually flipped since it arrived.
    pub direction: Direction,
    /// What delivering it scores.
    #[doc(alias = "score")]
    pub value: u32,
    /// A number that stays with it through the game. A merge keeps the older packet's.
    pub id: u32,
}

/// Every packet, global, with the seat in whose frame it lies.
///
/// It holds an index and no borrow: a bot may keep it past its turn, when the host writes again.
#[derive(Clone, Default)]
pub(super) struct Packets {
    next: usize,
}

impl Iterator for Packets {
    type Item = (Packet, Seat);

    #[inline]
    fn next(&mut self) -> Option<(Packet, Seat)> {
        let (packet, seat) = with_view(|view| view.packet(self.next))?;
        self.next += 1;
        let (pos, direction) = (packet.pos(), packet.direction());
        Some((Packet { pos, direction, value: packet.value(), id: packet.id() }, seat))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = with_view(|view| view.packets().len()).saturating_sub(self.next);
        (left, Some(left))
    }
}

impl ExactSizeIterator for Packets {}
