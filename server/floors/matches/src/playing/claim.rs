//! What one job takes from its lane, and gives back.

use sqlx::PgConnection;
use stallmanite_ground::Database;
use stallmanite_ground::queue::{LaneState, Ticket, wake};
use stallmanite_people::contests::Ruleset;
use stallmanite_referee::cpu_time;
use stallmanite_types::Result;

/// A lane's ticket is moved if its last turn cost so many CPU seconds more or less than was thought.
const SURPRISE: f64 = 1.;

/// One run of a job.
pub struct Turn {
    pub ticket: Ticket,
    pub job_id: i64,
    /// As graphile_worker counts them, from 1.
    pub attempts: i16,
}

/// Some matches of one lane, or one run, held by one job.
pub(super) struct Claim {
    pub lane: LaneState,
    job_id: i64,
    held: Vec<Held>,
    pub matches: Vec<ClaimedMatch>,
    /// Which start this is, from 1.
    pub start: i16,
    /// The CPU seconds that its lane is charged in advance, lest a costly one take every worker.
    deposit: f64,
}

#[derive(sqlx::FromRow)]
struct Held {
    id: i64,
    run_id: Option<i64>,
    tried_alone: bool,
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

impl Claim {
    /// Takes up to `size` from the head of a lane, and lets the lane go round again. A job that has
    /// been started before finds what it took then.
    pub async fn take(db: &Database, turn: &Turn, size: usize) -> Result<Option<Self>> {
        // The statistics never know of a new lane. This leaves the planner only the head of its index.
        let mut tx = db.begin_with("BEGIN; SET LOCAL enable_sort = off").await?;
        let Some(lane) = LaneState::lock(&mut tx, turn.ticket.lane_id).await? else {
            return Ok(None);
        };
        let (job_id, start) = (turn.job_id, turn.ticket.earlier_starts + turn.attempts);
        let mut claim = Self { lane, job_id, held: vec![], matches: vec![], start, deposit: 0. };
        if claim.lane.ticket == Some(job_id) {
            // A ticket whose worker died before it claimed anything must cost no match a start.
            if start == 1 && !claim.lane.is_paused {
                claim.hold_head(&mut tx, size).await?;
                claim.read_matches(&mut tx).await?;
            }
            claim.lane.end_turn();
            claim.lane.issue_ticket(&mut tx).await?;
        } else {
            // A worker that is paused may still lock those rows. The lane must not wait with us.
            tx.rollback().await?;
            tx = db.begin().await?;
            claim.hold_again(&mut tx).await?;
            claim.read_matches(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(Some(claim).filter(|claim| !claim.held.is_empty()))
    }

    async fn hold_head(&mut self, db: &mut PgConnection, size: usize) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE queue SET job = $2 WHERE lane_id = $1 AND id = ANY(ARRAY(
                 SELECT id FROM queue WHERE lane_id BETWEEN $1 AND $1 AND job IS NULL AND NOT failed
                 ORDER BY lane_id, id LIMIT $3 FOR UPDATE SKIP LOCKED))
             RETURNING id, run_id, tried_alone",
        );
        self.held =
            query.bind(self.lane.id).bind(self.job_id).bind(size as i64).fetch_all(db).await?;
        Ok(())
    }

    /// Any one of its matches may have crashed the worker, so each goes on as a job of its own.
    async fn hold_again(&mut self, db: &mut PgConnection) -> Result<()> {
        let query = sqlx::query_as(
            "SELECT id, run_id, tried_alone FROM queue WHERE lane_id = $1 AND job = $2 FOR UPDATE",
        );
        self.held = query.bind(self.lane.id).bind(self.job_id).fetch_all(&mut *db).await?;
        for other in self.held.split_off(self.held.len().min(1)) {
            let job_id = self.lane.add_job(db, self.start - 1).await?;
            let query = sqlx::query("UPDATE queue SET job = $3 WHERE (lane_id, id) = ($1, $2)");
            query.bind(self.lane.id).bind(other.id).bind(job_id).execute(&mut *db).await?;
        }
        Ok(())
    }

    async fn read_matches(&mut self, db: &mut PgConnection) -> Result<()> {
        let query = sqlx::query_as(
            "SELECT m.id, m.contest_id, c.slug, m.tournament_id, m.ruleset_id, r.game, r.settings,
                    r.package, p.manifest, m.seed, m.version_ids, m.game_ids, m.hidden,
                    extract(epoch FROM now() - queued_at)::float8 AS waited,
                    (SELECT coalesce(sum(trial_fuel), 0)::float8 FROM versions
                     WHERE id = ANY(m.version_ids)) * cardinality(m.game_ids) AS expected_fuel
             FROM queue q JOIN matches m ON m.id = match_id JOIN rulesets r ON r.id = m.ruleset_id
             LEFT JOIN game_packages p ON p.sha256 = r.package
             JOIN contests c ON c.id = m.contest_id WHERE lane_id = $1 AND q.id = ANY($2)",
        );
        self.matches = query.bind(self.lane.id).bind(self.ids()).fetch_all(&mut *db).await?;
        self.matches.sort_by_key(|each| each.id);
        let waits = metrics::histogram!("stallmanite_queue_wait_seconds", "kind" => self.lane.lane.kind.name());
        self.matches.iter().filter(|each| !each.hidden).for_each(|each| waits.record(each.waited));
        self.deposit =
            cpu_time(self.matches.iter().map(|each| each.expected_fuel).sum()).as_secs_f64();
        self.lane.charge(db, self.deposit, 0., 0).await
    }

    fn ids(&self) -> Vec<i64> {
        self.held.iter().map(|each| each.id).collect()
    }

    pub fn run_id(&self) -> Option<i64> {
        self.held[0].run_id
    }

    pub fn was_tried_alone(&self) -> bool {
        self.held[0].tried_alone
    }

    pub async fn begin_last_start(&self, db: &Database) -> Result<()> {
        let query =
            sqlx::query("UPDATE queue SET tried_alone = true WHERE lane_id = $1 AND id = ANY($2)");
        query.bind(self.lane.id).bind(self.ids()).execute(&mut *db.connection().await?).await?;
        Ok(())
    }

    /// False once all of it is cancelled, or its lane is paused.
    pub async fn is_wanted(&self, db: &Database) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM queue WHERE lane_id = $1 AND id = ANY($2) AND job = $3)
                    AND NOT (SELECT is_paused FROM lane_states WHERE id = $1)",
        );
        let query = query.bind(self.lane.id).bind(self.ids()).bind(self.job_id);
        Ok(query.fetch_one(&mut *db.connection().await?).await?)
    }

    /// Gives back what has no result, as if it had not been started, but for the match that it `keeps`.
    pub async fn hand_back(&self, db: &Database, keeps: Option<i64>) -> Result<()> {
        let mut tx = db.begin().await?;
        let query = sqlx::query(
            "WITH returned AS (
                 UPDATE queue SET job = NULL, tried_alone = false
                 WHERE lane_id = $1 AND id = ANY($2) AND job = $3 AND coalesce(match_id <> $4, true)
                 RETURNING run_id)
             UPDATE runs SET status = 'queued', replay = NULL, turns = 0 WHERE id IN (TABLE returned)",
        );
        query
            .bind(self.lane.id)
            .bind(self.ids())
            .bind(self.job_id)
            .bind(keeps)
            .execute(&mut *tx)
            .await?;
        wake(&mut tx, self.lane.id).await?;
        Ok(tx.commit().await?)
    }

    /// Replaces its deposit by the CPU seconds that it `used`. False if its lane has nothing waiting.
    pub async fn settle(&self, db: &Database, used: f64, games: usize) -> Result<bool> {
        let mut tx = db.begin().await?;
        let Some(mut lane) = LaneState::lock(&mut tx, self.lane.id).await? else {
            return Ok(false);
        };
        lane.charge(&mut tx, used - self.deposit, used, games).await?;
        if lane.ticket.is_some() && (used - self.deposit).abs() > SURPRISE {
            lane.issue_ticket(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(lane.ticket.is_some())
    }
}
