//! Takes jobs from graphile_worker, and hands each to the floor that does it.

use std::fmt;
use std::time::Duration;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext, WorkerOptions};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use stallmanite_entries::hand_ins::CheckJob;
use stallmanite_ground::connections::pool_options;
use stallmanite_ground::jobs::{PAUSE_AFTER_ERROR, draw_next, insist};
use stallmanite_ground::queue::{Lane, TASK, Ticket, URGENT, under_each_metering};
use stallmanite_matches::Matches;
use stallmanite_matches::playing::{LEASE, RENEWAL, WorkerPool};
use stallmanite_matches::runs::RunJob;
use stallmanite_people::contests::engines;
use stallmanite_types::Result;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::Arena;

const MOST_CHECKS: usize = 8;

/// What each job is given.
#[derive(Clone)]
pub(crate) struct Workers {
    arena: Arena,
    pool: WorkerPool,
    stop: CancellationToken,
}

impl fmt::Debug for Workers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Workers")
    }
}

impl Workers {
    pub fn new(arena: Arena, stop: CancellationToken) -> Self {
        Self { pool: WorkerPool::new(Matches::clone(&arena.matches), stop.clone()), arena, stop }
    }

    /// The games recorded so far.
    pub fn games(&self) -> usize {
        self.pool.games()
    }

    /// Plays on `threads` threads until told to stop. One more is kept for trials and challenges,
    /// which therefore never wait for a tournament's match to end. Hand-ins and runs each have
    /// threads of their own, few enough to bound the memory that compiling takes.
    pub async fn run(&self, threads: usize) {
        let address = self.arena.db.pool().connect_options().as_ref().clone();
        let pool = pool_options(7).connect_lazy_with(address);
        let tickets = |threads| {
            let engines = engines().flat_map(|engine| under_each_metering(&engine));
            let flags = engines.chain([URGENT.into()]);
            let options = WorkerOptions::default().concurrency(threads);
            options.define_job::<PlayLane>().job_flag_allowlist(flags)
        };
        let checks = || {
            let options = WorkerOptions::default().concurrency(threads.min(MOST_CHECKS));
            options.define_job::<CheckHandIn>().sweep_interval(RENEWAL)
        };
        let runs = || {
            WorkerOptions::default().concurrency(threads.min(MOST_CHECKS)).define_job::<PlayRun>()
        };
        tokio::join!(
            self.take_jobs(&pool, || tickets(threads)),
            self.take_jobs(&pool, || tickets(1).add_accepted_flag(URGENT)),
            self.take_jobs(&pool, checks),
            self.take_jobs(&pool, runs),
        );
    }

    /// A graphile worker ends at the first error of the database, so this starts it again.
    async fn take_jobs(&self, pool: &PgPool, jobs: impl Fn() -> WorkerOptions) {
        while !self.stop.is_cancelled() {
            let options = jobs()
                .pg_pool(pool.clone())
                .add_extension(self.clone())
                .heartbeat_interval(RENEWAL)
                .sweep_threshold(LEASE)
                .recovery_delay(Duration::ZERO)
                .listen_os_shutdown_signals(false)
                .shutdown_signal(self.stop.clone().cancelled_owned());
            let ended = match self.stop.run_until_cancelled(options.init()).await {
                Some(Ok(worker)) => worker.run().await.map_err(|error| error.to_string()),
                Some(Err(error)) => Err(error.to_string()),
                None => Ok(()),
            };
            if let Err(error) = ended {
                tracing::warn!(error, "the workers lost the database, and will try again");
                self.stop.run_until_cancelled(sleep(PAUSE_AFTER_ERROR)).await;
            }
        }
    }

    async fn play_lane(&self, lane: &Lane) -> Result<()> {
        if let Some(contest_id) = self.pool.work(lane).await? {
            // Before the next draw, or a costlier lane would go next for want of this one's ticket.
            Box::pin(self.arena.competitions.feed_ladder_now(contest_id)).await?;
        }
        draw_next(&self.arena.db).await
    }

    /// If such a job fails, graphile_worker runs it again.
    async fn finish<F>(&self, work: impl Fn() -> F) -> Result<(), String>
    where
        F: Future<Output = Result<()>>,
    {
        let done = insist(&self.stop, work).await;
        done.and(draw_next(&self.arena.db).await).map_err(|error| error.detail())
    }
}

#[derive(Serialize, Deserialize)]
struct PlayLane(Ticket);

impl TaskHandler for PlayLane {
    const IDENTIFIER: &'static str = TASK;

    /// It never fails: whatever goes wrong, the matches are still queued and get a new ticket.
    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Some(workers) = context.get_ext::<Workers>() else { return };
        let Self(Ticket { lane }) = self;
        if let Err(error) = workers.play_lane(&lane).await {
            tracing::warn!(?lane, error = error.detail(), "a turn at the queue failed");
        }
    }
}

#[derive(Serialize, Deserialize)]
struct CheckHandIn(CheckJob);

impl TaskHandler for CheckHandIn {
    const IDENTIFIER: &'static str = CheckJob::TASK;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let workers = context.get_ext::<Workers>().ok_or("the job has no workers")?;
        let Self(CheckJob { owner_id }) = self;
        workers.finish(|| workers.arena.entries.check_oldest(Some(owner_id))).await
    }
}

#[derive(Serialize, Deserialize)]
struct PlayRun(RunJob);

impl TaskHandler for PlayRun {
    const IDENTIFIER: &'static str = RunJob::TASK;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let workers = context.get_ext::<Workers>().ok_or("the job has no workers")?;
        let Self(RunJob { id }) = self;
        workers.finish(|| workers.arena.matches.take_run(id)).await
    }
}
