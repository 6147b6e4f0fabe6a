//! The thread that plays a claim's games, and what it gives way to.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use stallmanite_ground::queue::Pace;
use stallmanite_referee::Watch;
use stallmanite_types::{Error, MatchKind, Result};
use tokio::sync::oneshot;

/// Dropping it stops the game at the end of its turn.
pub(crate) struct GameThread(Arc<Player>);

/// The thread's own side of it.
pub(crate) struct Player {
    pub watch: Watch,
    kind: MatchKind,
    /// The pace, and the thread once it has taken that pace and until it ends.
    running: Mutex<(Pace, Option<system::Thread>)>,
}

impl GameThread {
    pub fn new(kind: MatchKind, pace: Pace) -> Self {
        Self(Arc::new(Player { watch: Watch::default(), kind, running: Mutex::new((pace, None)) }))
    }

    pub fn watch(&self) -> &Watch {
        &self.0.watch
    }

    /// It gives what `work` does, and the CPU time that it took.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Player) -> T + Send + 'static,
    ) -> Result<(T, Duration)> {
        let (player, (done, answer)) = (self.0.clone(), oneshot::channel());
        let play = move || {
            let made = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&player)));
            player.change(|running| running.1 = None);
            made.map(|made| done.send((made, cpu_time())).ok()).ok();
        };
        let started = std::thread::Builder::new().name("games".into()).spawn(play);
        started.map_err(|error| Error::Unavailable(error.into()))?;
        answer.await.map_err(|_| Error::internal("the referee panicked"))
    }

    pub fn slow_to(&self, pace: Pace) {
        self.0.change(|running| running.0 = pace);
    }
}

impl Drop for GameThread {
    fn drop(&mut self) {
        self.0.watch.stop();
    }
}

impl Player {
    /// To call once the bots are loaded, since faster work may wait for the same ones.
    pub fn take_its_pace(&self) {
        self.change(|running| running.1 = Some(system::this_thread()));
    }

    fn change(&self, change: impl FnOnce(&mut (Pace, Option<system::Thread>))) {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut running);
        if let (pace, Some(thread)) = *running {
            system::lower(thread, niceness(self.kind, pace));
        }
    }
}

/// Five steps give a thread a third of the share. A challenge is for fun, and goes with a final.
fn niceness(kind: MatchKind, pace: Pace) -> i32 {
    match pace {
        Pace::Prompt if kind != MatchKind::Challenge => 0,
        Pace::Prompt | Pace::Common => 9,
        Pace::Spare => 16,
        Pace::Idle => 19,
    }
}

/// What the calling thread has used.
pub(crate) fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(target_os = "linux")]
mod system {
    pub use rustix::process::Pid as Thread;
    pub use rustix::thread::gettid as this_thread;

    /// A priority that cannot be set only makes the shares less fair.
    pub fn lower(thread: Thread, niceness: i32) {
        if rustix::process::getpriority_process(Some(thread)).is_ok_and(|now| now < niceness) {
            rustix::process::setpriority_process(Some(thread), niceness).ok();
        }
        if niceness == 19 {
            let none = libc::sched_param { sched_priority: 0 };
            // SAFETY: the call only reads `none`.
            unsafe { libc::sched_setscheduler(thread.as_raw_pid(), libc::SCHED_IDLE, &none) };
        }
    }
}

/// Only Linux has a priority for each thread.
#[cfg(not(target_os = "linux"))]
mod system {
    pub type Thread = ();

    pub fn this_thread() {}

    pub fn lower(_: Thread, _: i32) {}
}
