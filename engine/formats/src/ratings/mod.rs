//! One Bradley-Terry fit over every ranked game, with 95% intervals.
//!
//! The submodules work in logits, on versions numbered in the order of their ids. All that is
//! summed over games is summed in integers, so their order cannot change a digit.

mod cholesky;
mod covariance;
mod dispersion;
mod duels;
mod strengths;

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use crate::Tally;
use crate::tally::UNIT;
use covariance::Covariance;
use duels::{Duels, Legs};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
const MEAN_RATING: f64 = 1500.0;
const PRIOR_DEVIATION: f64 = 1000.0;
const PRIOR_PRECISION: f64 = (ELO_PER_LOGIT / PRIOR_DEVIATION) * (ELO_PER_LOGIT / PRIOR_DEVIATION);
/// The half-width of a 95% interval, in standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// Why a rating rests more on the prior than on games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "utoipa", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Provisional {
    /// It has outranked every opponent in every game, so nothing says how strong it is.
    Unbeaten,
    /// No chain of games links it to the main body of active bots.
    Unconnected,
}

impl Provisional {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unbeaten => "unbeaten",
            Self::Unconnected => "unconnected",
        }
    }
}

/// A version's strength on the Elo scale, to a thousandth of a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Rating<V> {
    pub version: V,
    /// From 1, shared by bots level in rating and mean score. 0 for a retired version.
    pub rank: u32,
    pub rating: f64,
    /// The ends of the 95% interval.
    pub low: f64,
    pub high: f64,
    pub games: u64,
    pub mean_score: f64,
    pub provisional: Option<Provisional>,
    /// Whether the games cannot yet tell it from the next on the board.
    pub close_to_next: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ratings<V> {
    /// The active versions, best first. Their mean is 1500.
    pub board: Vec<Rating<V>>,
    /// The other versions that have played, best first, on the same scale.
    pub retired: Vec<Rating<V>>,
    /// How many times more the results vary than if every pairwise outcome were independent.
    pub dispersion: f64,
}

/// Collects the ranked games of a contest, in any order. `V` identifies a version.
#[derive(Clone, Debug)]
pub struct RatingFit<V> {
    versions: BTreeMap<V, Career>,
    legs: Legs,
}

#[derive(Clone, Copy, Debug, Default)]
struct Career {
    /// Its number in `legs`.
    arrival: u32,
    games: u64,
    score: i128,
}

impl<V> Default for RatingFit<V> {
    fn default() -> Self {
        Self { versions: BTreeMap::new(), legs: Legs::default() }
    }
}

impl<V: Ord + Clone> RatingFit<V> {
    /// Adds the games of one table on one seed. A table of one bot is unranked and ignored.
    ///
    /// # Panics
    /// Unless `versions` has one for each bot of the tally.
    pub fn add(&mut self, versions: &[V], tally: &Tally) {
        assert_eq!(versions.len(), tally.scores().len(), "one version for each bot of the table");
        if versions.len() < 2 || tally.games() == 0 {
            return;
        }
        let table = versions.iter().zip(tally.scores()).map(|(version, &score)| {
            let blank = Career { arrival: self.versions.len() as u32, ..Career::default() };
            let career = self.versions.entry(version.clone()).or_insert(blank);
            career.games += u64::from(tally.games());
            career.score += i128::from(score);
            career.arrival
        });
        self.legs.push(table, tally);
    }

    /// Fits the ratings, centred on the `active` versions.
    pub fn rate(&self, active: &[V]) -> Ratings<V> {
        let active: BTreeSet<&V> = active.iter().collect();
        let is_active: Vec<bool> = self.versions.keys().map(|id| active.contains(id)).collect();
        let mut numbers = vec![0; self.versions.len()];
        for (number, career) in self.versions.values().enumerate() {
            numbers[career.arrival as usize] = number as u32;
        }
        let legs = self.legs.renumbered(&numbers);
        let duels = Duels::new(numbers.len(), &legs);
        let strengths = strengths::fit(&duels);
        // Versions with no games sit at the mean, and are kept from widening the others' intervals.
        let mut anchors: Vec<usize> = (0..numbers.len()).filter(|&at| is_active[at]).collect();
        if anchors.is_empty() {
            anchors.extend((0..numbers.len()).rev().take(covariance::CORE));
        }
        let covariance = Covariance::new(&duels, &strengths, &anchors, covariance::CORE);
        let dispersion = dispersion::pooled(&legs, &strengths, &covariance);
        let margin = |variance: f64| Z_95 * (dispersion * variance.max(0.0)).sqrt() * ELO_PER_LOGIT;
        let centre = anchors.iter().map(|&at| strengths[at]).sum::<f64>() / anchors.len() as f64;
        let provisional = duels.provisional(&is_active);

        let (mut board, mut retired) = (Vec::new(), Vec::new());
        for (at, (version, career)) in self.versions.iter().enumerate() {
            let elo = MEAN_RATING + (strengths[at] - centre) * ELO_PER_LOGIT;
            let margin = margin(covariance.around_centre(at));
            let rating = Rating::new(version, elo, margin, career, provisional[at]);
            if is_active[at] { board.push((Some(at), rating)) } else { retired.push(rating) }
        }
        for version in active.into_iter().filter(|&id| !self.versions.contains_key(id)) {
            let (margin, why) = (Z_95 * PRIOR_DEVIATION, Some(Provisional::Unconnected));
            board.push((None, Rating::new(version, MEAN_RATING, margin, &Career::default(), why)));
        }
        retired.sort_by(Rating::compare);
        board.sort_by(|a, b| a.1.compare(&b.1));
        for place in 0..board.len() {
            let level = place > 0 && board[place - 1].1.compare(&board[place].1).is_eq();
            board[place].1.rank = if level { board[place - 1].1.rank } else { place as u32 + 1 };
            board[place].1.close_to_next = match &board[place..] {
                [(Some(a), upper), (Some(b), lower), ..] => {
                    upper.rating - lower.rating <= margin(covariance.of_difference(*a, *b))
                }
                rest => rest.len() > 1,
            };
        }
        Ratings {
            board: board.into_iter().map(|(_, rating)| rating).collect(),
            retired,
            dispersion,
        }
    }
}

impl<V: Clone> Rating<V> {
    fn new(version: &V, elo: f64, margin: f64, career: &Career, why: Option<Provisional>) -> Self {
        // Rounding hides the arithmetic's noise, so that bots with equal results are level.
        let rounded = |elo: f64| (elo * 1000.0).round() / 1000.0;
        Self {
            version: version.clone(),
            rank: 0,
            rating: rounded(elo),
            low: rounded(elo - margin),
            high: rounded(elo + margin),
            games: career.games,
            mean_score: career.score as f64 / (career.games.max(1) as f64 * UNIT as f64),
            provisional: why,
            close_to_next: false,
        }
    }

    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        other.rating.total_cmp(&self.rating).then(other.mean_score.total_cmp(&self.mean_score))
    }
}

/// The chance that a bot so many logits stronger than another outranks it.
fn win_chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
