//! A zip archive that is sent as it is written.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Datelike, Timelike, Utc};
use futures_util::{StreamExt, stream};
use stallmanite_types::{Error, Result};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::Chunks;
use crate::threads::blocking;

/// It holds one file at a time, and takes the next only as fast as its reader goes.
pub struct Archive {
    /// Away on another thread while it compresses.
    zip: Option<ZipWriter<StreamWriter<Outbox>>>,
    outbox: Outbox,
    reader: mpsc::Sender<Vec<u8>>,
}

/// What is written and not yet sent.
#[derive(Clone, Default)]
struct Outbox(Arc<Mutex<Vec<u8>>>);

impl Outbox {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Archive {
    /// The archive that `fill` is given and gives back. Dropping the chunks stops it.
    pub fn stream<F>(fill: impl FnOnce(Archive) -> F) -> Chunks
    where
        F: Future<Output = Result<Archive>> + Send + 'static,
    {
        let ((reader, mut written), outbox) = (mpsc::channel(1), Outbox::default());
        let zip = Some(ZipWriter::new_stream(outbox.clone()));
        let filled = Box::pin(fill(Self { zip, outbox, reader }));
        let task = AbortOnDropHandle::new(tokio::spawn(async { filled.await?.finish().await }));
        let failure = stream::once(task).filter_map(|ended| async {
            let error = ended.map_err(Error::internal).flatten().err()?;
            tracing::error!(error = error.detail(), "an archive was cut short");
            Some(Err(error))
        });
        Chunks(stream::poll_fn(move |cx| written.poll_recv(cx)).map(Ok).chain(failure).boxed())
    }

    /// Adds a file that was last changed `at`.
    pub async fn add(&mut self, path: String, bytes: Vec<u8>, at: DateTime<Utc>) -> Result<()> {
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|part| part as u8);
        let at =
            zip::DateTime::from_date_and_time(at.year() as u16, month, day, hour, minute, second);
        let options = SimpleFileOptions::default().last_modified_time(at.unwrap_or_default());
        let mut zip = self.writer()?;
        let write = move || -> io::Result<_> {
            zip.start_file(path, options)?;
            zip.write_all(&bytes).map(|()| zip)
        };
        self.zip = Some(blocking(write).await?.map_err(Error::internal)?);
        self.send().await
    }

    async fn finish(mut self) -> Result<()> {
        self.writer()?.finish().map_err(Error::internal)?;
        self.send().await
    }

    fn writer(&mut self) -> Result<ZipWriter<StreamWriter<Outbox>>> {
        self.zip.take().ok_or_else(|| Error::internal("the archive has already failed"))
    }

    /// In small pieces, so that the file is let go before the next is read.
    async fn send(&mut self) -> Result<()> {
        let written = std::mem::take(&mut *self.outbox.bytes());
        for chunk in written.chunks(256 << 10) {
            self.reader.send(chunk.to_vec()).await.map_err(Error::internal)?;
        }
        Ok(())
    }
}
