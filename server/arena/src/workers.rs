//! Takes jobs from graphile_worker, and hands each to the floor that does it.

use std::fmt;
use std::time::Duration;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext, WorkerOptions};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use stallmanite_entries::hand_ins::CheckJob;
use stallmanite_ground::connections::pool_options;
use stallmanite_ground::jobs::{self, PAUSE_AFTER_ERROR, insist};
use stallmanite_ground::queue::{Pace, Ticket};
use stallmanite_matches::Matches;
use stallmanite_matches::playing::{Turn, WorkerPool};
use stallmanite_people::contests::engines;
use stallmanite_types::Result;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::Arena;
use crate::recovery::{HEARTBEAT, LEASE, Recovery};

/// Few enough to bound the memory that compiling takes.
const MOST_CHECKS: usize = 8;
/// Prompt work has so many more threads, so that a few long runs leave room for short ones.
const EXTRA_PROMPT: usize = 4;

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

    /// Plays on `threads` threads at each [`Pace`], and checks hand-ins on others, until told to stop.
    pub async fn run(&self, threads: usize) {
        let address = self.arena.db.pool().connect_options().as_ref().clone();
        // Five of these only listen. With one more, a process would fill PgBouncer's default pool.
        let pool = pool_options(7).connect_lazy_with(address);
        let own = &jobs::address(self.arena.db.process_id);
        let play = |pace: Pace| {
            let threads = threads + if pace == Pace::Prompt { EXTRA_PROMPT } else { 0 };
            self.take_jobs(&pool, move || {
                let flags =
                    engines().map(|(name, _)| name).chain([pace.flag().into(), own.clone()]);
                let options = WorkerOptions::default().concurrency(threads);
                options.define_job::<PlayLane>().job_flag_allowlist(flags)
            })
        };
        let checks = || {
            WorkerOptions::default()
                .concurrency(threads.min(MOST_CHECKS))
                .define_job::<CheckHandIn>()
                .job_flag_allowlist([own])
        };
        let [prompt, common, spare, idle] = Pace::ALL.map(play);
        tokio::join!(prompt, common, spare, idle, self.take_jobs(&pool, checks));
    }

    /// A graphile worker ends at the first error of the database, so this starts it again.
    async fn take_jobs(&self, pool: &PgPool, jobs: impl Fn() -> WorkerOptions) {
        while !self.stop.is_cancelled() {
            let options = jobs()
                .pg_pool(pool.clone())
                .add_extension(self.clone())
                .add_plugin(Recovery(pool.clone()))
                .heartbeat_interval(HEARTBEAT)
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

    async fn play_lane(&self, turn: Turn) -> Result<()> {
        match Box::pin(self.pool.work(&turn)).await? {
            // Before the next draw, or a costlier lane would go next for want of this one's ticket.
            Some(contest_id) => Box::pin(self.arena.competitions.feed_ladder_now(contest_id)).await,
            None => Ok(()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PlayLane(Ticket);

impl TaskHandler for PlayLane {
    const IDENTIFIER: &'static str = Ticket::TASK;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let workers = context.get_ext::<Workers>().ok_or("the job has no workers")?;
        let turn = Turn {
            ticket: self.0,
            job_id: *context.job().id(),
            attempts: *context.job().attempts(),
        };
        workers.play_lane(turn).await.map_err(|error| error.detail())
    }
}

#[derive(Serialize, Deserialize)]
struct CheckHandIn(CheckJob);

impl TaskHandler for CheckHandIn {
    const IDENTIFIER: &'static str = CheckJob::TASK;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let workers = context.get_ext::<Workers>().ok_or("the job has no workers")?;
        let check = || workers.arena.entries.check_oldest(Some(self.0.owner_id));
        insist(&workers.stop, check).await.map_err(|error| error.detail())
    }
}
