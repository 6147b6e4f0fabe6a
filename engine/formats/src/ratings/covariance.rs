//! The inverse Hessian of the fit.
//!
//! Inverting costs the cube of the size, so it is exact only for a core of versions. In a contest
//! with more, games between two versions outside the core are left out of the Hessian (never out of
//! the ratings). Those versions can then be eliminated one by one, and intervals can only widen.

use super::PRIOR_PRECISION;
use super::cholesky::{Triangle, invert};
use super::duels::Duels;

/// The size of the core, unless more versions than this are active.
pub(super) const CORE: usize = 2_000;

pub(super) struct Covariance {
    /// Each version's row in `core`, if it has one.
    rows: Vec<Option<usize>>,
    core: Triangle,
    /// By version, of its strength less the anchors' mean.
    around_centre: Vec<f64>,
}

impl Covariance {
    /// The core holds the `anchors`, filled up to `core_size` with the best-known other versions.
    pub fn new(duels: &Duels, strengths: &[f64], anchors: &[usize], core_size: usize) -> Self {
        let rows = choose_core(duels, strengths, anchors, core_size);
        let size = rows.iter().flatten().count();
        let mut hessian: Triangle = (0..size).map(|row| vec![0.0; row + 1]).collect();
        (0..size).for_each(|row| hessian[row][row] = PRIOR_PRECISION);
        // For each version outside the core, its opponents within.
        let mut links: Vec<Vec<(usize, f64)>> = vec![Vec::new(); duels.versions];
        for duel in &duels.all {
            let weight = duel.information(strengths);
            match (rows[duel.a], rows[duel.b]) {
                (Some(a), Some(b)) => {
                    hessian[a][a] += weight;
                    hessian[b][b] += weight;
                    hessian[a.max(b)][a.min(b)] -= weight;
                }
                (Some(row), None) => links[duel.b].push((row, weight)),
                (None, Some(row)) => links[duel.a].push((row, weight)),
                (None, None) => {}
            }
        }
        let precision = |links: &[(usize, f64)]| {
            PRIOR_PRECISION + links.iter().map(|&(_, weight)| weight).sum::<f64>()
        };
        for links in &links {
            let precision = precision(links);
            for (index, &(a, weight)) in links.iter().enumerate() {
                hessian[a][a] += weight;
                for &(b, other) in &links[..=index] {
                    hessian[a.max(b)][a.min(b)] -= weight * other / precision;
                }
            }
        }

        let mut this = Self { rows, core: invert(hessian), around_centre: Vec::new() };
        let anchors: Vec<usize> = anchors.iter().filter_map(|&anchor| this.row(anchor)).collect();
        let mean = |of: &dyn Fn(usize) -> f64| {
            anchors.iter().map(|&anchor| of(anchor)).sum::<f64>() / anchors.len() as f64
        };
        let with_centre: Vec<f64> =
            (0..size).map(|row| mean(&|other| this.at(row, other))).collect();
        let of_centre = mean(&|anchor| with_centre[anchor]);
        let around_centre = |(version, links): (usize, &Vec<(usize, f64)>)| {
            if let Some(row) = this.row(version) {
                return this.at(row, row) - 2.0 * with_centre[row] + of_centre;
            }
            // It is a weighted mean of its opponents, plus noise of its own.
            let precision = precision(links);
            let inherited = links.iter().map(|&(a, weight)| {
                let shared: f64 = links.iter().map(|&(b, other)| other * this.at(a, b)).sum();
                weight / precision * (shared / precision - 2.0 * with_centre[a])
            });
            1.0 / precision + inherited.sum::<f64>() + of_centre
        };
        this.around_centre = links.iter().enumerate().map(around_centre).collect();
        this
    }

    pub fn row(&self, version: usize) -> Option<usize> {
        self.rows[version]
    }

    /// The covariance of two rows of the core.
    pub fn at(&self, a: usize, b: usize) -> f64 {
        self.core[a.max(b)][a.min(b)]
    }

    /// The variance of a version's strength less the anchors' mean.
    pub fn around_centre(&self, version: usize) -> f64 {
        self.around_centre[version]
    }

    /// The variance of the difference between two versions; infinite outside the core.
    pub fn of_difference(&self, a: usize, b: usize) -> f64 {
        let (Some(a), Some(b)) = (self.row(a), self.row(b)) else { return f64::INFINITY };
        self.at(a, a) + self.at(b, b) - 2.0 * self.at(a, b)
    }
}

fn choose_core(
    duels: &Duels,
    strengths: &[f64],
    anchors: &[usize],
    size: usize,
) -> Vec<Option<usize>> {
    let mut known = vec![0.0; duels.versions];
    for duel in &duels.all {
        let weight = duel.information(strengths);
        known[duel.a] += weight;
        known[duel.b] += weight;
    }
    anchors.iter().for_each(|&anchor| known[anchor] = f64::INFINITY);
    let mut order: Vec<usize> = (0..duels.versions).collect();
    order.sort_by(|&a, &b| known[b].total_cmp(&known[a]));
    let mut rows = vec![None; duels.versions];
    for (row, version) in order.into_iter().take(size.max(anchors.len())).enumerate() {
        rows[version] = Some(row);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::super::duels::Duel;
    use super::*;
    use crate::tally::pairs;

    /// Twenty versions, the first six of them anchors, with a core of six and with one of all.
    fn small_and_whole(meet: impl Fn(usize, usize) -> bool) -> (Vec<f64>, Vec<f64>) {
        let duel = |(a, b)| Duel { a, b, games: (1 + (a * b) % 7) as f64, wins: 0.0 };
        let all = pairs(20).filter(|&(a, b)| meet(a, b)).map(duel).collect();
        let duels = Duels { versions: 20, all };
        let strengths: Vec<f64> = (0..20).map(|version| f64::from(version % 5) / 2.0).collect();
        let variances =
            |core| Covariance::new(&duels, &strengths, &[0, 1, 2, 3, 4, 5], core).around_centre;
        (variances(6), variances(20))
    }

    #[test]
    fn a_small_core_is_exact_when_the_others_never_met() {
        let (small, whole) = small_and_whole(|a, b| a < 6 && (a + b) % 3 != 0);
        assert!(small.iter().zip(&whole).all(|(small, whole)| (small - whole).abs() < 1e-9));
    }

    #[test]
    fn a_small_core_only_widens_intervals() {
        let (small, whole) = small_and_whole(|a, b| (a + b) % 3 != 0);
        assert!(small.iter().zip(&whole).all(|(small, whole)| small > whole));
    }
}
