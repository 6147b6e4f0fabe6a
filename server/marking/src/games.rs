//! Marks by games against a milestone's opponents.

use stallmanite_types::{Milestone, MilestoneGame, MilestoneResult};

use crate::in_proportion;

/// How an entry did in one game.
pub struct Game {
    pub id: i64,
    pub rank: u32,
    /// The ranks of its opponents.
    pub others: Vec<u32>,
    pub score: f64,
    /// Whether it lost most of its turns.
    pub forfeited: bool,
}

/// `played` is the games of the `seeds` that have a result. A void match has none.
pub fn by_games(
    milestone: &Milestone,
    seeds: usize,
    played: impl IntoIterator<Item = Game>,
) -> MilestoneResult {
    // Counted in whole halves, so that an entry that is exactly level does not pass by rounding.
    let (mut halves, most) = (0, 2 * milestone.opponents.len());
    let mut games = Vec::new();
    for Game { id, rank, others, score, forfeited } in played {
        let won = others
            .iter()
            .map(|&other| usize::from(rank < other) + usize::from(rank <= other))
            .sum();
        let (won, score) = if forfeited { (0, score.min(0.0)) } else { (won, score) };
        halves += won;
        games.push(MilestoneGame { id, points: won as f64 / most as f64, score, forfeited });
    }
    // Where scores are negative, 0 would be a good one.
    let mostly_played = 2 * games.iter().filter(|game| game.forfeited).count() <= games.len();
    let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
    let points = mean(halves as f64, most * games.len());
    let mean_score = mean(games.iter().map(|game| game.score).sum(), games.len());
    let scaled = points.filter(|_| milestone.scale.is_some());
    let scaled = scaled.map(|points| in_proportion(milestone, points));
    let bar = milestone.pass.or(milestone.scale.as_ref().map(|scale| scale[0]));
    let passes = points.zip(bar).is_some_and(|(points, bar)| points > bar)
        || mostly_played
            && mean_score.zip(milestone.min_score).is_some_and(|(score, least)| score >= least);
    // With every match void, nothing says whether it passes.
    let passed = (seeds == milestone.seeds as usize && !games.is_empty()).then_some(passes);
    games.sort_by(|a, b| a.points.total_cmp(&b.points).then(a.score.total_cmp(&b.score)));
    MilestoneResult {
        milestone: milestone.name.clone(),
        passed,
        marks: passed.map(|passed| if passed { scaled.unwrap_or(milestone.marks) } else { 0.0 }),
        points,
        mean_score,
        seeds_played: seeds as u32,
        games,
        rank: None,
    }
}
