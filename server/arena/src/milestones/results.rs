//! What the entries came to at each milestone.

use std::collections::HashMap;

use chrono::Utc;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::MilestoneRow;
use crate::access::Access;
use crate::bots::{BotRow, Entrant, Field};
use crate::caller::HOUSE_ID;
use crate::contests::ContestRow;
use crate::games::MatchResult;
use crate::{Arena, Caller, Error, Milestone, MilestoneGame, MilestoneResult, Progress, Result};

/// The accounts of a contest's staff, and of admins.
pub(super) async fn staff(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM users WHERE admin
         UNION SELECT user_id FROM members WHERE contest_id = $1 AND staff",
    );
    Ok(query.bind(contest.id).fetch_all(db).await?)
}

/// The versions that count. Staff's are among them, so that staff can try a milestone out.
pub(super) async fn entries(db: &mut PgConnection, contest: &ContestRow) -> Result<Vec<Entrant>> {
    let mut entries = Field::handed_in(db, contest, Utc::now()).await?.all();
    entries.retain(|entry| entry.owner_id != HOUSE_ID);
    Ok(entries)
}

/// `milestone_matches.player`.
pub(super) fn player(entry: &Entrant, secret: bool) -> String {
    if secret { hex::encode(entry.sha256) } else { entry.original_id.to_string() }
}

type Played = (Vec<i64>, MatchResult);

/// The finished matches of some entries, on one kind of seed.
pub(super) struct Results {
    secret: bool,
    matches: HashMap<(i64, String), Vec<Played>>,
}

impl Results {
    pub async fn read(
        db: &mut PgConnection,
        contest: &ContestRow,
        entries: &[Entrant],
        secret: bool,
    ) -> Result<Self> {
        let rows: Vec<(i64, String, Vec<i64>, Json<MatchResult>)> = sqlx::query_as(
            "SELECT milestone_id, player, game_ids, result FROM milestones s
             JOIN milestone_matches p ON milestone_id = s.id JOIN matches m ON m.id = match_id
             WHERE s.contest_id = $1 AND p.ruleset_id = $2 AND secret = $3 AND player = ANY($4)
               AND result IS NOT NULL ORDER BY p.seed",
        )
        .bind(contest.id)
        .bind(contest.ruleset.id)
        .bind(secret)
        .bind(entries.iter().map(|entry| player(entry, secret)).collect::<Vec<_>>())
        .fetch_all(db)
        .await?;
        let mut matches = HashMap::<_, Vec<_>>::new();
        for (milestone_id, player, game_ids, result) in rows {
            matches.entry((milestone_id, player)).or_default().push((game_ids, result.0));
        }
        Ok(Self { secret, matches })
    }

    /// One for each milestone.
    pub fn of(&self, entry: &Entrant, milestones: &[MilestoneRow]) -> Vec<MilestoneResult> {
        let result = |row: &MilestoneRow| {
            let played = self.matches.get(&(row.shown.id, player(entry, self.secret)));
            judge(&row.shown, played.map_or(&[], Vec::as_slice))
        };
        milestones.iter().map(result).collect()
    }
}

fn judge(milestone: &Milestone, played: &[Played]) -> MilestoneResult {
    // Counted in whole halves, so that an entry that is exactly level does not pass by rounding.
    let (mut halves, most) = (0, 2 * milestone.opponents.len());
    let mut games = Vec::new();
    for (game_ids, MatchResult { bots }) in played {
        for (at, &id) in game_ids.iter().enumerate() {
            let own = bots[0].ranks[at];
            let ranks = bots[1..].iter().map(|other| other.ranks[at]);
            let won: usize =
                ranks.map(|rank| usize::from(own < rank) + usize::from(own <= rank)).sum();
            halves += won;
            games.push(MilestoneGame {
                id,
                points: won as f64 / most as f64,
                score: bots[0].scores[at],
            });
        }
    }
    let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
    let points = mean(halves as f64, most * games.len());
    let mean_score = mean(games.iter().map(|game| game.score).sum(), games.len());
    let passes = points.zip(milestone.pass).is_some_and(|(points, pass)| points > pass)
        || mean_score.zip(milestone.min_score).is_some_and(|(score, least)| score >= least);
    let passed = (played.len() == milestone.seeds as usize).then_some(passes);
    games.sort_by(|a, b| a.points.total_cmp(&b.points).then(a.score.total_cmp(&b.score)));
    MilestoneResult {
        milestone: milestone.name.clone(),
        passed,
        marks: passed.map(|passed| if passed { milestone.marks } else { 0.0 }),
        points,
        mean_score,
        seeds_played: played.len() as u32,
        games,
    }
}

impl Arena {
    /// How far a bot has come at each milestone. For its team and staff.
    pub async fn progress(&self, caller: &Caller, slug: &str, name: &str) -> Result<Progress> {
        caller.require_signed_in()?;
        let mut db = self.snapshot().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let bot = BotRow::find(&mut db, &contest, name).await?;
        contest.require_owner(bot.owner_id)?;
        let mut own = entries(&mut db, &contest).await?;
        own.retain(|entry| entry.bot_id == bot.id);
        let entry = own.first().ok_or(Error::NotFound("entry"))?;
        let milestones = MilestoneRow::all(&mut db, &contest).await?;
        let practice = Results::read(&mut db, &contest, &own, false).await?.of(entry, &milestones);
        let mut marked = None;
        if contest.marking_since.is_some()
            && !bot.disqualified
            && contest.sees_secret_seeds(&mut db).await?
        {
            marked =
                Some(Results::read(&mut db, &contest, &own, true).await?.of(entry, &milestones));
        }
        Ok(Progress { bot: bot.name, version: entry.version, practice, marked })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_entry_passes_above_the_points_or_at_the_score_and_only_once_all_is_played() {
        let record = |ranks: [u32; 2]| json!({"ranks": ranks, "scores": [10, 20], "turns": 0});
        let level = json!({"bots": [record([1, 2]), record([2, 1])]});
        let played = [(vec![7, 8], serde_json::from_value(level).unwrap())];
        let passed = |seeds, pass, min_score| {
            let (name, opponents) = (String::new(), vec![String::new()]);
            judge(
                &Milestone { id: 1, name, opponents, seeds, marks: 3.0, pass, min_score },
                &played,
            )
        };
        assert_eq!(passed(1, Some(0.5), None).marks, Some(0.0));
        assert_eq!(passed(1, Some(0.49), None).marks, Some(3.0));
        assert_eq!(passed(1, None, Some(15.0)).passed, Some(true));
        assert_eq!(passed(1, None, Some(15.1)).passed, Some(false));
        let half_way = passed(2, Some(0.1), None);
        assert_eq!((half_way.passed, half_way.points, half_way.games[0].id), (None, Some(0.5), 8));
    }
}
