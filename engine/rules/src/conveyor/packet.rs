use super::board::Cell;
use super::{Direction, Pos};

/// A packet on the board, in global coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packet {
    pub(super) cell: Cell,
    pub(super) direction: Direction,
    pub(super) value: u32,
    pub(super) id: u32,
}

impl Packet {
    /// The cell it is on.
    #[inline]
    pub const fn pos(&self) -> Pos {
        self.cell.pos()
    }

    /// Where it goes next turn. The belt under it may since have flipped.
    #[inline]
    pub const fn direction(&self) -> Direction {
        self.direction
    }

    /// What delivering it scores.
    #[inline]
    pub const fn value(&self) -> u32 {
        self.value
    }

    /// Its place, from 0, among the packets thrown in this game. A merge keeps the older id.
    #[inline]
    pub const fn id(&self) -> u32 {
        self.id
    }
}
