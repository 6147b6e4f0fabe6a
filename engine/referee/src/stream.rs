use crate::{Digest, HostFault};

/// The largest seed: JSON numbers are exact up to here in every language.
pub const MAX_SEED: u64 = (1 << 53) - 1;

/// A seed that no one can predict.
pub fn random_seed() -> Result<u64, HostFault> {
    let bits = getrandom::u64().map_err(|error| HostFault::during("drawing a seed", error))?;
    Ok(bits & MAX_SEED)
}

/// A named sequence of draws: SplitMix64, started from the SHA-256 of `SEED/NAME`.
///
/// The hash keeps a bot from working out one stream from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    /// The stream `name` of a game's seed.
    pub fn new(seed: u64, name: impl std::fmt::Display) -> Stream {
        let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of(format!("{seed}/{name}").as_bytes());
        Stream(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
    }

    /// The next 64 bits.
    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// The next draw, modulo `bound`, which must not be 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        (self.draw() % u64::from(bound)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_stream_of_seed_1_gives_the_published_draws() {
        let mut stream = Stream::new(1, "board");
        assert_eq!(stream.0, 8931134212270785132);
        assert_eq!([(); 3].map(|()| stream.below(1000)), [9, 413, 682]);
    }
}
