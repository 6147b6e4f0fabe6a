//! One process's workers: each draws a ticket, claims matches, plays them and records them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use stallmanite_ground::jobs::insist;
use stallmanite_ground::queue::Lane;
use stallmanite_referee::Referee;
use stallmanite_types::{Error, MatchKind, Result};
use tokio::sync::RwLock;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::claim::{Claim, Drawn, Failure, RENEWAL};
use super::play::{self, PlayedMatch, SLICE};
use super::record::record;
use crate::Matches;

const LARGEST_CLAIM: usize = 256;

#[derive(Clone)]
pub struct WorkerPool {
    matches: Matches,
    stop: CancellationToken,
    /// How many matches of each lane made a slice, last time.
    sizes: Arc<Mutex<HashMap<Lane, usize>>>,
    games: Arc<AtomicUsize>,
    /// By metering, for the matches that an earlier release scheduled.
    earlier_referees: Arc<Mutex<HashMap<u32, Arc<Referee>>>>,
    /// Shared while playing, but held alone for a match's last start.
    floor: Arc<RwLock<()>>,
}

/// What came of a claim.
#[derive(Default)]
struct BatchResult {
    played: Vec<PlayedMatch>,
    fault: Option<Failure>,
}

impl WorkerPool {
    pub fn new(matches: Matches, stop: CancellationToken) -> Self {
        Self {
            matches,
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

    /// Takes one turn at a lane. If that empties a lane of a ladder, it returns the contest's id.
    pub async fn work(&self, lane: &Lane) -> Result<Option<i64>> {
        let size = self.sizes().get(lane).copied().unwrap_or(1);
        let company = self.floor.read().await;
        let mut drawn = Claim::take(&self.matches, lane, size, false).await?;
        let _solitude;
        if let Drawn::LastStart = drawn {
            drop(company);
            _solitude = self.floor.write().await;
            drawn = Claim::take(&self.matches, lane, 1, true).await?;
        }
        let Drawn::Claim(claim) = drawn else { return Ok(None) };
        let abandon = self.stop.child_token();
        let _also_if_dropped = abandon.clone().drop_guard();
        let has_more = tokio::select! {
            done = self.play_and_record(&claim, abandon.clone()) => done?,
            () = self.hold(&claim, &abandon) => true,
        };
        Ok((!has_more && lane.kind() == MatchKind::Ladder).then(|| claim.matches[0].contest_id))
    }

    /// Renews the lease for as long as it is polled.
    async fn hold(&self, claim: &Claim, abandon: &CancellationToken) {
        loop {
            sleep(RENEWAL).await;
            if let Ok(false) = claim.renew(&self.matches).await {
                abandon.cancel();
            }
        }
    }

    /// It says whether the lane has more matches waiting.
    async fn play_and_record(&self, claim: &Claim, abandon: CancellationToken) -> Result<bool> {
        let BatchResult { played, mut fault } = match self.play(claim, abandon).await {
            Ok(batch) => batch,
            Err(Error::Unavailable(_)) => BatchResult::default(),
            Err(error) => {
                let fault = Some(Failure::of_host(claim.matches[0].id, error.detail()));
                BatchResult { played: vec![], fault }
            }
        };
        if let Some(first) = played.first() {
            match insist(&self.stop, || record(&self.matches, claim, &played)).await {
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
            insist(&self.stop, || claim.hand_back(&self.matches, fault.as_ref())).await?;
        }
        let used = played.iter().map(|each| each.cpu.as_secs_f64()).sum();
        claim.lane.settle(&mut *self.matches.db.connection().await?, claim.deposit, used).await
    }

    fn referee_for(&self, lane: &Lane) -> Result<Arc<Referee>> {
        let current = &self.matches.people.referee;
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
            play::start(&self.matches, self.referee_for(&claim.lane)?, claim, abandon.clone());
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

    fn sizes(&self) -> MutexGuard<'_, HashMap<Lane, usize>> {
        self.sizes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
