//! A linear congruential generator: the search draws too often to ask the host each time.

pub struct Dice(u32);

impl Dice {
    pub fn new(seed: u32) -> Dice {
        Dice(seed.wrapping_mul(0x9E37_79B9))
    }

    pub fn below(&mut self, bound: i32) -> i32 {
        ((i64::from(self.roll()) * i64::from(bound)) >> 32) as i32
    }

    /// True `chance` times in 100.
    pub fn percent(&mut self, chance: i32) -> bool {
        self.roll() < chance as u32 * (u32::MAX / 100)
    }

    fn roll(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        self.0
    }
}
