//! One process's workers: each draws a ticket, claims matches, plays them and records them.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext, WorkerOptions};
use sqlx::PgPool;
use stallmanite_referee::Referee;
use tokio::sync::RwLock;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::claim::{Claim, Drawn, Failure, LEASE, RENEWAL};
use super::lane::{Lane, TASK, Ticket, URGENT, under_each_metering};
use super::play::{self, PlayedMatch, SLICE};
use super::record::record;
use crate::connections::pool_options;
use crate::contests::engines;
use crate::hand_ins::CheckJob;
use crate::workshop::RunJob;
use crate::{Arena, Error, MatchKind, Result};

const LARGEST_CLAIM: usize = 256;
const MOST_CHECKS: usize = 8;
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct WorkerPool {
    arena: Arena,
    stop: CancellationToken,
    /// How many matches of each lane made a slice, last time.
    sizes: Arc<Mutex<HashMap<Lane, usize>>>,
    games: Arc<AtomicUsize>,
    /// By metering, for the matches that an earlier release scheduled.
    earlier_referees: Arc<Mutex<HashMap<u32, Arc<Referee>>>>,
    /// Shared while playing, but held alone for a match's last start.
    floor: Arc<RwLock<()>>,
}

impl fmt::Debug for WorkerPool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("WorkerPool")
    }
}

impl TaskHandler for Ticket {
    const IDENTIFIER: &'static str = TASK;

    /// It never fails: whatever goes wrong, the matches are still queued and get a new ticket.
    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Some(workers) = context.get_ext::<WorkerPool>() else { return };
        if let Err(error) = workers.work(&self.lane).await {
            tracing::warn!(lane = ?self.lane, error = error.detail(), "a turn at the queue failed");
        }
    }
}

/// What came of a claim.
#[derive(Default)]
struct BatchResult {
    played: Vec<PlayedMatch>,
    fault: Option<Failure>,
}

impl WorkerPool {
    pub fn new(arena: Arena, stop: CancellationToken) -> Self {
        Self {
            arena,
            stop,
            sizes: Arc::default(),
            games: Arc::default(),
            earlier_referees: Arc::default(),
            floor: Arc::default(),
        }
    }

    /// The games recorded so far.
    pub fn games(&self) -> usize {
        self.games.load(Ordering::Relaxed)
    }

    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Plays on `threads` threads until told to stop. One more is kept for trials and challenges,
    /// which therefore never wait for a tournament's match to end. Hand-ins and runs each have
    /// threads of their own, few enough to bound the memory that compiling takes.
    pub async fn run(&self, threads: usize) {
        let address = self.arena.pool().connect_options().as_ref().clone();
        let pool = pool_options(7).connect_lazy_with(address);
        let tickets = |threads| {
            let engines = engines().flat_map(|engine| under_each_metering(&engine));
            let flags = engines.chain([URGENT.into()]);
            let options = WorkerOptions::default().concurrency(threads);
            options.define_job::<Ticket>().job_flag_allowlist(flags)
        };
        let checks = || {
            let options = WorkerOptions::default().concurrency(threads.min(MOST_CHECKS));
            options.define_job::<CheckJob>().sweep_interval(RENEWAL)
        };
        let runs = || {
            WorkerOptions::default().concurrency(threads.min(MOST_CHECKS)).define_job::<RunJob>()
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

    async fn work(&self, lane: &Lane) -> Result<()> {
        let size = self.sizes().get(lane).copied().unwrap_or(1);
        let company = self.floor.read().await;
        let mut drawn = Claim::take(&self.arena, lane, size, false).await?;
        let _solitude;
        if let Drawn::LastStart = drawn {
            drop(company);
            _solitude = self.floor.write().await;
            drawn = Claim::take(&self.arena, lane, 1, true).await?;
        }
        if let Drawn::Claim(claim) = drawn {
            let abandon = self.stop.child_token();
            let _also_if_dropped = abandon.clone().drop_guard();
            tokio::select! {
                done = self.play_and_record(&claim, abandon.clone()) => done?,
                () = self.hold(&claim, &abandon) => {}
            }
        }
        self.draw_next().await
    }

    /// A graphile worker takes one job for each notification, and drops those it is too busy to
    /// hear. Without this at each job's end, the others would go at the pace of its polling.
    pub async fn draw_next(&self) -> Result<()> {
        sqlx::query("NOTIFY \"jobs:insert\"").execute(&mut *self.arena.connection().await?).await?;
        Ok(())
    }

    /// Renews the lease for as long as it is polled.
    async fn hold(&self, claim: &Claim, abandon: &CancellationToken) {
        loop {
            sleep(RENEWAL).await;
            if let Ok(false) = claim.renew(&self.arena).await {
                abandon.cancel();
            }
        }
    }

    async fn play_and_record(&self, claim: &Claim, abandon: CancellationToken) -> Result<()> {
        let BatchResult { played, mut fault } = match self.play(claim, abandon).await {
            Ok(batch) => batch,
            Err(Error::Unavailable(_)) => BatchResult::default(),
            Err(error) => {
                let fault = Some(Failure::of_host(claim.matches[0].id, error.detail()));
                BatchResult { played: vec![], fault }
            }
        };
        if let Some(first) = played.first() {
            match self.insist(|| record(&self.arena, claim, &played)).await {
                Ok(games) => drop(self.games.fetch_add(games, Ordering::Relaxed)),
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(error) => fault = Some(Failure::of_host(first.id, error.detail())),
            }
        }
        if let Some(Failure { match_id, error, is_the_games: false }) = &fault {
            tracing::warn!(
                match_id,
                error,
                "the host failed at a match, which counts against no bot"
            );
            metrics::counter!("stallmanite_host_faults_total").increment(1);
        }
        if fault.is_some() || played.len() < claim.matches.len() {
            self.insist(|| claim.hand_back(&self.arena, fault.as_ref())).await?;
        }
        let used = played.iter().map(|each| each.cpu.as_secs_f64()).sum();
        let has_more =
            claim.lane.settle(&mut *self.arena.connection().await?, claim.deposit, used).await?;
        // Before the next draw, or a costlier lane would go next for want of this one's ticket.
        if !has_more && claim.lane.kind() == MatchKind::Ladder {
            Box::pin(self.arena.feed_ladder_now(claim.matches[0].contest_id)).await?;
        }
        Ok(())
    }

    fn referee_for(&self, lane: &Lane) -> Result<Arc<Referee>> {
        let current = &self.arena.0.referee;
        let earlier = lane.metering().filter(|&it| Some(it) != Referee::meterings().next());
        let Some(metering) = earlier else { return Ok(current.clone()) };
        let mut referees = self.earlier_referees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(referee) = referees.get(&metering) {
            return Ok(referee.clone());
        }
        let referee = Arc::new(current.for_metering(metering).map_err(Error::internal)?);
        Ok(referees.entry(metering).or_insert(referee).clone())
    }

    /// Does not wait for a game that is abandoned: its thread ends by itself.
    async fn play(&self, claim: &Claim, abandon: CancellationToken) -> Result<BatchResult> {
        let start =
            play::start(&self.arena, self.referee_for(&claim.lane)?, claim, abandon.clone());
        let Some(mut reports) = abandon.run_until_cancelled(start).await.transpose()? else {
            return Ok(BatchResult::default());
        };
        let (started, mut batch) = (Instant::now(), BatchResult::default());
        while let Some(Some(report)) = abandon.run_until_cancelled(reports.recv()).await {
            match report {
                Ok(played) => batch.played.push(played),
                Err(fault) => batch.fault = Some(fault),
            }
        }
        if !claim.lane.kind().is_urgent() {
            let count = batch.played.len();
            let fit = count as f64 * SLICE.div_duration_f64(started.elapsed());
            let mut sizes = self.sizes();
            if sizes.len() > 1000 {
                sizes.clear();
            }
            sizes.insert(claim.lane.clone(), (fit as usize).min(8 * count).clamp(1, LARGEST_CLAIM));
        }
        Ok(batch)
    }

    /// Waits out a database that is away or full, so that an outage costs nothing a start.
    pub async fn insist<T, F>(&self, write: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        loop {
            match write().await {
                Err(Error::Unavailable(error)) if !self.stop.is_cancelled() => {
                    tracing::warn!(%error, "results are waiting for the database");
                    self.stop.run_until_cancelled(sleep(PAUSE_AFTER_ERROR)).await;
                }
                done => return done,
            }
        }
    }

    fn sizes(&self) -> MutexGuard<'_, HashMap<Lane, usize>> {
        self.sizes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
