//! Which of two bots is stronger, from the difference between them on each of many seeds.

use std::f64::consts::PI;

const FALSE_CALLS: f64 = 0.05;

/// The sequential test waits for this many seeds: a handful can all agree by luck.
const FEWEST_SEEDS: u64 = 10;

/// Identical differences give no interval on fewer seeds than this, where a fair coin would land
/// the same way each time in more than 5% of runs.
const FEWEST_IDENTICAL: u64 = 6;

/// The prior's weight, in seeds. It makes the sequential test keenest after some tens of seeds.
const PRIOR_SEEDS: f64 = 4.0;

/// A 95% interval for the mean difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Whether the difference is shown not to be zero.
    pub fn is_decisive(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// Paired differences, one for each seed.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    seeds: u64,
    mean: f64,
    /// Of the distances from the mean.
    squares: f64,
}

impl Comparison {
    pub fn add(&mut self, difference: f64) {
        self.seeds += 1;
        let surprise = difference - self.mean;
        self.mean += surprise / self.seeds as f64;
        self.squares += surprise * (difference - self.mean);
    }

    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// An interval that holds however often it is looked at, so one may stop as soon as it is
    /// decisive: the confidence sequence of a t-test, with a normal mixture over the effect size.
    pub fn sequential_interval(&self) -> Option<Interval> {
        if self.seeds < FEWEST_SEEDS {
            return None;
        }
        let seeds = self.seeds as f64;
        let total = seeds + PRIOR_SEEDS;
        let root = (FALSE_CALLS * FALSE_CALLS * PRIOR_SEEDS / total).powf(1.0 / seeds);
        let stretch = (1.0 - root) * total / (root * total - PRIOR_SEEDS);
        Some(self.within((self.squares / seeds * stretch).sqrt()))
    }

    /// Student's interval: narrower, but only for a number of seeds chosen beforehand.
    pub fn fixed_interval(&self) -> Option<Interval> {
        if self.seeds < 2 || (self.squares == 0.0 && self.seeds < FEWEST_IDENTICAL) {
            return None;
        }
        let variance = self.squares / (self.seeds - 1) as f64;
        Some(self.within(student_quantile(self.seeds - 1) * (variance / self.seeds as f64).sqrt()))
    }

    fn within(&self, margin: f64) -> Interval {
        Interval { low: self.mean - margin, high: self.mean + margin }
    }
}

/// The `t` beyond which, on either side, Student's distribution leaves 5%. Found by halving.
fn student_quantile(freedom: u64) -> f64 {
    let (mut low, mut high) = (0.0, PI / 2.0);
    for _ in 0..50 {
        let angle = (low + high) / 2.0;
        if student_within(angle, freedom) < 1.0 - FALSE_CALLS { low = angle } else { high = angle }
    }
    low.tan() * (freedom as f64).sqrt()
}

/// The chance that `|t| < tan(angle) * sqrt(freedom)`, which is a finite series in the cosine.
fn student_within(angle: f64, freedom: u64) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { 2.0 / PI * (angle + sin * sum) } else { sin * sum }
}

#[cfg(test)]
mod tests {
    use super::student_quantile;

    #[test]
    fn quantiles_are_those_of_the_tables() {
        for (freedom, t) in [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (10_000, 1.960)] {
            assert!((student_quantile(freedom) - t).abs() < 0.001, "{freedom}");
        }
    }
}
