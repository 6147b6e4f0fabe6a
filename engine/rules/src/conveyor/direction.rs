use super::Seat;

/// One of the four ways a belt, a packet or a beam can go. `Top` is towards smaller y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Direction {
    /// Towards larger x.
    #[doc(alias = "RIGHT")]
    Right,
    /// Towards smaller y.
    #[doc(alias = "TOP")]
    Top,
    /// Towards smaller x.
    #[doc(alias = "LEFT")]
    Left,
    /// Towards larger y.
    #[doc(alias = "BOTTOM")]
    Bottom,
}

impl Direction {
    /// The four directions, in the order of their numbers.
    pub const ALL: [Direction; 4] = [Self::Right, Self::Top, Self::Left, Self::Bottom];

    /// The direction numbered by the two low bits.
    #[inline]
    pub const fn from_bits(bits: u8) -> Direction {
        match bits & 3 {
            0 => Self::Right,
            1 => Self::Top,
            2 => Self::Left,
            _ => Self::Bottom,
        }
    }

    /// The other way.
    #[inline]
    pub const fn opposite(self) -> Direction {
        Self::from_bits(self as u8 ^ 2)
    }

    /// What one step this way adds to x and y.
    #[inline]
    pub const fn delta(self) -> (i32, i32) {
        [(1, 0), (0, -1), (-1, 0), (0, 1)][self as usize]
    }

    /// This direction of `seat`'s local frame, as a global one.
    #[inline]
    pub const fn to_global(self, seat: Seat) -> Direction {
        Self::from_bits((self as u8).wrapping_sub(seat as u8))
    }

    /// This global direction, as `seat` sees it.
    #[inline]
    pub const fn to_local(self, seat: Seat) -> Direction {
        Self::from_bits(self as u8 + seat as u8)
    }
}
