//! What the entries came to at each milestone.

use std::collections::HashMap;

use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_entries::bots::{BotRow, Entrant, Field};
use stallmanite_matches::games::MatchResult;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Milestone, MilestoneGame, MilestoneResult, Progress, Result};

use super::{MilestoneRow, ranks, scheme};
use crate::Competitions;
use crate::tournaments::final_ranks;

/// The versions that count, and late work. Staff's are among them, since they practise.
pub async fn entries(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<Entrant>> {
    let mut entries = Field::for_marks(db, contest).await?.all();
    entries.retain(|entry| entry.owner_id != HOUSE_ID);
    Ok(entries)
}

type Played = (Vec<i64>, MatchResult);

/// The finished matches of some entries, on one kind of seed.
pub struct Results {
    secret: bool,
    matches: HashMap<(i64, i64), Vec<Played>>,
    /// By milestone and entry, for the tournaments that are decided.
    ranks: HashMap<i64, HashMap<i64, MilestoneResult>>,
}

impl Results {
    /// On the secret seeds, and in the tournaments. One that is hidden is left undecided, unless the
    /// caller `sees_hidden` rounds.
    pub async fn marked(
        db: &mut PgConnection,
        contest: &ContestRow,
        milestones: &[MilestoneRow],
        entries: &[Entrant],
        sees_hidden: bool,
    ) -> Result<Self> {
        let mut results = Self::read(db, contest, entries, true).await?;
        for milestone in milestones.iter().map(|row| &row.shown) {
            if let Some(id) = milestone.tournament.filter(|_| contest.marking_since.is_some())
                && let Some(ranked) = final_ranks(db, id, sees_hidden).await?
            {
                results.ranks.insert(milestone.id, ranks::by_entry(milestone, &ranked));
            }
        }
        Ok(results)
    }

    /// The names of the milestones that wait for a tournament.
    pub fn undecided(&self, milestones: &[MilestoneRow]) -> Vec<String> {
        let waits = |it: &&Milestone| it.by_rank && !self.ranks.contains_key(&it.id);
        milestones.iter().map(|row| &row.shown).filter(waits).map(|it| it.name.clone()).collect()
    }

    async fn read(
        db: &mut PgConnection,
        contest: &ContestRow,
        entries: &[Entrant],
        secret: bool,
    ) -> Result<Self> {
        let rows: Vec<(i64, i64, Vec<i64>, Json<MatchResult>)> = sqlx::query_as(
            "SELECT milestone_id, original_id, game_ids, result FROM milestones s
             JOIN milestone_matches p ON milestone_id = s.id JOIN matches m ON m.id = match_id
             WHERE s.contest_id = $1 AND p.ruleset_id = $2 AND secret = $3 AND original_id = ANY($4)
               AND result IS NOT NULL ORDER BY p.seed",
        )
        .bind(contest.id)
        .bind(contest.ruleset.id)
        .bind(secret)
        .bind(entries.iter().map(|entry| entry.original_id).collect::<Vec<_>>())
        .fetch_all(db)
        .await?;
        let mut matches = HashMap::<_, Vec<_>>::new();
        for (milestone_id, original_id, game_ids, result) in rows {
            matches.entry((milestone_id, original_id)).or_default().push((game_ids, result.0));
        }
        Ok(Self { secret, matches, ranks: HashMap::new() })
    }

    /// `None` if the version does not play this milestone.
    pub fn at(&self, row: &MilestoneRow, entry: &Entrant) -> Option<MilestoneResult> {
        let mut result = if row.shown.by_rank && self.secret {
            self.by_rank(&row.shown, entry)
        } else {
            row.is_for(entry, self.secret).then_some(())?;
            let played = self.matches.get(&(row.shown.id, entry.original_id));
            judge(&row.shown, played.map_or(&[], Vec::as_slice))
        };
        if entry.disqualified {
            (result.passed, result.marks) = (Some(false), Some(0.0));
        }
        Some(result)
    }

    fn by_rank(&self, milestone: &Milestone, entry: &Entrant) -> MilestoneResult {
        let open = MilestoneResult { milestone: milestone.name.clone(), ..Default::default() };
        let Some(ranks) = self.ranks.get(&milestone.id) else { return open };
        let absent = MilestoneResult { passed: Some(false), marks: Some(0.0), ..open };
        ranks.get(&entry.entry_id).cloned().unwrap_or(absent)
    }

    fn of(&self, entry: &Entrant, milestones: &[MilestoneRow]) -> Vec<MilestoneResult> {
        milestones.iter().filter_map(|row| self.at(row, entry)).collect()
    }
}

fn judge(milestone: &Milestone, played: &[Played]) -> MilestoneResult {
    // Counted in whole halves, so that an entry that is exactly level does not pass by rounding.
    let (mut halves, most) = (0, 2 * milestone.opponents.len());
    let mut games = Vec::new();
    for (game_ids, MatchResult { bots, .. }) in played {
        for (at, &id) in game_ids.iter().enumerate() {
            let (own, forfeited) = (bots[0].ranks[at], bots[0].lost_most_of(at));
            let ranks = bots[1..].iter().map(|other| other.ranks[at]);
            let won = ranks.map(|rank| usize::from(own < rank) + usize::from(own <= rank)).sum();
            let score = bots[0].scores[at];
            let (won, score) = if forfeited { (0, score.min(0.0)) } else { (won, score) };
            halves += won;
            games.push(MilestoneGame { id, points: won as f64 / most as f64, score, forfeited });
        }
    }
    // Where scores are negative, 0 would be a good one.
    let mostly_played = 2 * games.iter().filter(|game| game.forfeited).count() <= games.len();
    let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
    let points = mean(halves as f64, most * games.len());
    let mean_score = mean(games.iter().map(|game| game.score).sum(), games.len());
    let scaled = points.filter(|_| milestone.scale.is_some());
    let scaled = scaled.map(|points| scheme::in_proportion(milestone, points));
    let bar = milestone.pass.or(milestone.scale.as_ref().map(|scale| scale[0]));
    let passes = points.zip(bar).is_some_and(|(points, bar)| points > bar)
        || mostly_played
            && mean_score.zip(milestone.min_score).is_some_and(|(score, least)| score >= least);
    // With every match void, nothing says whether it passes.
    let passed = (played.len() == milestone.seeds as usize && !games.is_empty()).then_some(passes);
    games.sort_by(|a, b| a.points.total_cmp(&b.points).then(a.score.total_cmp(&b.score)));
    MilestoneResult {
        milestone: milestone.name.clone(),
        passed,
        marks: passed.map(|passed| if passed { scaled.unwrap_or(milestone.marks) } else { 0.0 }),
        points,
        mean_score,
        seeds_played: played.len() as u32,
        games,
        rank: None,
    }
}

impl Competitions {
    /// How far a bot has come at each milestone: its version that counts, and then its late work.
    /// For its team and staff.
    pub async fn progress(&self, caller: &Caller, slug: &str, name: &str) -> Result<Vec<Progress>> {
        caller.require_signed_in()?;
        let mut db = self.db.snapshot().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        let mut own = entries(&mut db, &contest).await?;
        own.retain(|entry| entry.bot_id == bot.id);
        let milestones = MilestoneRow::all(&mut db, &contest).await?;
        let practice = Results::read(&mut db, &contest, &own, false).await?;
        let marked =
            Results::marked(&mut db, &contest, &milestones, &own, contest.is_staff()).await?;
        let sees_marks = contest.marking_since.is_some() && contest.sees_marking_of(bot.entry_id);
        let progress = |entry: &Entrant| Progress {
            bot: bot.name.clone(),
            version: entry.version,
            disqualified: bot.disqualified,
            practice: practice.of(entry, &milestones),
            marked: (sees_marks && entry.competes).then(|| marked.of(entry, &milestones)),
            late_penalty: (entry.days_late > 0).then(|| contest.penalty(entry.days_late)),
        };
        Ok(own.iter().map(progress).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn duel() -> Milestone {
        Milestone { opponents: vec![String::new()], seeds: 1, marks: 3.0, ..Milestone::default() }
    }

    #[test]
    fn an_entry_passes_above_the_points_or_at_the_score_and_only_once_all_is_played() {
        let record = |ranks: [u32; 2]| json!({"ranks": ranks, "scores": [10, 20], "turns": 0});
        let level = json!({"bots": [record([1, 2]), record([2, 1])]});
        let played = [(vec![7, 8], serde_json::from_value(level).unwrap())];
        let passed = |seeds, pass, min_score| {
            judge(&Milestone { seeds, pass, min_score, ..duel() }, &played)
        };
        assert_eq!(passed(1, Some(0.5), None).marks, Some(0.0));
        assert_eq!(passed(1, Some(0.49), None).marks, Some(3.0));
        assert_eq!(passed(1, None, Some(15.0)).passed, Some(true));
        assert_eq!(passed(1, None, Some(15.1)).passed, Some(false));
        let half_way = passed(2, Some(0.1), None);
        assert_eq!((half_way.passed, half_way.points, half_way.games[0].id), (None, Some(0.5), 8));
        let on =
            |scale: [f64; 2]| judge(&Milestone { scale: Some(scale.into()), ..duel() }, &played);
        let scales = [[0.0, 1.0], [0.2, 0.5], [0.5, 0.9], [0.6, 0.7], [0.1, 1.0]];
        assert_eq!(scales.map(|scale| on(scale).marks.unwrap()), [1.5, 3.0, 0.0, 0.0, 1.33]);
    }

    #[test]
    fn a_game_of_mostly_lost_turns_earns_neither_points_nor_score() {
        let judged = |own: serde_json::Value, min_score| {
            let mut winner = json!({"ranks": [1, 1], "scores": [8, 8], "turns": 10});
            winner.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
            let result =
                json!({"bots": [winner, {"ranks": [2, 2], "scores": [0, 0], "turns": 10}]});
            let milestone = Milestone { pass: Some(0.5), min_score, ..duel() };
            let result =
                judge(&milestone, &[(vec![7, 8], serde_json::from_value(result).unwrap())]);
            (result.points.unwrap(), result.mean_score.unwrap(), result.passed.unwrap())
        };
        assert_eq!(judged(json!({"mostly_lost": [false, false]}), None), (1.0, 8.0, true));
        assert_eq!(judged(json!({"mostly_lost": [true, false]}), None), (0.5, 4.0, false));
        assert_eq!(judged(json!({"mostly_lost": [true, true]}), Some(-5.0)), (0.0, 0.0, false));
        // As 0.2.0 stored it.
        assert_eq!(judged(json!({"lost": {"trap": 6}}), None), (0.0, 0.0, false));
        assert_eq!(judged(json!({"lost": {"trap": 5}}), None), (1.0, 8.0, true));
    }
}
