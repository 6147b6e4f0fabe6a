//! Closing a connection while the client is still sending resets it, and the client then sees a
//! broken pipe in place of our 401 or 413. So a body that nobody read is read and thrown away.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::extract::Request;
use futures_util::{Stream, StreamExt};

/// Past either of these, the connection is closed after all.
const MOST_BYTES: usize = 256 << 20;
const LONGEST: Duration = Duration::from_secs(30);

pub(super) async fn drain_when_dropped(request: Request) -> Request {
    if request.body().is_end_stream() {
        return request;
    }
    request.map(|body| Body::from_stream(Draining(Some(body.into_data_stream()))))
}

/// Holds the stream until it has ended.
struct Draining(Option<BodyDataStream>);

impl Stream for Draining {
    type Item = Result<Bytes, axum::Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        let Some(stream) = &mut self.0 else { return Poll::Ready(None) };
        let item = ready!(stream.poll_next_unpin(context));
        if !matches!(item, Some(Ok(_))) {
            self.0 = None;
        }
        Poll::Ready(item)
    }
}

impl Drop for Draining {
    fn drop(&mut self) {
        let Some(mut rest) = self.0.take() else { return };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        runtime.spawn(tokio::time::timeout(LONGEST, async move {
            let mut bytes = 0;
            while bytes < MOST_BYTES
                && let Some(Ok(chunk)) = rest.next().await
            {
                bytes += chunk.len();
            }
        }));
    }
}
