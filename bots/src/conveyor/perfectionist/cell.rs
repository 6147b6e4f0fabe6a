//! Local cells in one byte, so that a step is an addition and a look-up needs no bounds check.

use stallmanite_sdk::conveyor::{Direction, Pos};

/// Cells in a row, the border included.
pub const ROW: u8 = 16;

/// What a move adds to a [`Cell`].
pub type Step = i8;

pub const fn step(direction: Direction) -> Step {
    [1, -(ROW as i8), -1, ROW as i8][direction as usize]
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell(pub u8);

impl Cell {
    pub fn at(pos: Pos) -> Cell {
        Cell((pos.y + 1) as u8 * ROW + (pos.x + 1) as u8)
    }

    pub fn pos(self) -> Pos {
        Pos::new(i32::from(self.0 % ROW) - 1, i32::from(self.0 / ROW) - 1)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn after(self, step: Step) -> Cell {
        Cell(self.0.wrapping_add_signed(step))
    }

    /// The moves that the beam needs to reach `other`.
    pub fn distance(self, other: Cell) -> u8 {
        (self.0 % ROW).abs_diff(other.0 % ROW) + (self.0 / ROW).abs_diff(other.0 / ROW)
    }
}
