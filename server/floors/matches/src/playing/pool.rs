//! One process's workers: each draws a ticket, claims work, plays it and records it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use stallmanite_ground::jobs::insist;
use stallmanite_ground::queue::{ALLOWANCE, Pace};
use stallmanite_people::contests::engines;
use stallmanite_referee::Referee;
use stallmanite_types::{Error, MatchKind, Result};
use tokio::sync::{RwLock, mpsc};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::claim::{Claim, Turn};
use super::failures::{Failure, MOST_STARTS, give_up};
use super::play::{self, PlayedMatch, SLICE};
use super::record::record;
use super::thread::GameThread;
use crate::Matches;

const LARGEST_CLAIM: usize = 256;
/// How often a claim is checked for having been cancelled or paused.
const GLANCE: Duration = Duration::from_millis(400);
const WORKER_DIED: &str = "the worker stopped while playing this match";

#[derive(Clone)]
pub struct WorkerPool {
    matches: Matches,
    stop: CancellationToken,
    /// How many matches of each lane made a slice, last time.
    sizes: Arc<Mutex<HashMap<i64, usize>>>,
    games: Arc<AtomicUsize>,
    /// By metering, for the matches that an earlier release scheduled.
    earlier_referees: Arc<Mutex<HashMap<u32, Arc<Referee>>>>,
    /// Shared while playing, but held alone for a last start.
    floor: Arc<RwLock<()>>,
}

/// What came of a claim.
#[derive(Default)]
struct Outcome {
    /// CPU seconds.
    used: f64,
    games: usize,
    fault: Option<Failure>,
    /// Whether all of it has its result.
    is_whole: bool,
}

impl WorkerPool {
    pub fn new(matches: Matches, stop: CancellationToken) -> Self {
        let (sizes, games, earlier_referees, floor) = Default::default();
        Self { matches, stop, sizes, games, earlier_referees, floor }
    }

    /// The games recorded so far.
    pub fn games(&self) -> usize {
        self.games.load(Ordering::Relaxed)
    }

    /// Takes one turn at a lane. If that empties a lane of a ladder, it returns the contest's id.
    /// After an error the job still holds its work, and must be run again.
    pub async fn work(&self, turn: &Turn) -> Result<Option<i64>> {
        let db = &self.matches.db;
        let size = self.sizes().get(&turn.ticket.lane_id).copied().unwrap_or(1);
        let Some(claim) = Claim::take(db, turn, size).await? else { return Ok(None) };
        let Outcome { used, games, fault, is_whole } = match claim.was_tried_alone() {
            true => self.abandon_for_good(&claim).await?,
            false => self.attend(&claim).await?,
        };
        if !is_whole {
            insist(&self.stop, || claim.hand_back(db, fault.as_ref().map(|it| it.match_id)))
                .await?;
        }
        let has_more = claim.settle(db, used, games).await?;
        if let Some(Failure { match_id, error, is_the_games }) = fault {
            if !is_the_games && claim.start < MOST_STARTS {
                return Err(Error::internal(error));
            }
            let mut tx = db.begin().await?;
            give_up(&mut tx, match_id, &error).await?;
            tx.commit().await?;
        }
        let lane = &claim.lane.lane;
        Ok((!has_more && lane.kind == MatchKind::Ladder).then_some(lane.contest_id))
    }

    async fn abandon_for_good(&self, claim: &Claim) -> Result<Outcome> {
        if let Some(id) = claim.run_id() {
            self.matches.fail_run(id, WORKER_DIED).await?;
        }
        let fault = claim.matches.first().map(|it| Failure::of_host(it.id, WORKER_DIED.into()));
        Ok(Outcome { fault, ..Outcome::default() })
    }

    /// Plays a claim, for as long as it is wanted.
    async fn attend(&self, claim: &Claim) -> Result<Outcome> {
        // A crash costs a start to all that its process was playing, so the last is made with nothing
        // else running: only the culprit then fails.
        let (_company, _solitude);
        if claim.start < MOST_STARTS {
            _company = self.floor.read().await;
        } else {
            _solitude = self.floor.write().await;
            claim.begin_last_start(&self.matches.db).await?;
        }
        let (kind, began) = (claim.lane.lane.kind, Instant::now());
        let (thread, abandon) = (GameThread::new(kind, claim.lane.pace()), self.stop.child_token());
        let watch = async {
            loop {
                sleep(GLANCE).await;
                if let Ok(false) = claim.is_wanted(&self.matches.db).await {
                    abandon.cancel();
                }
                if kind.is_urgent() && claim.lane.recent + began.elapsed().as_secs_f64() > ALLOWANCE
                {
                    thread.slow_to(Pace::Spare);
                }
            }
        };
        let play = async {
            match claim.run_id() {
                Some(id) => self.play_run(id, &thread, &abandon).await,
                None => self.play_matches(claim, &thread, &abandon).await,
            }
        };
        let mut outcome = tokio::select! {
            done = play => done?,
            never = watch => never,
        };
        // Or work that is always cancelled at the last moment would be free.
        if abandon.is_cancelled() && !self.stop.is_cancelled() && kind.is_urgent() {
            outcome.used = began.elapsed().as_secs_f64();
        }
        Ok(outcome)
    }

    async fn play_run(
        &self,
        id: i64,
        thread: &GameThread,
        abandon: &CancellationToken,
    ) -> Result<Outcome> {
        match abandon.run_until_cancelled(self.matches.take_run(id, thread)).await {
            Some(Ok(used)) => {
                Ok(Outcome { used: used.as_secs_f64(), games: 1, fault: None, is_whole: true })
            }
            None | Some(Err(Error::Unavailable(_))) => Ok(Outcome::default()),
            Some(Err(error)) => Err(error),
        }
    }

    async fn play_matches(
        &self,
        claim: &Claim,
        thread: &GameThread,
        abandon: &CancellationToken,
    ) -> Result<Outcome> {
        let (began, (reports, mut reported)) = (Instant::now(), mpsc::unbounded_channel());
        let play = async {
            play::play(&self.matches, self.referee_for(claim)?, claim, thread, reports).await
        };
        let mut fault = match abandon.run_until_cancelled(play).await {
            None | Some(Ok(()) | Err(Error::Unavailable(_))) => None,
            Some(Err(error)) => Some(Failure::of_host(claim.matches[0].id, error.detail())),
        };
        let mut played: Vec<PlayedMatch> = Vec::new();
        while let Ok(report) = reported.try_recv() {
            report.map_or_else(|failure| fault = Some(failure), |done| played.push(done));
        }
        if !claim.lane.lane.kind.is_urgent() {
            self.note_size(claim.lane.id, played.len(), began.elapsed());
        }
        let mut games = 0;
        if let Some(first) = played.first() {
            match insist(&self.stop, || record(&self.matches, claim, &played)).await {
                Ok(recorded) => games = recorded,
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(error) => fault = Some(Failure::of_host(first.id, error.detail())),
            }
        }
        self.games.fetch_add(games, Ordering::Relaxed);
        if let Some(Failure { match_id, error, is_the_games: false }) = &fault {
            tracing::warn!(
                match_id,
                error,
                "the host failed at a match, which counts against no bot"
            );
            metrics::counter!("stallmanite_host_faults_total").increment(1);
        }
        let used = played.iter().map(|each| each.cpu.as_secs_f64()).sum();
        let is_whole = fault.is_none() && played.len() == claim.matches.len();
        Ok(Outcome { used, games, fault, is_whole })
    }

    fn referee_for(&self, claim: &Claim) -> Result<Arc<Referee>> {
        let current = &self.matches.people.referee;
        let metering = engines().find(|(name, _)| *name == claim.lane.lane.engine).map(|it| it.1);
        let earlier = metering.filter(|&it| Some(it) != Referee::meterings().next());
        let Some(metering) = earlier else { return Ok(current.clone()) };
        let mut referees = self.earlier_referees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(referee) = referees.get(&metering) {
            return Ok(referee.clone());
        }
        let referee = Arc::new(current.for_metering(metering).map_err(Error::internal)?);
        Ok(referees.entry(metering).or_insert(referee).clone())
    }

    fn note_size(&self, lane_id: i64, played: usize, took: Duration) {
        let (fit, mut sizes) = (played as f64 * SLICE.div_duration_f64(took), self.sizes());
        if sizes.len() > 1000 {
            sizes.clear();
        }
        sizes.insert(lane_id, (fit as usize).min(8 * played).clamp(1, LARGEST_CLAIM));
    }

    fn sizes(&self) -> MutexGuard<'_, HashMap<i64, usize>> {
        self.sizes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
