//! Answers that may be too large to hold whole, sent a piece at a time.

mod archive;
mod spool;

use std::pin::Pin;
use std::task::{Context, Poll};

pub use archive::Archive;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, TryStreamExt};
pub use spool::Spool;
use stallmanite_types::Result;

/// A file's bytes, in order. After an error, what came before is not a whole file.
pub struct Chunks(BoxStream<'static, Result<Vec<u8>>>);

impl Chunks {
    /// The whole file, in memory.
    pub async fn whole(self) -> Result<Vec<u8>> {
        self.try_concat().await
    }
}

impl Stream for Chunks {
    type Item = Result<Vec<u8>>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        self.0.poll_next_unpin(context)
    }
}
