//! An answer that waits for its reader compressed, so that a slow one holds no thread and little memory.

use std::io::{self, BufWriter, Cursor, Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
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
            let mut out = BufWriter::with_capacity(CHUNK, encoder());
            serde_json::to_writer(&mut out, value)?;
            out.into_inner()?.finish()
        };
        Ok(Self(write().map_err(Error::internal)?.into()))
    }

    pub fn bytes(bytes: &[u8]) -> Result<Self> {
        let mut out = encoder();
        Ok(Self(out.write_all(bytes).and_then(|()| out.finish()).map_err(Error::internal)?.into()))
    }

    /// What a reader that takes gzip is sent as it is.
    pub fn gzip(&self) -> &Arc<[u8]> {
        &self.0
    }

    pub fn chunks(self) -> Chunks {
        let decoder = GzDecoder::new(Cursor::new(self.0));
        let chunks = stream::try_unfold(decoder, |mut decoder| async move {
            // Nothing here ever waits, and other requests share the thread.
            tokio::task::yield_now().await;
            let mut chunk = Vec::with_capacity(CHUNK);
            let read = (&mut decoder).take(CHUNK as u64).read_to_end(&mut chunk);
            Ok((read.map_err(Error::internal)? > 0).then_some((chunk, decoder)))
        });
        Chunks(chunks.boxed())
    }
}

fn encoder() -> GzEncoder<Vec<u8>> {
    GzEncoder::new(Vec::new(), Compression::new(2))
}
