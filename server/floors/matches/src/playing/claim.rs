//! Taking matches from a lane, holding them, and giving them back.

use std::time::Duration;

use sqlx::PgConnection;
use stallmanite_ground::chance;
use stallmanite_ground::changes::announce;
use stallmanite_ground::queue::Lane;
use stallmanite_people::contests::Ruleset;
use stallmanite_referee::cpu_time;
use stallmanite_types::{Change, Result};

use crate::Matches;

/// A match fails for good when it has been started this often without a result.
const MOST_STARTS: i32 = 3;
/// How long a dead worker's matches stay its own.
pub const LEASE: Duration = Duration::from_secs(12);
pub const RENEWAL: Duration = Duration::from_secs(2);
/// For each start so far, how long a match waits after a fault, in case it passes.
const BACK_OFF: Duration = Duration::from_secs(1);
const WORKER_DIED: &str = "the worker stopped while playing this match";

/// Some matches of one lane, held by one worker.
pub(super) struct Claim {
    token: i64,
    pub lane: Lane,
    pub matches: Vec<ClaimedMatch>,
    /// The CPU seconds that its lane is charged in advance, lest a costly one take every worker.
    pub deposit: f64,
}

#[derive(Clone, sqlx::FromRow)]
pub(super) struct ClaimedMatch {
    pub id: i64,
    pub contest_id: i64,
    pub slug: String,
    pub tournament_id: Option<i64>,
    #[sqlx(flatten)]
    pub ruleset: Ruleset,
    pub seed: i64,
    pub version_ids: Vec<i64>,
    pub game_ids: Vec<i64>,
    pub hidden: bool,
    waited: f64,
    expected_fuel: f64,
}

/// Why a match has no result.
pub(super) struct Failure {
    pub match_id: i64,
    pub error: String,
    /// Its package's rules failed, and would again. Otherwise the host did.
    pub is_the_games: bool,
}

impl Failure {
    pub fn of_host(match_id: i64, error: String) -> Self {
        Self { match_id, error, is_the_games: false }
    }
}

/// What the head of a lane held.
pub(super) enum Drawn {
    Nothing,
    Claim(Claim),
    /// A match with one start left. A crash costs a start to all that its process was playing, so
    /// the last is made with nothing else running: only the culprit then fails.
    LastStart,
}

impl Claim {
    /// Takes up to `size` matches from the head of a lane, and lets the lane go round again.
    /// `alone` says that this process plays nothing else.
    pub async fn take(matches: &Matches, lane: &Lane, size: usize, alone: bool) -> Result<Drawn> {
        // The statistics never know of a new lane. The range and the setting leave the planner no
        // way but to read the head of its index.
        let mut tx = matches.db.begin_with("BEGIN; SET LOCAL enable_sort = off").await?;
        let head: Vec<(i64, i32)> = sqlx::query_as(
            "SELECT match_id, starts FROM queue
             WHERE lane BETWEEN $1 AND $1 AND NOT failed AND held_until < now()
             ORDER BY lane, match_id LIMIT $2 FOR UPDATE SKIP LOCKED",
        )
        .bind(lane)
        .bind(size as i64 + 1)
        .fetch_all(&mut *tx)
        .await?;
        let Some(&(first, starts)) = head.first() else { return Ok(Drawn::Nothing) };
        if starts == MOST_STARTS - 1 && !alone {
            return Ok(Drawn::LastStart);
        }
        // A match that has been started before is claimed by itself.
        let fresh = head.iter().take(size).take_while(|&&(_, starts)| starts == 0).count();
        let ids: Vec<i64> = head[..fresh.max(1)].iter().map(|&(id, _)| id).collect();
        let drawn = if starts < MOST_STARTS {
            Drawn::Claim(Self::lease(&mut tx, lane, &ids).await?)
        } else {
            give_up(&mut tx, first).await?;
            Drawn::Nothing
        };
        if head.len() > ids.len() {
            lane.issue_ticket(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(drawn)
    }

    async fn lease(db: &mut PgConnection, lane: &Lane, ids: &[i64]) -> Result<Self> {
        let token = i64::from_le_bytes(chance::bytes()?);
        let matches: Vec<ClaimedMatch> = sqlx::query_as(
            "WITH held AS (
                 UPDATE queue SET starts = starts + 1, claim = $2, error = $4,
                                  held_until = now() + make_interval(secs => $3)
                 WHERE match_id = ANY($1) RETURNING match_id, queued_at)
             SELECT m.id, m.contest_id, c.slug, m.tournament_id, m.ruleset_id, r.game, r.settings,
                    r.package, p.manifest, m.seed, m.version_ids, m.game_ids, m.hidden,
                    extract(epoch FROM now() - queued_at)::float8 AS waited,
                    (SELECT coalesce(sum(trial_fuel), 0)::float8 FROM versions
                     WHERE id = ANY(m.version_ids)) * cardinality(m.game_ids) AS expected_fuel
             FROM held JOIN matches m ON m.id = match_id JOIN rulesets r ON r.id = m.ruleset_id
             LEFT JOIN game_packages p ON p.sha256 = r.package
             JOIN contests c ON c.id = m.contest_id WHERE m.id = ANY($1) ORDER BY m.id",
        )
        .bind(ids)
        .bind(token)
        .bind(LEASE.as_secs_f64())
        .bind(WORKER_DIED)
        .fetch_all(&mut *db)
        .await?;
        let deposit = cpu_time(matches.iter().map(|each| each.expected_fuel).sum()).as_secs_f64();
        lane.charge(db, deposit).await?;
        let waits =
            metrics::histogram!("stallmanite_queue_wait_seconds", "kind" => lane.kind().name());
        matches.iter().filter(|each| !each.hidden).for_each(|each| waits.record(each.waited));
        Ok(Self { token, lane: lane.clone(), matches, deposit })
    }

    fn ids(&self) -> Vec<i64> {
        self.matches.iter().map(|each| each.id).collect()
    }

    /// Extends the lease. False if nothing is left to hold: cancelled, or taken by another worker.
    pub async fn renew(&self, matches: &Matches) -> Result<bool> {
        let renewed = sqlx::query(
            "UPDATE queue SET held_until = now() + make_interval(secs => $3)
             WHERE match_id = ANY($1) AND claim = $2",
        );
        let renewed = renewed.bind(self.ids()).bind(self.token).bind(LEASE.as_secs_f64());
        Ok(renewed.execute(&mut *matches.db.connection().await?).await?.rows_affected() > 0)
    }

    /// Gives back the matches that have no result. Only the one at `fault` counts as started.
    pub async fn hand_back(&self, matches: &Matches, fault: Option<&Failure>) -> Result<()> {
        let (culprit, error) = fault.map(|it| (it.match_id, &it.error)).unzip();
        let mut tx = matches.db.begin().await?;
        let returned: Vec<(i64, i32)> = sqlx::query_as(
            "UPDATE queue SET claim = NULL,
                 starts = CASE WHEN match_id = $3 THEN greatest(starts, $6) ELSE starts - 1 END,
                 error = CASE WHEN match_id = $3 THEN $4 END,
                 held_until = CASE WHEN match_id = $3
                                   THEN now() + make_interval(secs => $5 * starts)
                                   ELSE '-infinity' END
             WHERE match_id = ANY($1) AND claim = $2 RETURNING match_id, starts",
        )
        .bind(self.ids())
        .bind(self.token)
        .bind(culprit)
        .bind(error.map(|error| error.replace('\0', " ")))
        .bind(BACK_OFF.as_secs_f64())
        .bind(fault.filter(|it| it.is_the_games).map(|_| MOST_STARTS))
        .fetch_all(&mut *tx)
        .await?;
        for &(id, _) in returned.iter().filter(|&&(_, starts)| starts >= MOST_STARTS) {
            give_up(&mut tx, id).await?;
        }
        if !returned.is_empty() {
            self.lane.issue_ticket(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }
}

/// Marks a match as failed, and its tournament with it. The lane goes on without it.
async fn give_up(db: &mut PgConnection, match_id: i64) -> Result<()> {
    let (contest, tournament_id, error): (String, Option<i64>, Option<String>) = sqlx::query_as(
        "UPDATE queue SET failed = true, claim = NULL, held_until = '-infinity'
         FROM matches m JOIN contests c ON c.id = m.contest_id WHERE match_id = $1 AND m.id = $1
         RETURNING c.slug, m.tournament_id, error",
    )
    .bind(match_id)
    .fetch_one(&mut *db)
    .await?;
    let query = "UPDATE tournaments SET status = 'failed' WHERE id = $1 AND status = 'running'";
    sqlx::query(query).bind(tournament_id).execute(&mut *db).await?;
    // A version waits for its trial before it joins the ladder.
    let query = "UPDATE contest_counters SET ladder_asked = ladder_asked + 1 FROM matches m
                 WHERE m.id = $1 AND m.kind = 'trial' AND contest_counters.contest_id = m.contest_id";
    sqlx::query(query).bind(match_id).execute(&mut *db).await?;
    tracing::error!(
        match_id,
        tournament_id,
        error,
        "a match failed for good; an admin can retry it"
    );
    metrics::counter!("stallmanite_failed_matches_total").increment(1);
    let change = match tournament_id {
        Some(id) => Change::Tournament { contest, id },
        None => Change::Match { contest, id: match_id },
    };
    announce(db, change).await?;
    announce(db, Change::Queue).await
}

/// Gives a lane's failed matches, or only one of them, their starts back.
pub async fn revive(db: &mut PgConnection, lane: &Lane, only: Option<i64>) -> Result<()> {
    let query = sqlx::query(
        "UPDATE queue SET failed = false, starts = 0, error = NULL, queued_at = now()
         WHERE lane = $1 AND failed AND coalesce(match_id = $2, true)",
    );
    query.bind(lane).bind(only).execute(&mut *db).await?;
    lane.issue_ticket(db).await?;
    announce(db, Change::Queue).await
}

/// The first 100 failed matches, of one contest or of all.
pub async fn failures(
    db: &mut PgConnection,
    contest_id: Option<i64>,
) -> Result<Vec<stallmanite_types::Failure>> {
    let query = sqlx::query_as(
        "SELECT match_id, c.slug AS contest, kind, tournament_id, starts, coalesce(error, '') AS error,
                ARRAY(SELECT b.name FROM versions v JOIN bots b ON b.id = v.bot_id
                      WHERE v.id = ANY(m.version_ids) ORDER BY b.name_key) AS bots
         FROM queue JOIN matches m ON m.id = match_id JOIN contests c ON c.id = m.contest_id
         WHERE failed AND coalesce(c.id = $1, true) ORDER BY match_id LIMIT 100",
    );
    Ok(query.bind(contest_id).fetch_all(db).await?)
}
