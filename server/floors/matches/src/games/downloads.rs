//! Answers that are too large to make many of at once.

use serde::Serialize;
use stallmanite_cause::Cause;
use stallmanite_ground::streaming::{Chunks, Spool};
use stallmanite_ground::threads::blocking;
use stallmanite_people::caller::Caller;
use stallmanite_referee::{Replay, ReplayError, VerifyError};
use stallmanite_types::{Error, Result};

use crate::Matches;

impl Matches {
    /// What `read` gives, as JSON. Such answers, like a game's logs, are made two at a time.
    pub async fn large_json<T: Serialize + Send + 'static>(
        &self,
        read: impl Future<Output = Result<T>>,
    ) -> Result<Chunks> {
        let turn = self.large_answers.clone().acquire_owned().await.map_err(Error::internal)?;
        let value = read.await?;
        Ok(blocking(move || (Spool::json(&value), turn).0).await??.chunks())
    }

    /// A game as the JSON Lines of `stallmanite export`.
    pub async fn export_game(&self, caller: &Caller, id: i64) -> Result<Spool> {
        let export =
            |replay: Result<Replay, ReplayError>| match replay.map_err(Error::internal)?.export() {
                Ok(lines) => Ok(Ok(vec![lines])),
                Err(VerifyError::Mismatch(problem)) => Ok(Err(Cause::verbatim(problem))),
                Err(error) => Err(Error::internal(error)),
            };
        let made = self.made_from(caller, "export", self.replay(caller, id).await?, export).await?;
        Ok(made.map_err(Error::Conflict)?[0].clone())
    }
}
