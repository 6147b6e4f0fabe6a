//! Blocking work, kept off the async threads.

use std::num::NonZero;
use std::sync::Arc;

use stallmanite_types::{Error, Result};
use tokio::sync::Semaphore;

/// Runs blocking work off the async threads, so many at a time as to bound its memory.
#[derive(Clone)]
pub struct Threads(Arc<Semaphore>);

impl Threads {
    pub fn new(at_most: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Arc::new(Semaphore::new(cores.clamp(2, at_most))))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        // The thread keeps the permit, since it goes on when a client hangs up.
        let permit = self.0.clone().acquire_owned().await.map_err(Error::internal)?;
        blocking(move || (work(), permit).0).await
    }
}

/// Runs blocking work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)
}
