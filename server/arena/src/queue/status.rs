//! The queue as admins and Prometheus see it.

use sqlx::PgConnection;
use stallmanite_cause::cause;

use super::{Lane, revive};
use crate::changes::announce;
use crate::{Arena, Caller, Change, Error, Failure, Match, MatchKind, Queue, QueueDepth, Result};

/// A process that plays games.
pub(crate) struct WorkerRecord {
    pub id: i64,
    pub threads: usize,
}

/// The first 100 failed matches, of one contest or of all.
pub(crate) async fn failures(
    db: &mut PgConnection,
    contest_id: Option<i64>,
) -> Result<Vec<Failure>> {
    let query = sqlx::query_as(
        "SELECT match_id, c.slug AS contest, kind, tournament_id, starts, coalesce(error, '') AS error,
                ARRAY(SELECT b.name FROM versions v JOIN bots b ON b.id = v.bot_id
                      WHERE v.id = ANY(m.version_ids) ORDER BY b.name_key) AS bots
         FROM queue JOIN matches m ON m.id = match_id JOIN contests c ON c.id = m.contest_id
         WHERE failed AND coalesce(c.id = $1, true) ORDER BY match_id LIMIT 100",
    );
    Ok(query.bind(contest_id).fetch_all(db).await?)
}

impl Arena {
    /// What waits, who plays, and what failed. For admins.
    pub async fn queue(&self, caller: &Caller) -> Result<Queue> {
        caller.require_admin()?;
        // First, so that one that is accepted meanwhile shows as its trial.
        let hand_ins = self.open_hand_ins(caller).await?;
        let missing_compilers = self.missing_compilers().await?;
        let workers = sqlx::query_as(
            "SELECT name, threads, games, started_at, seen_at FROM workers
             WHERE seen_at > now() - interval '15 seconds' ORDER BY started_at",
        );
        let flagged = "SELECT id FROM games WHERE flagged ORDER BY id DESC LIMIT 100";
        let depths = self.depths(true).await?;
        let mut db = self.connection().await?;
        Ok(Queue {
            depths,
            hand_ins,
            missing_compilers,
            workers: workers.fetch_all(&mut *db).await?,
            failures: failures(&mut db, None).await?,
            flagged_games: sqlx::query_scalar(flagged).fetch_all(&mut *db).await?,
        })
    }

    /// Gives a failed match three more starts; in a tournament, all its failed ones. For admins.
    pub async fn retry_match(&self, caller: &Caller, id: i64) -> Result<Match> {
        caller.require_admin()?;
        let found = self.match_(caller, id).await?;
        let lane: Lane =
            sqlx::query_scalar("SELECT lane FROM queue WHERE match_id = $1 AND failed")
                .bind(id)
                .fetch_optional(&mut *self.connection().await?)
                .await?
                .ok_or_else(|| {
                    Error::Conflict(cause!("not-failed", "this match has not failed"))
                })?;
        if let Some(tournament_id) = found.tournament_id {
            self.retry(caller, tournament_id).await?;
        } else {
            let mut tx = self.begin().await?;
            revive(&mut tx, &lane, Some(id)).await?;
            tx.commit().await?;
        }
        self.match_(caller, id).await
    }

    /// Without `hidden`, a hidden tournament's matches count only if they have failed.
    async fn depths(&self, hidden: bool) -> Result<Vec<QueueDepth>> {
        let query = sqlx::query_as(
            "SELECT split_part(lane, ':', 1) AS kind,
                    count(*) FILTER (WHERE NOT failed AND NOT running) AS queued,
                    count(*) FILTER (WHERE running) AS running,
                    count(*) FILTER (WHERE failed) AS failed,
                    coalesce(extract(epoch FROM now() - min(queued_at)
                        FILTER (WHERE NOT failed AND NOT running)), 0)::float8 AS wait_seconds
             FROM (SELECT *, claim IS NOT NULL AND held_until > now() AS running FROM queue) q
             WHERE $1 OR failed OR lane NOT IN (
                 SELECT 'tournament:' || id || '@' || engine FROM tournaments
                 WHERE revealed_rounds IS NOT NULL)
             GROUP BY 1 ORDER BY 1",
        );
        Ok(query.bind(hidden).fetch_all(&mut *self.connection().await?).await?)
    }

    pub(crate) async fn measure_queue(&self) -> Result<()> {
        let depths = self.depths(false).await?;
        for kind in MatchKind::QUEUED {
            let none = QueueDepth { kind, queued: 0, running: 0, failed: 0, wait_seconds: 0. };
            let depth = depths.iter().find(|depth| depth.kind == kind).unwrap_or(&none);
            let kind = kind.name();
            for (state, matches) in
                [("queued", depth.queued), ("running", depth.running), ("failed", depth.failed)]
            {
                metrics::gauge!("stallmanite_queue_depth", "kind" => kind, "state" => state)
                    .set(matches as f64);
            }
            metrics::gauge!("stallmanite_queue_oldest_wait_seconds", "kind" => kind)
                .set(depth.wait_seconds);
        }
        let hand_ins = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE status = 'checking'),
                    count(*) FILTER (WHERE status = 'failed')
             FROM hand_ins WHERE status IN ('checking', 'failed')",
        );
        let (checking, failed): (i64, i64) =
            hand_ins.fetch_one(&mut *self.connection().await?).await?;
        for (state, count) in [("checking", checking), ("failed", failed)] {
            metrics::gauge!("stallmanite_hand_ins", "state" => state).set(count as f64);
        }
        Ok(())
    }

    /// Tells admins that this process is alive, and how many games it has played.
    pub(crate) async fn report_in(&self, worker: &WorkerRecord, games: usize) -> Result<()> {
        let host = rustix::system::uname();
        let mut db = self.connection().await?;
        let new = sqlx::query_scalar(
            "INSERT INTO workers (id, name, threads, games, lacks) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (id) DO UPDATE SET games = $4, lacks = $5, seen_at = now()
             RETURNING started_at = seen_at",
        )
        .bind(worker.id)
        .bind(format!("{}:{}", host.nodename().to_string_lossy(), std::process::id()))
        .bind(worker.threads as i32)
        .bind(games as i64)
        .bind(sqlx::types::Json(self.0.compilers.lacks()));
        if new.fetch_one(&mut *db).await? {
            announce(&mut db, Change::Queue).await?;
        }
        Ok(())
    }

    pub(crate) async fn report_out(&self, worker: &WorkerRecord) -> Result<()> {
        let mut db = self.connection().await?;
        sqlx::query("DELETE FROM workers WHERE id = $1").bind(worker.id).execute(&mut *db).await?;
        announce(&mut db, Change::Queue).await
    }
}
