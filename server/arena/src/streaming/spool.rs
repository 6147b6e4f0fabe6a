//! JSON that waits for its reader compressed, so that a slow one holds no thread and little memory.

use std::io::{self, BufWriter, Cursor, Read};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use stallmanite_cause::Cause;
use stallmanite_referee::VerifyError;

use super::Chunks;
use crate::arena::blocking;
use crate::{Arena, Caller, Error, Result};

const CHUNK: usize = 64 << 10;

#[derive(Clone)]
pub(crate) struct Spool(Arc<[u8]>);

impl Spool {
    /// It blocks.
    pub fn json(value: &impl Serialize) -> Result<Self> {
        let write = || -> io::Result<Vec<u8>> {
            let mut out = BufWriter::with_capacity(CHUNK, zstd::Encoder::new(Vec::new(), 1)?);
            serde_json::to_writer(&mut out, value)?;
            out.into_inner()?.finish()
        };
        Ok(Self(write().map_err(Error::internal)?.into()))
    }

    pub fn bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(zstd::encode_all(bytes, 1).map_err(Error::internal)?.into()))
    }

    pub fn chunks(self) -> Result<Chunks> {
        let decoder = zstd::Decoder::with_buffer(Cursor::new(self.0)).map_err(Error::internal)?;
        let chunks = stream::try_unfold(decoder, |mut decoder| async move {
            // Nothing here ever waits, and other requests share the thread.
            tokio::task::yield_now().await;
            let mut chunk = Vec::with_capacity(CHUNK);
            let read = (&mut decoder).take(CHUNK as u64).read_to_end(&mut chunk);
            Ok((read.map_err(Error::internal)? > 0).then_some((chunk, decoder)))
        });
        Ok(Chunks(chunks.boxed()))
    }
}

impl Arena {
    /// What `read` gives, as JSON. Such answers, like a game's logs, are made two at a time.
    pub async fn large_json<T: Serialize + Send + 'static>(
        &self,
        read: impl Future<Output = Result<T>>,
    ) -> Result<Chunks> {
        let turn = self.0.large_answers.clone().acquire_owned().await.map_err(Error::internal)?;
        let value = read.await?;
        blocking(move || (Spool::json(&value), turn).0).await??.chunks()
    }

    /// A game as the JSON Lines of `stallmanite export`. It takes its turn with those answers.
    pub async fn export_game(&self, caller: &Caller, id: i64) -> Result<Chunks> {
        let replay =
            self.read_replay(&self.replay(caller, id).await?).await?.map_err(Error::internal)?;
        let turn = self.0.large_answers.clone().acquire_owned().await.map_err(Error::internal)?;
        let export = move || match replay.export() {
            Ok(lines) => Spool::bytes(&lines),
            Err(VerifyError::Mismatch(problem)) => Err(Error::Conflict(Cause::verbatim(problem))),
            Err(error) => Err(Error::internal(error)),
        };
        blocking(move || (export(), turn).0).await??.chunks()
    }
}
