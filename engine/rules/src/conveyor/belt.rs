use super::{Direction, Seat};

/// The part of a seat's quarter that a belt belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Part {
    /// The zone, where the beam moves.
    Zone = 1,
    /// The lane by which packets arrive.
    Origin = 2,
    /// The lane on which packets score and leave for the next seat.
    Destination = 3,
}

/// A belt, packed into the byte that bots read in the view.
///
/// Bits 0-1 are its global direction, 2-3 its seat, 4-5 its [`Part`], and bit 6 is set if it is
/// two-way. A cell with no belt is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Belt(pub(super) u8);

const TWO_WAY: u8 = 1 << 6;
const KIND: u8 = TWO_WAY | 3 << 4;

impl Belt {
    pub(super) const fn new(seat: Seat, part: Part, two_way: bool, local: Direction) -> Belt {
        let two_way = if two_way { TWO_WAY } else { 0 };
        Belt(local.to_global(seat) as u8 | (seat as u8) << 2 | (part as u8) << 4 | two_way)
    }

    /// The belt that a byte of the view describes, or `None` for the border and the factory.
    #[inline]
    pub const fn from_byte(byte: u8) -> Option<Belt> {
        if byte == 0 { None } else { Some(Belt(byte)) }
    }

    /// Where it sends the next packet, globally.
    #[inline]
    pub const fn direction(self) -> Direction {
        Direction::from_bits(self.0)
    }

    /// The global direction it is not running in, or `None` if it is one-way.
    #[inline]
    pub const fn inactive_direction(self) -> Option<Direction> {
        if self.flips() {
            Some(self.direction().opposite())
        } else if !self.is_linked() {
            None
        } else if self.is_entrance() {
            Some(Direction::Left.to_global(self.seat()))
        } else {
            Some(Direction::Top.to_global(self.seat()))
        }
    }

    /// The seat in whose local frame it lies.
    #[inline]
    pub const fn seat(self) -> Seat {
        Seat::from_bits(self.0 >> 2)
    }

    /// Which part of that frame.
    #[inline]
    pub const fn part(self) -> Part {
        match self.0 >> 4 & 3 {
            1 => Part::Zone,
            2 => Part::Origin,
            _ => Part::Destination,
        }
    }

    /// Whether it is in an occupied seat's zone, where beams and packets flip belts.
    #[inline]
    pub const fn flips(self) -> bool {
        self.0 & KIND == TWO_WAY | (Part::Zone as u8) << 4
    }

    /// Whether it is one of the linked belts of an occupied seat's origin lane.
    #[inline]
    pub const fn is_linked(self) -> bool {
        self.0 & KIND == TWO_WAY | (Part::Origin as u8) << 4
    }

    /// Whether it is the active linked belt, which sends packets into the zone.
    #[inline]
    pub const fn is_entrance(self) -> bool {
        self.is_linked() && self.direction() as u8 == Direction::Top.to_global(self.seat()) as u8
    }
}
