//! The queue as admins and Prometheus see it.

use stallmanite_cause::cause;
use stallmanite_matches::playing::{failures, revive};
use stallmanite_people::caller::Caller;
use stallmanite_types::{Error, Match, MatchKind, Queue, QueueDepth, Result};

use crate::Reports;

impl Reports {
    /// What waits, who plays, and what failed. For admins.
    pub async fn queue(&self, caller: &Caller) -> Result<Queue> {
        caller.require_admin()?;
        // First, so that one that is accepted meanwhile shows as its trial.
        let hand_ins = self.entries.open_hand_ins(caller).await?;
        let missing_compilers = self.people.missing_compilers().await?;
        let workers = sqlx::query_as(
            "SELECT name, threads, games, started_at, seen_at FROM live_workers ORDER BY started_at",
        );
        let flagged = "SELECT id FROM games WHERE flagged ORDER BY id DESC LIMIT 100";
        let depths = self.depths(true).await?;
        let mut db = self.db.connection().await?;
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
        let found = self.matches.match_(caller, id).await?;
        let payer_id: i64 =
            sqlx::query_scalar("SELECT payer_id FROM queue JOIN lanes l ON l.id = lane_id WHERE match_id = $1 AND failed")
                .bind(id)
                .fetch_optional(&mut *self.db.connection().await?)
                .await?
                .ok_or_else(|| {
                    Error::Conflict(cause!("not-failed", "this match has not failed"))
                })?;
        if let Some(tournament_id) = found.tournament_id {
            self.competitions.retry(caller, tournament_id).await?;
        } else {
            let mut tx = self.db.begin().await?;
            revive(&mut tx, found.kind, payer_id, Some(id)).await?;
            tx.commit().await?;
        }
        self.matches.match_(caller, id).await
    }

    /// Without `hidden`, a hidden tournament's matches count only if they have failed.
    async fn depths(&self, hidden: bool) -> Result<Vec<QueueDepth>> {
        let query = sqlx::query_as(
            "SELECT kind,
                    count(*) FILTER (WHERE NOT failed AND NOT running) AS queued,
                    count(*) FILTER (WHERE running) AS running,
                    count(*) FILTER (WHERE failed) AS failed,
                    coalesce(extract(epoch FROM now() - min(queued_at)
                        FILTER (WHERE NOT failed AND NOT running)), 0)::float8 AS wait_seconds
             FROM (SELECT *, job IS NOT NULL AND job IN (
                       SELECT id FROM graphile_worker.jobs WHERE locked_at IS NOT NULL) AS running
                   FROM queue) q JOIN lanes l ON l.id = lane_id
             WHERE $1 OR failed OR kind <> 'tournament'
                OR payer_id NOT IN (SELECT id FROM tournaments WHERE revealed_rounds IS NOT NULL)
             GROUP BY 1 ORDER BY 1",
        );
        Ok(query.bind(hidden).fetch_all(&mut *self.db.connection().await?).await?)
    }

    pub async fn measure_queue(&self) -> Result<()> {
        let depths = self.depths(false).await?;
        for kind in MatchKind::ALL {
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
            hand_ins.fetch_one(&mut *self.db.connection().await?).await?;
        for (state, count) in [("checking", checking), ("failed", failed)] {
            metrics::gauge!("stallmanite_hand_ins", "state" => state).set(count as f64);
        }
        Ok(())
    }
}
