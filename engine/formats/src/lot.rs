//! All of a tournament's chance, drawn from its seed.

use std::fmt::Display;

use sha2::{Digest, Sha256};

/// The largest seed: every seed survives a trip through a JSON reader that has only doubles.
pub const MAX_SEED: u64 = (1 << 53) - 1;

/// The seed named `name` under `seed`. It is a hash, so a game's published seed gives away neither
/// the tournament's nor any other game's.
pub(crate) fn draw(seed: u64, name: impl Display) -> u64 {
    let digest = Sha256::digest(format!("{seed}/{name}"));
    u64::from_le_bytes(std::array::from_fn(|byte| digest[byte])) & MAX_SEED
}

/// A SplitMix64 stream, for when many draws are needed.
pub(crate) struct Lot(u64);

impl Lot {
    pub fn new(seed: u64, name: impl Display) -> Self {
        Self(draw(seed, name))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
