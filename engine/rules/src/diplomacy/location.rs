use std::fmt;

use super::Province;

/// One side of Bulgaria, Spain or St Petersburg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Coast {
    /// `EC`, in Bulgaria.
    East,
    /// `NC`, in Spain and St Petersburg.
    North,
    /// `SC`, in all three.
    South,
}

/// A province, and for a fleet in one with two coasts, which of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    province: Province,
    coast: Option<Coast>,
}

impl Location {
    /// The east coast of Bulgaria.
    pub const BUL_EC: Location = Location { province: Province::Bul, coast: Some(Coast::East) };
    /// The south coast of Bulgaria.
    pub const BUL_SC: Location = Location { province: Province::Bul, coast: Some(Coast::South) };
    /// The north coast of Spain.
    pub const SPA_NC: Location = Location { province: Province::Spa, coast: Some(Coast::North) };
    /// The south coast of Spain.
    pub const SPA_SC: Location = Location { province: Province::Spa, coast: Some(Coast::South) };
    /// The north coast of St Petersburg.
    pub const STP_NC: Location = Location { province: Province::Stp, coast: Some(Coast::North) };
    /// The south coast of St Petersburg.
    pub const STP_SC: Location = Location { province: Province::Stp, coast: Some(Coast::South) };
    /// The six named coasts, which are numbered after the provinces.
    pub const COASTS: [Location; 6] =
        [Self::BUL_EC, Self::BUL_SC, Self::SPA_NC, Self::SPA_SC, Self::STP_NC, Self::STP_SC];
    /// How many locations there are.
    pub const COUNT: usize = Province::COUNT + Location::COASTS.len();

    /// A coast that the province does not have is dropped.
    #[inline]
    pub fn new(province: Province, coast: Option<Coast>) -> Location {
        let location = Location { province, coast };
        match Location::coasts_of(province) {
            Some(coasts) if coasts.contains(&location) => location,
            _ => province.into(),
        }
    }

    /// The province's coasts, if it has two.
    #[inline]
    pub const fn coasts_of(province: Province) -> Option<[Location; 2]> {
        match province {
            Province::Bul => Some([Location::BUL_EC, Location::BUL_SC]),
            Province::Spa => Some([Location::SPA_NC, Location::SPA_SC]),
            Province::Stp => Some([Location::STP_NC, Location::STP_SC]),
            _ => None,
        }
    }

    /// The province it lies in.
    #[inline]
    pub const fn province(self) -> Province {
        self.province
    }

    /// The coast, if it names one.
    #[inline]
    pub const fn coast(self) -> Option<Coast> {
        self.coast
    }

    /// Its number, below [`Location::COUNT`]: the province's own, unless it names a coast.
    #[inline]
    pub const fn index(self) -> usize {
        let Some(coast) = self.coast else { return self.province as usize };
        let pair = match self.province {
            Province::Bul => 0,
            Province::Spa => 2,
            _ => 4,
        };
        Province::COUNT + pair + matches!(coast, Coast::South) as usize
    }

    /// The location with this number.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Location> {
        if index < Province::COUNT {
            Some(Location { province: Province::ALL[index], coast: None })
        } else if index < Location::COUNT {
            Some(Location::COASTS[index - Province::COUNT])
        } else {
            None
        }
    }

    /// As it is written in orders, such as `PAR` or `STP/NC`.
    #[inline]
    pub fn code(self) -> &'static str {
        const COASTS: [&str; 6] = ["BUL/EC", "BUL/SC", "SPA/NC", "SPA/SC", "STP/NC", "STP/SC"];
        match self.coast {
            None => self.province.code(),
            Some(_) => COASTS[self.index() - Province::COUNT],
        }
    }
}

impl From<Province> for Location {
    #[inline]
    fn from(province: Province) -> Location {
        Location { province, coast: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.code())
    }
}
