//! What is made by playing a replay through its rules: frames and exports. That can take seconds, and
//! a whole class may ask at once, so each is made once, and each reader has a share of the CPU.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use stallmanite_cause::{Cause, cause};
use stallmanite_ground::streaming::Spool;
use stallmanite_ground::threads::Threads;
use stallmanite_people::caller::Caller;
use stallmanite_referee::{Digest, Replay, ReplayError};
use stallmanite_types::{Error, Result};
use tokio::sync::OnceCell;

use crate::Matches;
use crate::playing::thread::cpu_time;

/// Past either, what was least lately read is dropped. The bytes are compressed ones.
const MOST_KEPT: usize = 2000;
const MOST_KEPT_BYTES: usize = 96 << 20;
/// A reader who has caused a second of work must wait so many for it, once past the limit.
const SECONDS_PER_SECOND: u32 = 4;

/// Its parts, or why it can never be made.
pub type Made = Result<Arc<[Spool]>, Cause>;

type Key = (&'static str, Digest);

pub(crate) struct Rereading {
    /// The latest first.
    kept: Mutex<VecDeque<(Key, Arc<OnceCell<Made>>)>>,
    /// When each account will have paid for its work. All who are signed out are one reader.
    readers: Mutex<HashMap<Option<i64>, Arc<tokio::sync::Mutex<Instant>>>>,
    threads: Threads,
}

impl Rereading {
    pub fn new() -> Self {
        Self { kept: Mutex::default(), readers: Mutex::default(), threads: Threads::new(2) }
    }

    fn place_for(&self, key: Key) -> Arc<OnceCell<Made>> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|(other, _)| *other == key).and_then(|at| kept.remove(at));
        let place = known.map(|(_, place)| place).unwrap_or_default();
        kept.push_front((key, place.clone()));
        place
    }

    fn trim(&self) {
        let (mut kept, mut bytes) = (self.kept.lock().unwrap_or_else(PoisonError::into_inner), 0);
        kept.truncate(MOST_KEPT);
        kept.retain(|(_, place)| {
            let parts = place.get().into_iter().flatten().flat_map(|parts| parts.iter());
            bytes += parts.map(|part| part.gzip().len()).sum::<usize>();
            bytes <= MOST_KEPT_BYTES
        });
    }

    fn reader(&self, caller: &Caller) -> Arc<tokio::sync::Mutex<Instant>> {
        let mut readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = readers.entry(caller.user().ok().map(|user| user.id));
        reader.or_insert_with(|| Arc::new(Instant::now().into())).clone()
    }
}

impl Matches {
    /// What `make` makes of a replay's `file`, which the caller has the right to read. `kind` names `make`.
    pub async fn made_from(
        &self,
        caller: &Caller,
        kind: &'static str,
        file: Vec<u8>,
        make: impl FnOnce(Result<Replay, ReplayError>) -> Result<Result<Vec<Vec<u8>>, Cause>>
        + Send
        + 'static,
    ) -> Result<Made> {
        let place = self.rereading.place_for((kind, Digest::of(&file)));
        if let Some(made) = place.get() {
            return Ok(made.clone());
        }
        let mut paid_at = self.rereading.reader(caller).lock_owned().await;
        let free = Duration::from_secs(self.people.limits.rereading_seconds.into());
        let wait = paid_at.saturating_duration_since(Instant::now() + free * SECONDS_PER_SECOND);
        if !wait.is_zero() && !place.initialized() {
            self.rereading.trim();
            let what = cause!("many-games-read", "too many games were drawn or exported");
            return Err(Error::TooMany { what, retry_after: wait + Duration::from_secs(1) });
        }
        let matches = self.clone();
        // In a task of its own, so that a reader who hangs up does not let the next start again.
        let once = tokio::spawn(async move {
            let work = async {
                let replay = matches.people.read_replay(&file).await?;
                let make = move || {
                    let before = cpu_time();
                    let spool =
                        |parts: Vec<Vec<u8>>| parts.iter().map(|it| Spool::bytes(it)).collect();
                    let made = make(replay).and_then(|made| match made {
                        Ok(parts) => Result::map(spool(parts), Ok),
                        Err(cause) => Ok(Err(cause)),
                    });
                    *paid_at =
                        Instant::now().max(*paid_at) + (cpu_time() - before) * SECONDS_PER_SECOND;
                    made
                };
                matches.rereading.threads.run(make).await?
            };
            let made = place.get_or_try_init(|| work).await.cloned();
            matches.rereading.trim();
            made
        });
        once.await.map_err(Error::internal)?
    }
}
