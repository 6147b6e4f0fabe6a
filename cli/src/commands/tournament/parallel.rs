//! Work on many threads whose outcome does not depend on their number.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result};

const MAX_THREADS: i64 = 1024;

#[derive(Clone, Copy, clap::Args)]
pub struct Threads {
    /// Games to play at once; the results do not depend on it [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

struct Queue<T, C> {
    started: usize,
    consumed: usize,
    /// Results that came before their turn.
    early: BTreeMap<usize, Result<T>>,
    consume: C,
    ended: Option<Result<()>>,
}

impl Threads {
    /// Runs `work` on `0..count` and hands the results to `consume` in that order, until it breaks
    /// or one of them fails.
    pub fn in_order<T: Send>(
        self,
        count: usize,
        work: impl Fn(usize) -> Result<T> + Sync,
        consume: impl FnMut(usize, T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or_else(cores, usize::from).min(count);
        let queue = Queue { started: 0, consumed: 0, early: BTreeMap::new(), consume, ended: None };
        let queue = Mutex::new(queue);
        let lock = || queue.lock().expect("another thread panicked");
        let worker = || {
            let mut done = None;
            while let Some(index) = { lock().exchange(done.take(), count) } {
                done = Some((index, work(index)));
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, worker) {
                    lock().ended =
                        Some(Err(error).context("cannot start a thread: lower --threads"));
                    break;
                }
            }
            worker();
        });
        lock().ended.take().unwrap_or(Ok(()))
    }
}

impl<T, C: FnMut(usize, T) -> ControlFlow<()>> Queue<T, C> {
    /// Takes a thread's last result and gives it the next index.
    fn exchange(&mut self, done: Option<(usize, Result<T>)>, count: usize) -> Option<usize> {
        self.early.extend(done);
        while self.ended.is_none()
            && let Some(result) = self.early.remove(&self.consumed)
        {
            self.ended = match result.map(|value| (self.consume)(self.consumed, value)) {
                Ok(flow) => flow.is_break().then_some(Ok(())),
                Err(error) => Some(Err(error)),
            };
            self.consumed += 1;
        }
        self.started += 1;
        (self.ended.is_none() && self.started <= count).then(|| self.started - 1)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn threads_work_at_once_and_results_come_in_order_up_to_the_first_failure() {
        let all_started = Barrier::new(4);
        let work = |index: usize| {
            if index < 4 {
                all_started.wait();
            }
            anyhow::ensure!(index < 50, "{index} failed");
            Ok(index)
        };
        let mut seen = Vec::new();
        let ended = Threads { threads: Some(4) }.in_order(100, work, |_, value| {
            seen.push(value);
            ControlFlow::Continue(())
        });
        assert_eq!(ended.unwrap_err().to_string(), "50 failed");
        assert!(seen.into_iter().eq(0..50));
    }
}
