use std::sync::LazyLock;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::get;
use futures_util::{StreamExt, stream};
use stallmanite_arena::{Arena, Change, Error};
use stallmanite_cause::Cause;
use stallmanite_site::Streams;

use super::Routes;
use crate::api::callers::{Address, Anyone};
use crate::api::error::Result;

/// The API's open streams in this process. Pages' are counted apart.
static STREAMS: LazyLock<Streams> = LazyLock::new(|| Streams::new(500, 200));

pub(super) fn routes() -> Routes {
    Routes::new().route("/events", get(follow_changes))
}

/// Not in the OpenAPI document: tools that try each of its routes would wait here for ever.
async fn follow_changes(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Address(from): Address,
) -> Result<impl IntoResponse> {
    let place = STREAMS.admit(from).ok_or_else(|| Error::TooMany {
        what: Cause::verbatim("too many open event streams"),
        retry_after: Duration::from_secs(30),
    })?;
    let changes =
        stream::unfold((arena.people.subscribe(&caller), place), |(mut changes, place)| async {
            Some((changes.next().await?, (changes, place)))
        });
    let changes = stream::iter([Change::Missed]).chain(changes);
    let events = changes.map(|change| Event::default().json_data(change));
    // nginx would otherwise hold the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}
