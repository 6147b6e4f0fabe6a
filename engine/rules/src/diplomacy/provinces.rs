use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Province::{self, *};
use super::Terrain;
use super::power::HOMES;

/// A set of provinces, combined with `|`, `&` and `-`. It iterates in the order of the codes.
// Two words rather than a `u128`, whose shifts are library calls in wasm.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Provinces {
    low: u64,
    high: u64,
}

impl Provinces {
    /// No province.
    pub const EMPTY: Provinces = Provinces { low: 0, high: 0 };
    /// The whole map.
    pub const ALL: Provinces = Provinces::of(&Province::ALL);
    /// The 19 seas.
    pub const SEAS: Provinces = Provinces::with_terrain(Terrain::Sea);
    /// The 42 provinces where land meets sea.
    pub const COASTAL: Provinces = Provinces::with_terrain(Terrain::Coast);
    /// The 34 supply centres.
    #[doc(alias = "CENTERS")]
    pub const CENTRES: Provinces = {
        let mut centres =
            Provinces::of(&[Bel, Bul, Den, Gre, Hol, Nwy, Por, Rum, Ser, Spa, Swe, Tun]);
        let mut power = 0;
        while power < HOMES.len() {
            centres = centres.union(HOMES[power]);
            power += 1;
        }
        centres
    };

    /// The set of those listed.
    pub const fn of(provinces: &[Province]) -> Provinces {
        let (mut set, mut i) = (Provinces::EMPTY, 0);
        while i < provinces.len() {
            set.insert(provinces[i]);
            i += 1;
        }
        set
    }

    const fn with_terrain(terrain: Terrain) -> Provinces {
        let (mut set, mut i) = (Provinces::EMPTY, 0);
        while i < Province::COUNT {
            if Province::ALL[i].terrain() as u8 == terrain as u8 {
                set.insert(Province::ALL[i]);
            }
            i += 1;
        }
        set
    }

    #[inline]
    const fn only(province: Province) -> Provinces {
        let bit = 1 << (province as u32 % 64);
        let low = if (province as u8) < 64 { bit } else { 0 };
        Provinces { low, high: bit ^ low }
    }

    /// Whether it holds `province`.
    #[inline]
    pub const fn contains(self, province: Province) -> bool {
        let word = if (province as u8) < 64 { self.low } else { self.high };
        word >> (province as u32 % 64) & 1 != 0
    }

    /// Adds `province`.
    #[inline]
    pub const fn insert(&mut self, province: Province) {
        *self = self.union(Provinces::only(province));
    }

    /// Takes `province` out.
    #[inline]
    pub fn remove(&mut self, province: Province) {
        *self = *self - province;
    }

    #[inline]
    pub(super) const fn union(self, other: Provinces) -> Provinces {
        Provinces { low: self.low | other.low, high: self.high | other.high }
    }

    /// Whether the two have a province in common.
    #[inline]
    pub fn intersects(self, other: Provinces) -> bool {
        !(self & other).is_empty()
    }

    /// How many it holds.
    #[inline]
    pub const fn len(self) -> usize {
        (self.low.count_ones() + self.high.count_ones()) as usize
    }

    /// Whether it holds none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.low | self.high == 0
    }

    /// Its provinces.
    #[inline]
    pub fn iter(self) -> ProvincesIter {
        ProvincesIter(self)
    }

    /// Those that pass the test.
    #[inline]
    pub fn filter(self, mut test: impl FnMut(Province) -> bool) -> Provinces {
        self.iter().filter(|&province| test(province)).collect()
    }

    /// Every province that borders one of these.
    #[inline]
    pub fn neighbours(self) -> Provinces {
        self.iter().fold(Provinces::EMPTY, |all, province| all | province.neighbours())
    }

    /// The set as a bit for each province, by number.
    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The set with these bits. Those past the last province are ignored.
    #[inline]
    pub fn from_bits(bits: u128) -> Provinces {
        Provinces { low: bits as u64, high: (bits >> 64) as u64 } & Provinces::ALL
    }
}

/// The provinces of a [`Provinces`].
#[derive(Clone, Debug)]
pub struct ProvincesIter(Provinces);

impl Iterator for ProvincesIter {
    type Item = Province;

    #[inline]
    fn next(&mut self) -> Option<Province> {
        let Provinces { low, high } = &mut self.0;
        let index;
        if *low != 0 {
            index = low.trailing_zeros();
            *low &= *low - 1;
        } else {
            // An empty word gives 128, which is no province.
            index = 64 + high.trailing_zeros();
            *high &= high.wrapping_sub(1);
        }
        Province::from_index(index as usize)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for ProvincesIter {}

impl IntoIterator for Provinces {
    type Item = Province;
    type IntoIter = ProvincesIter;

    #[inline]
    fn into_iter(self) -> ProvincesIter {
        self.iter()
    }
}

impl FromIterator<Province> for Provinces {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Province>>(provinces: I) -> Provinces {
        provinces.into_iter().fold(Provinces::EMPTY, |set, province| set | province)
    }
}

impl From<Province> for Provinces {
    #[inline]
    fn from(province: Province) -> Provinces {
        Provinces::only(province)
    }
}

impl<T: Into<Provinces>> BitOr<T> for Provinces {
    type Output = Provinces;

    #[inline]
    fn bitor(self, other: T) -> Provinces {
        self.union(other.into())
    }
}

impl<T: Into<Provinces>> BitOrAssign<T> for Provinces {
    #[inline]
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl BitAnd for Provinces {
    type Output = Provinces;

    #[inline]
    fn bitand(self, other: Provinces) -> Provinces {
        Provinces { low: self.low & other.low, high: self.high & other.high }
    }
}

impl<T: Into<Provinces>> Sub<T> for Provinces {
    type Output = Provinces;

    #[inline]
    fn sub(self, other: T) -> Provinces {
        let other = other.into();
        Provinces { low: self.low & !other.low, high: self.high & !other.high }
    }
}

impl fmt::Debug for Provinces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
