//! Keeping the games, ratings and marks that a new version of a package plays back unchanged.
//!
//! The ladder, the milestones and the ratings wait until every match has been played back. They then
//! play only what is missing.

use std::collections::BTreeSet;

use sqlx::PgConnection;
use stallmanite_entries::bots::entrants_changed;
use stallmanite_entries::store;
use stallmanite_ground::connections::keeping_alive;
use stallmanite_ground::jobs::each;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::threads::blocking;
use stallmanite_people::contests::{ContestRow, Ruleset};
use stallmanite_referee::{Description, Digest, Package, Settings};
use stallmanite_types::{Error, Result};

use super::readers::{Library, meets_a_change};
use crate::Competitions;

/// The matches that are played back in one transaction.
const BATCH: i64 = 50;

/// Whether two rulesets differ only in their package, so that a game of one may hold under the other.
pub(crate) fn may_carry(old: &Ruleset, new: &Ruleset) -> Result<bool> {
    let (before, defaults) =
        (old.settings()?.to_json(), Settings::defaults(&new.game()?).to_json());
    let is_same = |(key, value)| before.get(key).or(defaults.get(key)) == Some(value);
    Ok(old.package != new.package && new.settings()?.to_json().iter().all(is_same))
}

/// To call when a contest has left the ruleset `old`, under its ladder lock.
pub(crate) async fn ruleset_changed(
    db: &mut PgConnection,
    contest: &ContestRow,
    old: &Ruleset,
) -> Result<()> {
    // The ladder and the milestones drop their own, and a tournament keeps its version.
    let failures = sqlx::query(
        "DELETE FROM queue USING matches m
         WHERE m.id = match_id AND failed AND contest_id = $1 AND kind IN ('trial', 'challenge')",
    );
    failures.bind(contest.id).execute(&mut *db).await?;
    let query = sqlx::query(
        "WITH stale AS (DELETE FROM ratings WHERE contest_id = $1 AND $2 IS NULL)
         UPDATE contest_counters SET carried_through = 0,
             carry_from = CASE WHEN $2 IS NOT NULL THEN coalesce(carry_from, $2) END
         WHERE contest_id = $1",
    );
    let from = may_carry(old, &contest.ruleset)?.then_some(old.id);
    query.bind(contest.id).bind(from).execute(db).await?;
    Ok(())
}

impl Competitions {
    pub async fn carry_due(&self) -> Result<()> {
        let due = sqlx::query_as(
            "SELECT id, slug FROM contests JOIN contest_counters ON contest_id = id WHERE carry_from IS NOT NULL",
        );
        let due = due.fetch_all(&mut *self.db.connection().await?).await?;
        let carry = |(id, slug): (i64, String)| async move {
            while self.carry_some(id, &slug).await? {}
            Ok(())
        };
        each(due, carry).await
    }

    /// False once there is no more for this process to do.
    async fn carry_some(&self, contest_id: i64, slug: &str) -> Result<bool> {
        let mut tx = self.db.begin().await?;
        if !Lock::Ladder.try_take(&mut tx, contest_id).await? {
            return Ok(false);
        }
        let place = sqlx::query_as(
            "SELECT carry_from, carried_through FROM contest_counters
             WHERE contest_id = $1 AND carry_from IS NOT NULL",
        );
        let place: Option<(i64, i64)> = place.bind(contest_id).fetch_optional(&mut *tx).await?;
        let Some((from, through)) = place else { return Ok(false) };
        let contest = ContestRow::unguarded(&mut tx, slug).await?;
        let ids: Vec<i64> = sqlx::query_scalar(
            "SELECT id FROM matches m
             WHERE contest_id = $1 AND id > $3 AND result IS NOT NULL AND kind NOT IN ('trial', 'challenge')
               AND (ruleset_id = $2 OR EXISTS (SELECT FROM carried_matches
                                               WHERE (contest_id, ruleset_id, match_id) = ($1, $2, m.id)))
             ORDER BY id LIMIT $4",
        )
        .bind(contest_id)
        .bind(from)
        .bind(through)
        .bind(BATCH)
        .fetch_all(&mut *tx)
        .await?;
        let unchanged = keeping_alive(&mut tx, self.unchanged(&contest, &ids)).await?;
        keep(&mut tx, &contest, from, unchanged).await?;
        let query = sqlx::query(
            "UPDATE contest_counters SET carried_through = coalesce($2, 0),
                 carry_from = CASE WHEN $2 IS NOT NULL THEN carry_from END
             WHERE contest_id = $1",
        );
        query.bind(contest_id).bind(ids.last()).execute(&mut *tx).await?;
        if ids.is_empty() {
            entrants_changed(&mut tx, contest_id, slug).await?;
        }
        tx.commit().await?;
        Ok(!ids.is_empty())
    }

    /// Those of these matches whose every game is the same under the contest's present version. A
    /// void one has no game, and is played again.
    async fn unchanged(&self, contest: &ContestRow, ids: &[i64]) -> Result<Vec<i64>> {
        let mended = self.people.with_files(contest.ruleset.game()?).await?;
        let query = sqlx::query_as(
            "SELECT m.id, replay FROM matches m JOIN games g ON g.id = ANY(game_ids) WHERE m.id = ANY($1)",
        );
        let games: Vec<(i64, Vec<u8>)> =
            query.bind(ids).fetch_all(&mut *self.db.connection().await?).await?;
        let mut same: BTreeSet<i64> = games.iter().map(|&(id, _)| id).collect();
        for id in self.with_changed_library(&mended, ids).await? {
            same.remove(&id);
        }
        for (id, replay) in games {
            if same.contains(&id) && !self.holds_under(&replay, mended.clone()).await? {
                same.remove(&id);
            }
        }
        Ok(same.into_iter().collect())
    }

    /// Those of these matches in which a bot may have used what has since changed in the library.
    async fn with_changed_library(&self, mended: &Description, ids: &[i64]) -> Result<Vec<i64>> {
        let query = sqlx::query_as(
            "SELECT v.sha256, package, array_agg(m.id) FROM matches m JOIN rulesets r ON r.id = ruleset_id
             JOIN versions v ON v.id = ANY(version_ids)
             WHERE m.id = ANY($1) AND package IS NOT NULL GROUP BY 1, 2",
        );
        let bots: Vec<([u8; 32], [u8; 32], Vec<i64>)> =
            query.bind(ids).fetch_all(&mut *self.db.connection().await?).await?;
        let mut changed = Vec::new();
        for (sha256, package, matches) in bots {
            let module = store::read(&mut *self.db.connection().await?, sha256).await?;
            let games = [self.people.load_package(Digest(package)).await?, mended.clone()];
            let is_reached = move || {
                let [old, new] = games.each_ref().map(|game| {
                    Library::from_iter(game.package().into_iter().flat_map(Package::library))
                });
                meets_a_change(&module, &old, &new)
            };
            if blocking(is_reached).await? {
                changed.extend(matches);
            }
        }
        Ok(changed)
    }

    async fn holds_under(&self, replay: &[u8], mended: Description) -> Result<bool> {
        let Ok(replay) = self.people.read_replay(replay).await? else { return Ok(false) };
        blocking(move || replay.is_unchanged_under(&mended)).await?.map_err(Error::internal)
    }
}

/// Counts matches of the ruleset `from` under the contest's present one, wherever they counted.
async fn keep(db: &mut PgConnection, contest: &ContestRow, from: i64, ids: Vec<i64>) -> Result<()> {
    let query = sqlx::query(
        "WITH new AS (INSERT INTO carried_matches SELECT $1, $2, id FROM matches
                      WHERE id = ANY($4) AND ruleset_id <> $2 ON CONFLICT DO NOTHING RETURNING match_id),
              marked AS (INSERT INTO milestone_matches
                         SELECT milestone_id, $2, secret, original_id, seed, match_id FROM milestone_matches
                         WHERE ruleset_id = $3 AND match_id = ANY($4) ON CONFLICT DO NOTHING)
         INSERT INTO ladder AS l
         SELECT original_id, $2, sum(cardinality(game_ids)), '{}'
         FROM new JOIN matches m ON m.id = match_id JOIN versions v ON v.id = ANY(version_ids)
         WHERE kind = 'ladder' GROUP BY 1
         ON CONFLICT (original_id, ruleset_id) DO UPDATE SET games = l.games + excluded.games",
    );
    query.bind(contest.id).bind(contest.ruleset.id).bind(from).bind(ids).execute(db).await?;
    Ok(())
}
