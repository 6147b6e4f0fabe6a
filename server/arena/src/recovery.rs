//! How graphile_worker retries and recovers our jobs.

use std::sync::Arc;
use std::time::Duration;

use graphile_worker::worker_utils::types::{CleanupTask, RescheduleJobOptions};
use graphile_worker::{
    FailureReason, HookRegistry, JobComplete, JobFail, JobRecovery, JobRecoveryContext,
    JobRecoveryResult, Plugin, SweepStaleWorkersOptions, WorkerUtils,
};
use sqlx::PgPool;
use stallmanite_entries::hand_ins::CheckJob;
use stallmanite_ground::jobs::{SCHEMA, unavailable};
use stallmanite_types::Result;

use crate::Arena;

pub(crate) const HEARTBEAT: Duration = Duration::from_secs(2);
/// How long a dead worker's jobs stay its own.
pub(crate) const LEASE: Duration = Duration::from_secs(12);

pub(crate) struct Recovery(pub PgPool);

impl Plugin for Recovery {
    fn register(self, hooks: &mut HookRegistry) {
        // The engine would give the attempt back, and a job that kills its worker would never fail.
        hooks.on(JobRecovery, |JobRecoveryContext { job, reason, .. }| async move {
            match reason {
                FailureReason::WorkerCrashed => JobRecoveryResult::Reschedule {
                    run_at: *job.run_at(),
                    attempts: Some(*job.attempts()),
                },
                _ => JobRecoveryResult::Default,
            }
        });
        // A job that has waited out its back-off would be last in line, behind lanes that never end.
        let utils = WorkerUtils::new(self.0.clone(), SCHEMA);
        hooks.on(JobFail, move |failed| {
            let (utils, first) =
                (utils.clone(), RescheduleJobOptions { priority: Some(-1), ..Default::default() });
            async move { drop(utils.reschedule_jobs(&[*failed.job.id()], first).await) }
        });
        // A fault of the engine: a worker takes one job for each notification, and drops those that it
        // is too busy to hear. Without this, the others would go at the pace of its polling.
        hooks.on(JobComplete, move |_| {
            let pool = self.0.clone();
            async move { drop(sqlx::query("NOTIFY \"jobs:insert\"").execute(&pool).await) }
        });
    }
}

impl Arena {
    /// Has the jobs of workers that have been silent for so long run again.
    pub async fn recover_jobs(&self, silence: Duration) -> Result<()> {
        let mut hooks = HookRegistry::default();
        Recovery(self.db.pool().clone()).register(&mut hooks);
        let utils = WorkerUtils::new(self.db.pool().clone(), SCHEMA).with_hooks(Arc::new(hooks));
        let (sweep_threshold, recovery_delay) = (Some(silence), Some(Duration::ZERO));
        let options = SweepStaleWorkersOptions { sweep_threshold, recovery_delay, dry_run: false };
        utils.sweep_stale_workers(options).await.map(drop).map_err(unavailable)
    }

    /// Takes back the hand-ins that were passed on to a worker which has gone since, and ends its runs.
    pub(crate) async fn recall_passed_work(&self) -> Result<()> {
        let stranded = sqlx::query_as(
            "SELECT id, substring(queue_name FROM '^hand-ins:(\\d+)$')::bigint, ARRAY(
                 SELECT run_id FROM queue JOIN lanes l ON l.id = lane_id WHERE engine = flag)
             FROM graphile_worker.jobs, jsonb_object_keys(flags) flag
             WHERE locked_at IS NULL AND flag LIKE 'worker-%'
               AND flag NOT IN (SELECT 'worker-' || id FROM live_workers)",
        );
        let stranded: Vec<(i64, Option<i64>, Vec<i64>)> =
            stranded.fetch_all(&mut *self.db.connection().await?).await?;
        for (job_id, owner_id, runs) in stranded {
            if let Some(owner_id) = owner_id {
                CheckJob::queue(&mut *self.db.connection().await?, owner_id).await?;
            }
            for id in runs {
                self.matches.fail_run(id, "the worker that had its compiler has gone").await?;
            }
            let utils = WorkerUtils::new(self.db.pool().clone(), SCHEMA);
            utils.complete_jobs(&[job_id]).await.map_err(unavailable)?;
        }
        Ok(())
    }

    pub(crate) async fn clear_spent_jobs(&self) -> Result<()> {
        let utils = WorkerUtils::new(self.db.pool().clone(), SCHEMA);
        utils.cleanup(&[CleanupTask::DeletePermanentlyFailedJobs]).await.map_err(unavailable)
    }
}
