use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::get;
use futures_util::{StreamExt, stream};
use stallmanite_arena::{Arena, Change, Error};
use stallmanite_cause::Cause;

use super::Routes;
use crate::api::callers::{Address, Anyone};
use crate::api::error::Result;

/// The API's open streams in this process, in all and from one address. Pages' are counted apart.
const MOST_STREAMS: usize = 500;
const MOST_FROM_ONE_ADDRESS: usize = 200;

static STREAMS: Mutex<Vec<IpAddr>> = Mutex::new(Vec::new());

/// One open stream's entry in [`STREAMS`].
struct Place(IpAddr);

impl Place {
    fn take(from: IpAddr) -> Option<Self> {
        let mut streams = STREAMS.lock().unwrap_or_else(PoisonError::into_inner);
        let from_there = streams.iter().filter(|&&address| address == from).count();
        (streams.len() < MOST_STREAMS && from_there < MOST_FROM_ONE_ADDRESS).then(|| {
            streams.push(from);
            Self(from)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut streams = STREAMS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = streams.iter().position(|&address| address == self.0) {
            streams.swap_remove(index);
        }
    }
}

pub(super) fn routes() -> Routes {
    Routes::new().route("/events", get(follow_changes))
}

/// Not in the OpenAPI document: tools that try each of its routes would wait here for ever.
async fn follow_changes(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Address(from): Address,
) -> Result<impl IntoResponse> {
    let place = Place::take(from).ok_or_else(|| Error::TooMany {
        what: Cause::verbatim("too many open event streams"),
        retry_after: Duration::from_secs(30),
    })?;
    let changes = stream::unfold((arena.subscribe(&caller), place), |(mut changes, place)| async {
        Some((changes.next().await?, (changes, place)))
    });
    let changes = stream::iter([Change::Missed]).chain(changes);
    let events = changes.map(|change| Event::default().json_data(change));
    // nginx would otherwise hold the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}
