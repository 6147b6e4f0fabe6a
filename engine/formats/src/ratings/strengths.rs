//! The most probable strengths, by Newton's method with conjugate gradients for each step.

use super::cholesky::dot;
use super::duels::Duels;
use super::{PRIOR_PRECISION, win_chance};

const MAX_STEPS: usize = 200;
/// In logits: about 2e-7 Elo.
const TOLERANCE: f64 = 1e-9;

pub(super) fn fit(duels: &Duels) -> Vec<f64> {
    let mut strengths = vec![0.0; duels.versions];
    let mut slope = gradient(duels, &strengths);
    for _ in 0..MAX_STEPS {
        let mut step = newton_step(duels, &strengths, &slope);
        let uphill = dot(&slope, &step);
        // The posterior is concave, so halving the step until it ends on no steep fall is enough.
        loop {
            if step.iter().all(|change| change.abs() < TOLERANCE) {
                return strengths;
            }
            let next: Vec<f64> = strengths.iter().zip(&step).map(|(now, by)| now + by).collect();
            let next_slope = gradient(duels, &next);
            if dot(&next_slope, &step) > -0.1 * uphill {
                (strengths, slope) = (next, next_slope);
                break;
            }
            step.iter_mut().for_each(|change| *change /= 2.0);
        }
    }
    strengths
}

/// Of the log posterior.
fn gradient(duels: &Duels, strengths: &[f64]) -> Vec<f64> {
    let mut gradient: Vec<f64> = strengths.iter().map(|at| -PRIOR_PRECISION * at).collect();
    for duel in &duels.all {
        let surprise = duel.wins - duel.games * win_chance(strengths[duel.a] - strengths[duel.b]);
        gradient[duel.a] += surprise;
        gradient[duel.b] -= surprise;
    }
    gradient
}

/// Solves `Hessian * step = slope`, scaled by the Hessian's diagonal, without forming the matrix.
fn newton_step(duels: &Duels, strengths: &[f64], slope: &[f64]) -> Vec<f64> {
    let weights: Vec<f64> = duels.all.iter().map(|duel| duel.information(strengths)).collect();
    let mut diagonal = vec![PRIOR_PRECISION; duels.versions];
    for (duel, weight) in duels.all.iter().zip(&weights) {
        diagonal[duel.a] += weight;
        diagonal[duel.b] += weight;
    }
    let scaled = |by: &[f64]| by.iter().zip(&diagonal).map(|(x, d)| x / d).collect::<Vec<f64>>();

    let mut step = vec![0.0; duels.versions];
    let mut residual = slope.to_vec();
    let mut direction = scaled(&residual);
    let mut error = dot(&residual, &direction);
    let good_enough = error * 1e-8;
    for _ in 0..2 * duels.versions + 10 {
        if error <= good_enough {
            break;
        }
        let mut image: Vec<f64> = direction.iter().map(|along| PRIOR_PRECISION * along).collect();
        for (duel, weight) in duels.all.iter().zip(&weights) {
            let pull = weight * (direction[duel.a] - direction[duel.b]);
            image[duel.a] += pull;
            image[duel.b] -= pull;
        }
        let length = error / dot(&direction, &image);
        for at in 0..duels.versions {
            step[at] += length * direction[at];
            residual[at] -= length * image[at];
        }
        let descent = scaled(&residual);
        let previous = std::mem::replace(&mut error, dot(&residual, &descent));
        for (along, down) in direction.iter_mut().zip(descent) {
            *along = down + error / previous * *along;
        }
    }
    step
}
