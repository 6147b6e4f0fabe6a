use super::{BORDER_SIZE, Direction, MIDDLE_SIZE, Seat};

/// A cell: x grows to the right and y downwards.
#[doc(alias = "vector")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Pos {
    /// The cell in column `x` and row `y`.
    #[doc(alias = "Vector")]
    #[inline]
    pub const fn new(x: i32, y: i32) -> Pos {
        Pos { x, y }
    }

    /// The neighbouring cell.
    #[inline]
    pub const fn step(self, direction: Direction) -> Pos {
        let (dx, dy) = direction.delta();
        Pos::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }

    /// The number of moves a beam needs to get from here to `other`.
    #[inline]
    pub const fn distance(self, other: Pos) -> u32 {
        self.x.abs_diff(other.x).saturating_add(self.y.abs_diff(other.y))
    }
}

/// A seat's local coordinates, in which its quarter looks as red's does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    seat: Seat,
    local_size: i32,
}

impl Frame {
    /// The frame of `seat` on a board whose zones are `local_size` wide.
    #[inline]
    pub const fn new(seat: Seat, local_size: i32) -> Frame {
        Frame { seat, local_size }
    }

    /// Whether a local cell is in the zone, where the beam moves.
    #[inline]
    pub const fn in_zone(self, local: Pos) -> bool {
        let size = self.local_size as u32;
        (local.x as u32) < size && (local.y as u32) < size
    }

    /// Whether a local cell is in the zone or one of its two lanes.
    #[inline]
    pub const fn contains(self, local: Pos) -> bool {
        let size = self.local_size as u32;
        let (x, y) = (local.x as u32, local.y as u32);
        x <= size && y <= size && (x != size || y != size)
    }

    /// The plain rotation, which accepts cells outside the frame too.
    #[inline]
    pub const fn to_global(self, local: Pos) -> Pos {
        let as_red = Pos::new(local.x.wrapping_add(BORDER_SIZE), local.y.wrapping_add(BORDER_SIZE));
        self.turn_clockwise(as_red, self.seat as u8)
    }

    /// The local cell, or `None` outside this frame.
    #[inline]
    pub const fn to_local(self, global: Pos) -> Option<Pos> {
        let as_red = self.turn_clockwise(global, 4 - self.seat as u8);
        let local =
            Pos::new(as_red.x.wrapping_sub(BORDER_SIZE), as_red.y.wrapping_sub(BORDER_SIZE));
        if self.contains(local) { Some(local) } else { None }
    }

    #[inline]
    const fn turn_clockwise(self, Pos { x, y }: Pos, quarters: u8) -> Pos {
        let last = terrain_size(self.local_size) - 1;
        match quarters & 3 {
            0 => Pos::new(x, y),
            1 => Pos::new(last.wrapping_sub(y), x),
            2 => Pos::new(last.wrapping_sub(x), last.wrapping_sub(y)),
            _ => Pos::new(y, last.wrapping_sub(x)),
        }
    }
}

#[inline]
pub(super) const fn terrain_size(local_size: i32) -> i32 {
    2 * (BORDER_SIZE + local_size) + MIDDLE_SIZE
}
