//! Keeping the queue supplied with the milestone matches that the entries still lack.

use std::collections::HashSet;

use sqlx::PgConnection;

use super::MilestoneRow;
use super::results::{entries, player};
use crate::Result;
use crate::bots::Entrant;
use crate::contests::{ContestRow, engine};
use crate::queue::{self, Batch, Lane, NewMatch};

pub(super) fn marking_lane(contest: &ContestRow) -> Result<Lane> {
    Ok(Lane::milestones("marking", contest.id, &engine(&contest.ruleset.game()?)))
}

/// The caller holds the contest's ladder lock.
pub(crate) async fn feed(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    let milestones = MilestoneRow::all(db, contest).await?;
    if milestones.is_empty() || contest.archived_at.is_some() {
        return Ok(());
    }
    let mut entries = entries(db, contest).await?;
    entries.retain(|entry| !entry.disqualified);
    let players =
        entries.iter().flat_map(|entry| [true, false].map(|secret| player(entry, secret)));
    let players: Vec<String> = players.collect();
    drop_stale(db, contest, &players).await?;
    let query = sqlx::query_as(
        "SELECT milestone_id, secret, player FROM milestone_matches JOIN milestones m ON m.id = milestone_id
         WHERE contest_id = $1 AND ruleset_id = $2 AND player = ANY($3)
         GROUP BY 1, 2, 3, m.id HAVING count(*) = cardinality(m.secret_seeds)",
    );
    let whole =
        query.bind(contest.id).bind(contest.ruleset.id).bind(&players).fetch_all(&mut *db).await?;
    let mut whole: HashSet<(i64, bool, String)> = whole.into_iter().collect();
    let kinds: &[bool] = if contest.marking_since.is_some() { &[true, false] } else { &[false] };
    for &secret in kinds {
        for entry in &entries {
            for milestone in &milestones {
                if whole.insert((milestone.shown.id, secret, player(entry, secret))) {
                    schedule(db, contest, milestone, entry, secret).await?;
                }
            }
        }
    }
    Ok(())
}

async fn schedule(
    db: &mut PgConnection,
    contest: &ContestRow,
    milestone: &MilestoneRow,
    entry: &Entrant,
    secret: bool,
) -> Result<()> {
    let (game, player) = (contest.ruleset.game()?, player(entry, secret));
    let known = sqlx::query_scalar(
        "SELECT seed FROM milestone_matches
         WHERE (milestone_id, ruleset_id, secret, player) = ($1, $2, $3, $4)",
    );
    let known = known.bind(milestone.shown.id).bind(contest.ruleset.id).bind(secret).bind(&player);
    let known: Vec<i64> = known.fetch_all(&mut *db).await?;
    let version_ids = [&[entry.version_id], &*milestone.opponent_ids].concat();
    let games = game.lineups(version_ids.len()).len();
    let new = |seed: &i64| NewMatch {
        version_ids: version_ids.clone(),
        seed: seed.cast_unsigned(),
        games,
        leg: None,
    };
    let missing = milestone.seeds(secret).iter().filter(|seed| !known.contains(seed));
    let lane = match secret {
        true => marking_lane(contest)?,
        false => Lane::milestones("practice", entry.bot_id, &engine(&game)),
    };
    let matches: Vec<_> = missing.map(new).collect();
    let ids = queue::schedule(db, &Batch::of(contest, lane), &matches).await?;
    sqlx::query(
        "WITH new AS (UPDATE matches SET hidden = true WHERE id = ANY($5) RETURNING seed, id)
         INSERT INTO milestone_matches SELECT $1, $2, $3, $4, seed, id FROM new",
    )
    .bind(milestone.shown.id)
    .bind(contest.ruleset.id)
    .bind(secret)
    .bind(player)
    .bind(ids)
    .execute(db)
    .await?;
    Ok(())
}

/// Takes out of the queue the matches of old versions, settings or releases that no one is playing.
async fn drop_stale(db: &mut PgConnection, contest: &ContestRow, players: &[String]) -> Result<()> {
    sqlx::query(
        "WITH dropped AS (
             DELETE FROM queue q USING milestone_matches p, milestones m
             WHERE p.match_id = q.match_id AND m.id = p.milestone_id AND m.contest_id = $1
               AND q.held_until < now()
               AND (p.ruleset_id <> $2 OR p.player <> ALL($3) OR split_part(q.lane, '@', 2) <> $4)
             RETURNING q.match_id),
         gone AS (DELETE FROM matches WHERE id = ANY(ARRAY(SELECT match_id FROM dropped)))
         DELETE FROM milestone_matches WHERE match_id = ANY(ARRAY(SELECT match_id FROM dropped))",
    )
    .bind(contest.id)
    .bind(contest.ruleset.id)
    .bind(players)
    .bind(engine(&contest.ruleset.game()?))
    .execute(db)
    .await?;
    Ok(())
}
