//! What the entries came to at each milestone.

use std::collections::HashMap;

use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_entries::bots::{BotRow, Entrant, Field};
use stallmanite_marking::{Game, Ranked, by_games, by_rank, late_penalty};
use stallmanite_matches::games::MatchResult;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Milestone, MilestoneResult, Progress, Result};

use super::MilestoneRow;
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
                && let Some(bots) = final_ranks(db, id, sees_hidden).await?
            {
                let bots = Vec::from_iter(bots.into_iter().map(ranked));
                results.ranks.insert(milestone.id, by_rank(milestone, &bots));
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
            let played = played.map_or(&[][..], Vec::as_slice);
            by_games(&row.shown, played.len(), played.iter().flat_map(games_of))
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

fn games_of((ids, MatchResult { bots }): &Played) -> impl Iterator<Item = Game> {
    ids.iter().enumerate().map(|(at, &id)| Game {
        id,
        rank: bots[0].ranks[at],
        others: bots[1..].iter().map(|other| other.ranks[at]).collect(),
        score: bots[0].scores[at],
        forfeited: bots[0].lost_most_of(at),
    })
}

fn ranked((rank, bot): (u32, Entrant)) -> Ranked {
    Ranked { rank, entry_id: bot.entry_id, competes: bot.competes, disqualified: bot.disqualified }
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
            late_penalty: (entry.days_late > 0)
                .then(|| late_penalty(contest.late_penalty, entry.days_late)),
        };
        Ok(own.iter().map(progress).collect())
    }
}
