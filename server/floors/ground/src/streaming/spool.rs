//! JSON that waits for its reader compressed, so that a slow one holds no thread and little memory.

use std::io::{self, BufWriter, Cursor, Read};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use stallmanite_types::{Error, Result};

use super::Chunks;

const CHUNK: usize = 64 << 10;

#[derive(Clone)]
pub struct Spool(Arc<[u8]>);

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
