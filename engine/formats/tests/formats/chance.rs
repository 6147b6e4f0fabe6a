//! Seeded chance for simulations.

use std::f64::consts::TAU;

pub struct Chance(fastrand::Rng);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.usize(..bound)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.0.shuffle(items);
    }

    pub fn exponential(&mut self) -> f64 {
        -(1.0 - self.0.f64()).ln()
    }

    pub fn normal(&mut self) -> f64 {
        (2.0 * self.exponential()).sqrt() * (TAU * self.0.f64()).cos()
    }

    /// Added to strengths in logits, it makes every two bots obey Bradley-Terry.
    pub fn gumbel(&mut self) -> f64 {
        -self.exponential().ln()
    }
}
