use std::ops::{Index, IndexMut};

/// A quarter of the board, clockwise from the top left. Each seat delivers to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Seat {
    /// Top left.
    #[doc(alias = "RED")]
    Red,
    /// Top right.
    #[doc(alias = "BLUE")]
    Blue,
    /// Bottom right.
    #[doc(alias = "GREEN")]
    Green,
    /// Bottom left.
    #[doc(alias = "YELLOW")]
    Yellow,
}

impl Seat {
    /// The seats, in the order bots take them.
    pub const ALL: [Seat; 4] = [Seat::Red, Seat::Blue, Seat::Green, Seat::Yellow];
    /// Their names, in the same order.
    pub const NAMES: [&str; 4] = ["red", "blue", "green", "yellow"];

    /// The seat numbered by the two low bits.
    #[inline]
    pub const fn from_bits(bits: u8) -> Seat {
        match bits & 3 {
            0 => Seat::Red,
            1 => Seat::Blue,
            2 => Seat::Green,
            _ => Seat::Yellow,
        }
    }

    /// The seat this one delivers to.
    #[inline]
    pub const fn next(self) -> Seat {
        Seat::from_bits(self as u8 + 1)
    }

    /// The seat that delivers to this one.
    #[inline]
    pub const fn previous(self) -> Seat {
        Seat::from_bits(self as u8 + 3)
    }

    /// The colour, in lower case.
    pub const fn name(self) -> &'static str {
        Seat::NAMES[self as usize]
    }
}

/// One value for each seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BySeat<T>(pub [T; 4]);

impl<T> BySeat<T> {
    /// Asks for each seat's value, in seat order.
    #[inline]
    pub fn from_fn(value: impl FnMut(Seat) -> T) -> Self {
        BySeat(Seat::ALL.map(value))
    }

    /// Each seat with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> {
        Seat::ALL.into_iter().zip(&self.0)
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat as usize]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat as usize]
    }
}
