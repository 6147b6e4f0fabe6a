//! From games to points.

use serde::{Deserialize, Serialize};

/// The most bots at a table.
pub(crate) const MAX_TABLE: usize = 16;

/// Points and scores are whole numbers of `1 / UNIT`, which every number up to [`MAX_TABLE`]
/// divides. Sums are then exact, so ties are real and the order of the games cannot matter.
pub(crate) const UNIT: i64 = 720_720;

/// How a bot did in one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// Lower is better; bots that tie have the same.
    pub rank: u32,
    pub score: f64,
}

/// The games of one table on one seed, summed: all that standings and ratings need of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    games: u32,
    /// For each two bots, in the order of [`pairs`]: 2 for each win of the first, 1 for each tie.
    halves: Vec<u32>,
    /// Each bot's total, in `1 / UNIT`.
    scores: Vec<i64>,
}

impl Tally {
    /// No games yet, at a table of so many bots.
    pub fn new(bots: usize) -> Self {
        Self { games: 0, halves: vec![0; pairs(bots).count()], scores: vec![0; bots] }
    }

    /// Adds a game, with the bots in the table's order.
    ///
    /// # Panics
    /// Unless there is one placing for each bot.
    pub fn add_game(&mut self, placings: &[Placing]) {
        assert_eq!(placings.len(), self.scores.len(), "one placing for each bot of the table");
        self.games += 1;
        for (halves, (a, b)) in self.halves.iter_mut().zip(pairs(placings.len())) {
            let (a, b) = (placings[a].rank, placings[b].rank);
            *halves += u32::from(a < b) + u32::from(a <= b);
        }
        for (total, placing) in self.scores.iter_mut().zip(placings) {
            *total += (placing.score * UNIT as f64).round() as i64;
        }
    }

    pub fn games(&self) -> u32 {
        self.games
    }

    /// Each bot's mean share of the opponents that it outranked, a tie counting half.
    pub fn points(&self) -> Vec<f64> {
        let mut taken = vec![0; self.scores.len()];
        for (a, b, halves) in self.duels() {
            taken[a] += halves;
            taken[b] += 2 * self.games - halves;
        }
        let most = 2 * self.games * (taken.len() as u32).saturating_sub(1);
        taken.into_iter().map(|halves| f64::from(halves) / f64::from(most.max(1))).collect()
    }

    /// The same games, with the bot at each index `i` moved to `places[i]`.
    pub(crate) fn rearranged(&self, places: &[usize]) -> Self {
        let bots = self.scores.len();
        assert_eq!(places.len(), bots, "a tally of another table");
        let mut taken = vec![0; bots * bots];
        for (a, b, halves) in self.duels() {
            taken[places[a] * bots + places[b]] = halves;
            taken[places[b] * bots + places[a]] = 2 * self.games - halves;
        }
        let mut scores = vec![0; bots];
        places.iter().zip(&self.scores).for_each(|(&place, &score)| scores[place] = score);
        let halves = pairs(bots).map(|(a, b)| taken[a * bots + b]).collect();
        Self { games: self.games, halves, scores }
    }

    /// Each two bots, and the half points that the first took from the second.
    pub(crate) fn duels(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        pairs(self.scores.len()).zip(&self.halves).map(|((a, b), &halves)| (a, b, halves))
    }

    /// Each bot's total score, in `1 / UNIT`.
    pub(crate) fn scores(&self) -> &[i64] {
        &self.scores
    }
}

/// Every two of `0..count`, the lower first.
pub(crate) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}
