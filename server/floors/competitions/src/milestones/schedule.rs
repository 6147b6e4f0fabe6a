//! Keeping the queue supplied with the milestone matches that the entries still lack.

use std::collections::HashSet;

use sqlx::PgConnection;
use stallmanite_entries::bots::Entrant;
use stallmanite_ground::queue::{self, NewMatch};
use stallmanite_people::contests::{ContestRow, engine};
use stallmanite_types::{MatchKind, Result};

use super::MilestoneRow;
use super::results::entries;

/// One version at one milestone, on one kind of seed.
struct Attempt<'a> {
    milestone: &'a MilestoneRow,
    entry: &'a Entrant,
    secret: bool,
}

/// The caller holds the contest's ladder lock.
pub(crate) async fn feed(db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
    let milestones = MilestoneRow::all(db, contest).await?;
    if milestones.is_empty() || contest.archived_at.is_some() {
        return Ok(());
    }
    let (entries, mut due) = (entries(db, contest).await?, Vec::new());
    let kinds: &[bool] = if contest.marking_since.is_some() { &[true, false] } else { &[false] };
    for &secret in kinds {
        for entry in entries.iter().filter(|entry| !entry.disqualified) {
            let own = milestones.iter().filter(|milestone| milestone.is_for(entry, secret));
            due.extend(own.map(|milestone| Attempt { milestone, entry, secret }));
        }
    }
    drop_stale(db, contest, &due).await?;
    let query = sqlx::query_as(
        "SELECT milestone_id, secret, original_id
         FROM milestone_matches JOIN milestones m ON m.id = milestone_id
         WHERE contest_id = $1 AND ruleset_id = $2 AND original_id = ANY($3)
         GROUP BY 1, 2, 3, m.id HAVING count(*) = cardinality(m.secret_seeds)",
    );
    let originals: Vec<i64> = entries.iter().map(|entry| entry.original_id).collect();
    let whole =
        query.bind(contest.id).bind(contest.ruleset.id).bind(originals).fetch_all(&mut *db).await?;
    let whole: HashSet<(i64, bool, i64)> = whole.into_iter().collect();
    for attempt in due.iter().filter(|attempt| !whole.contains(&attempt.key())) {
        attempt.schedule(db, contest).await?;
    }
    Ok(())
}

impl Attempt<'_> {
    fn key(&self) -> (i64, bool, i64) {
        (self.milestone.shown.id, self.secret, self.entry.original_id)
    }

    async fn schedule(&self, db: &mut PgConnection, contest: &ContestRow) -> Result<()> {
        let (game, (milestone_id, secret, original_id)) = (contest.ruleset.game()?, self.key());
        let missing: Vec<i64> = sqlx::query_scalar(
            "SELECT seed # CASE WHEN $3 THEN seed_mask ELSE 0 END FROM versions, unnest($5::bigint[]) seed
             WHERE id = $4
             EXCEPT SELECT seed FROM milestone_matches
             WHERE (milestone_id, ruleset_id, secret, original_id) = ($1, $2, $3, $4)",
        )
        .bind(milestone_id)
        .bind(contest.ruleset.id)
        .bind(secret)
        .bind(original_id)
        .bind(self.milestone.seeds(secret))
        .fetch_all(&mut *db)
        .await?;
        let version_ids = [&[self.entry.version_id], &*self.milestone.opponent_ids].concat();
        let games = game.lineups(version_ids.len()).len();
        let new = |seed: i64| NewMatch {
            version_ids: version_ids.clone(),
            seed: seed.cast_unsigned(),
            games,
            leg: None,
        };
        let batch = match secret {
            true => contest.batch(MatchKind::Marking, contest.id)?,
            false => contest.batch(MatchKind::Practice, self.entry.entry_id)?,
        };
        let matches: Vec<_> = missing.into_iter().map(new).collect();
        let ids = queue::schedule(db, &batch, &matches).await?;
        let query = sqlx::query(
            "INSERT INTO milestone_matches SELECT $1, $2, $3, $4, seed, id FROM matches WHERE id = ANY($5)",
        );
        let query =
            query.bind(milestone_id).bind(contest.ruleset.id).bind(secret).bind(original_id);
        query.bind(ids).execute(db).await?;
        Ok(())
    }
}

/// Takes out of the queue the matches of old versions, settings or releases, those that are failed or
/// being played too.
async fn drop_stale(
    db: &mut PgConnection,
    contest: &ContestRow,
    due: &[Attempt<'_>],
) -> Result<()> {
    let (milestones, secrets, originals): (Vec<_>, Vec<_>, Vec<_>) =
        due.iter().map(Attempt::key).collect();
    sqlx::query(
        "WITH dropped AS (
             DELETE FROM queue q WHERE match_id = ANY(ARRAY(
                 SELECT q.match_id FROM queue q JOIN lanes l ON l.id = lane_id
                 JOIN milestone_matches p ON p.match_id = q.match_id
                 WHERE l.contest_id = $1 AND l.kind IN ('practice', 'marking')
                   AND (p.ruleset_id <> $2 OR l.engine <> $3
                        OR (p.milestone_id, p.secret, p.original_id) NOT IN (
                            SELECT * FROM unnest($4::bigint[], $5::boolean[], $6::bigint[])))
                 FOR UPDATE OF q SKIP LOCKED))
             RETURNING q.match_id),
         gone AS (DELETE FROM matches WHERE id = ANY(ARRAY(SELECT match_id FROM dropped)))
         DELETE FROM milestone_matches WHERE match_id = ANY(ARRAY(SELECT match_id FROM dropped))",
    )
    .bind(contest.id)
    .bind(contest.ruleset.id)
    .bind(engine(&contest.ruleset.game()?))
    .bind(milestones)
    .bind(secrets)
    .bind(originals)
    .execute(db)
    .await?;
    Ok(())
}
