use std::fmt;
use std::ops::{Index, IndexMut};

use super::Province::*;
use super::Provinces;

/// One of the seven players. Each is a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Power {
    /// Budapest, Trieste and Vienna.
    Austria,
    /// Edinburgh, Liverpool and London.
    England,
    /// Brest, Marseilles and Paris.
    France,
    /// Berlin, Kiel and Munich.
    Germany,
    /// Naples, Rome and Venice.
    Italy,
    /// Moscow, Sevastopol, St Petersburg and Warsaw.
    Russia,
    /// Ankara, Constantinople and Smyrna.
    Turkey,
}

pub(super) const HOMES: [Provinces; 7] = [
    Provinces::of(&[Bud, Tri, Vie]),
    Provinces::of(&[Edi, Lon, Lvp]),
    Provinces::of(&[Bre, Mar, Par]),
    Provinces::of(&[Ber, Kie, Mun]),
    Provinces::of(&[Nap, Rom, Ven]),
    Provinces::of(&[Mos, Sev, Stp, War]),
    Provinces::of(&[Ank, Con, Smy]),
];

impl Power {
    /// The powers, in the order bots take them.
    pub const ALL: [Power; 7] = [
        Power::Austria,
        Power::England,
        Power::France,
        Power::Germany,
        Power::Italy,
        Power::Russia,
        Power::Turkey,
    ];
    /// Their names as seats, in the same order.
    pub const NAMES: [&str; 7] =
        ["austria", "england", "france", "germany", "italy", "russia", "turkey"];

    /// The power in this seat, from 0.
    #[inline]
    pub fn from_index(index: usize) -> Option<Power> {
        Power::ALL.get(index).copied()
    }

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        Power::NAMES[self as usize]
    }

    /// The centres it starts with, and the only ones it may build in.
    #[inline]
    pub const fn homes(self) -> Provinces {
        HOMES[self as usize]
    }
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One value for each power.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByPower<T>(pub [T; 7]);

impl<T> ByPower<T> {
    /// Asks for each power's value, in seat order.
    #[inline]
    pub fn from_fn(value: impl FnMut(Power) -> T) -> Self {
        ByPower(Power::ALL.map(value))
    }

    /// Each power with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Power, &T)> {
        Power::ALL.into_iter().zip(&self.0)
    }
}

impl<T> Index<Power> for ByPower<T> {
    type Output = T;

    #[inline]
    fn index(&self, power: Power) -> &T {
        &self.0[power as usize]
    }
}

impl<T> IndexMut<Power> for ByPower<T> {
    #[inline]
    fn index_mut(&mut self, power: Power) -> &mut T {
        &mut self.0[power as usize]
    }
}
