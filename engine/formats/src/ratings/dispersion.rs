//! How much more the results vary than independent pairwise outcomes would.
//!
//! The games of a leg share a seed, and a game's pairwise outcomes share its ranking. So each leg
//! gives one residual for each bot: its wins less those expected. The factor is the sum of their
//! squares over what the model expects of it, which is less by the part that the fit absorbs.

use super::covariance::Covariance;
use super::duels::Legs;
use super::win_chance;
use crate::tally::MAX_TABLE;

/// A sum in fixed point, which is the same in any order.
#[derive(Default)]
struct Sum(i128);

impl Sum {
    const ONE: f64 = (1u64 << 40) as f64;

    fn add(&mut self, term: f64) {
        self.0 += (term * Self::ONE) as i128;
    }

    fn total(&self) -> f64 {
        self.0 as f64 / Self::ONE
    }
}

pub(super) fn pooled(legs: &Legs, strengths: &[f64], covariance: &Covariance) -> f64 {
    let [mut observed, mut expected, mut at_worst, mut unfitted] = <[Sum; 4]>::default();
    let mut freedom = 0;
    let mut rows = Vec::with_capacity(MAX_TABLE);
    let (mut residuals, mut hessian) = (Vec::new(), Vec::new());
    for leg in legs.iter() {
        let bots = leg.versions.len();
        rows.clear();
        rows.extend(leg.versions.iter().filter_map(|&version| covariance.row(version as usize)));
        if rows.len() < bots {
            continue;
        }
        residuals.clear();
        residuals.resize(bots, 0.0);
        hessian.clear();
        hessian.resize(bots * bots, 0.0);
        let games = f64::from(leg.games);
        for (a, b, halves) in leg.duels() {
            let strength = |seat: usize| strengths[leg.versions[seat] as usize];
            let chance = win_chance(strength(a) - strength(b));
            let surprise = f64::from(halves) / 2.0 - games * chance;
            for (seat, other, surprise) in [(a, b, surprise), (b, a, -surprise)] {
                residuals[seat] += surprise;
                hessian[seat * bots + seat] += games * chance * (1.0 - chance);
                hessian[seat * bots + other] -= games * chance * (1.0 - chance);
            }
        }
        let (mut variance, mut leverage) = (0.0, 0.0);
        for (seat, line) in hessian.chunks(bots).enumerate() {
            variance += line[seat];
            for a in 0..bots {
                for b in 0..bots {
                    leverage += line[a] * covariance.at(rows[a], rows[b]) * line[b];
                }
            }
        }
        observed.add(residuals.iter().map(|residual| residual * residual).sum());
        expected.add(variance - leverage);
        unfitted.add(variance);
        // If all its games had one ranking, drawn at random.
        at_worst.add(variance * games * (bots + 1) as f64 / 3.0);
        freedom += bots - 1;
    }
    if unfitted.total() <= 0.0 {
        return 1.0;
    }
    // A few legs leave no residuals to speak of, so one imagined residual assumes the worst.
    let imagined = |sum: &Sum| sum.total() / freedom as f64;
    ((observed.total() + imagined(&at_worst)) / (expected.total() + imagined(&unfitted))).max(1.0)
}
