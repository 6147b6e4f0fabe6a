use super::pos::terrain_size;
use super::{Belt, BySeat, Direction, Frame, MAX_TERRAIN_SIZE, Part, Pos, Seat};

const STRIDE: usize = MAX_TERRAIN_SIZE as usize;
/// Cells in the grid. Every board uses the top left of the same grid.
pub(super) const CELLS: usize = STRIDE * STRIDE;

/// An index into the grid, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell(u16);

impl Cell {
    /// `pos` must be on the grid.
    #[inline]
    pub const fn at(pos: Pos) -> Cell {
        Cell((pos.y * STRIDE as i32 + pos.x) as u16)
    }

    #[inline]
    pub const fn pos(self) -> Pos {
        Pos::new((self.0 % STRIDE as u16) as i32, (self.0 / STRIDE as u16) as i32)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The border keeps a step from any belt on the grid.
    #[inline]
    pub const fn step(self, direction: Direction) -> Cell {
        const STEPS: &[i16; 4] = &[1, -(STRIDE as i16), -1, STRIDE as i16];
        Cell(self.0.wrapping_add_signed(STEPS[direction as usize]))
    }
}

/// The belts, and which way each one runs now.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) local_size: i32,
    pub(super) belts: [u8; CELLS],
}

impl Board {
    /// Lays the belts, with every linked belt passive. `reversed` is asked once for each zone
    /// cell, row by row; all occupied seats get the same zone.
    pub(super) fn new(
        local_size: i32,
        occupied: BySeat<bool>,
        mut reversed: impl FnMut() -> bool,
    ) -> Board {
        use Direction::{Bottom, Left, Right, Top};
        let mut board = Board { local_size, belts: [0; CELLS] };
        let mut lay =
            |local: Pos, part: Part, two_way: bool, taken: Direction, empty: Direction| {
                for seat in Seat::ALL {
                    let direction = if occupied[seat] { taken } else { empty };
                    let belt = Belt::new(seat, part, two_way && occupied[seat], direction);
                    let cell = Cell::at(Frame::new(seat, local_size).to_global(local));
                    board.belts[cell.index()] = belt.0;
                }
            };
        for y in 0..local_size {
            for x in 0..local_size {
                let forward = if (x + y) % 2 == 0 { Right } else { Top };
                let direction = if reversed() { forward.opposite() } else { forward };
                lay(Pos::new(x, y), Part::Zone, true, direction, Right);
            }
        }
        for along in 0..local_size {
            let by_factory = along == local_size - 1;
            lay(Pos::new(along, local_size), Part::Origin, !by_factory, Left, Top);
            let outward = if by_factory { Right } else { Bottom };
            lay(Pos::new(local_size, along), Part::Destination, false, outward, outward);
        }
        board
    }

    /// Width of a zone, in cells.
    #[inline]
    pub const fn local_size(&self) -> i32 {
        self.local_size
    }

    /// Width of the whole board, border included.
    #[inline]
    pub const fn terrain_size(&self) -> i32 {
        terrain_size(self.local_size)
    }

    /// The local coordinates of `seat`.
    #[inline]
    pub const fn frame(&self, seat: Seat) -> Frame {
        Frame::new(seat, self.local_size)
    }

    /// The belt at a global position; `None` on the border, in the factory and off the board.
    #[inline]
    pub fn belt(&self, pos: Pos) -> Option<Belt> {
        Belt::from_byte(self.belts[grid_index(pos)?])
    }

    /// The belt under a packet.
    #[inline]
    pub(super) fn under(&self, cell: Cell) -> Belt {
        Belt(self.belts[cell.index()])
    }

    #[inline]
    pub(super) fn in_play(&self, cell: Cell) -> bool {
        self.belts[cell.index()] != 0
    }

    #[inline]
    pub(super) fn flip(&mut self, cell: Cell) {
        self.belts[cell.index()] ^= 2;
    }

    /// Points the linked belt in local column `x` of `seat` to `Top` (active) or `Left`.
    #[inline]
    pub(super) fn point_link(&mut self, seat: Seat, x: i32, direction: Direction) {
        let cell = self.cell(seat, Pos::new(x, self.local_size));
        self.belts[cell.index()] = Belt::new(seat, Part::Origin, true, direction).0;
    }

    #[inline]
    pub(super) fn cell(&self, seat: Seat, local: Pos) -> Cell {
        Cell::at(self.frame(seat).to_global(local))
    }
}

/// Where a global position is in the grid, if it is on it.
#[inline]
pub(super) fn grid_index(pos: Pos) -> Option<usize> {
    let on_grid = (pos.x as u32) < STRIDE as u32 && (pos.y as u32) < STRIDE as u32;
    on_grid.then(|| Cell::at(pos).index())
}
