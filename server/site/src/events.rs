//! Server-sent events that tell a page when to fetch itself again.

use std::collections::HashMap;
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{FutureExt, StreamExt, stream};
use stallmanite_arena::{Change, Subscription};

use crate::context::Context;

/// Open streams from one address: ten visible windows each for a classroom of 100. Past this
/// limit or the next, a stream is refused and its page fetches itself every 15 seconds instead.
const MOST_PER_ADDRESS: usize = 1000;
const MOST_IN_ALL: usize = 4000;

/// Changes that come closer together than this are told as one.
const GATHER: Duration = Duration::from_millis(250);
const BEAT: Duration = Duration::from_secs(20);

/// The count of open streams by address.
#[derive(Clone, Default)]
pub struct Streams(Arc<Mutex<HashMap<IpAddr, usize>>>);

/// One stream's place in the count, given back when dropped.
struct Place(Streams, IpAddr);

impl Streams {
    fn admit(&self, peer: IpAddr) -> Option<Place> {
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let from_peer = open.get(&peer).copied().unwrap_or(0);
        (from_peer < MOST_PER_ADDRESS && open.values().sum::<usize>() < MOST_IN_ALL).then(|| {
            open.insert(peer, from_peer + 1);
            Place(self.clone(), peer)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(count @ 2..) = open.remove(&self.1) {
            open.insert(self.1, count - 1);
        }
    }
}

/// Whether a page about `topic` shows anything that `change` may have touched.
fn concerns(topic: &str, change: &Change) -> bool {
    let (kind, name) = topic.split_once(':').unwrap_or((topic, ""));
    match (kind, change) {
        (_, Change::Missed)
        | ("queue", Change::Queue)
        | ("contests", Change::Contest { .. } | Change::Leaderboard { .. })
        | ("tournaments", Change::Contest { .. } | Change::Tournament { .. }) => true,
        (
            "contest",
            Change::Contest { contest }
            | Change::Leaderboard { contest }
            | Change::Tournament { contest, .. }
            | Change::Match { contest, .. }
            | Change::HandIn { contest, .. },
        ) => contest == name,
        ("tournament", Change::Tournament { id, .. }) => name.parse() == Ok(*id),
        _ => false,
    }
}

/// Waits for a change that concerns the topic. `None` means that the server is stopping.
async fn next_change(changes: &mut Subscription, topic: &str) -> Option<()> {
    while !concerns(topic, &changes.next().await?) {}
    tokio::time::sleep(GATHER).await;
    while let Some(Some(_)) = changes.next().now_or_never() {}
    Some(())
}

pub async fn stream(State(streams): State<Streams>, context: Context) -> Response {
    let Some(place) = streams.admit(context.peer) else {
        let refusal = "too many live pages are open";
        return (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "15")], refusal).into_response();
    };
    let state =
        (context.arena.subscribe(&context.caller), context.query.value("about").to_owned(), place);
    let changes = stream::unfold(state, async |mut state| {
        next_change(&mut state.0, &state.1).await.map(|()| ((), state))
    });
    // The first event stands for whatever happened while the page was not listening.
    let events = stream::iter([()])
        .chain(changes)
        .map(|()| Ok::<_, Infallible>(Event::default().event("changed").data("1")));
    let beat = KeepAlive::new().interval(BEAT).event(Event::default().event("beat").data("1"));
    // The header asks nginx not to hold events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(beat)).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_address_leaves_room_for_others_and_frees_its_places() {
        let streams = Streams::default();
        let fill = |host: u8| {
            std::iter::from_fn(|| streams.admit([192, 0, 2, host].into())).collect::<Vec<_>>()
        };
        let mut places = [1, 2, 3, 4, 5].map(fill);
        assert_eq!(places.each_ref().map(Vec::len), [1000, 1000, 1000, 1000, 0]);
        places[0].truncate(990);
        assert_eq!(fill(5).len(), 10);
        drop(places);
        assert!(streams.0.lock().unwrap().is_empty());
    }

    #[test]
    fn a_page_hears_only_of_its_own_subject() {
        let change = Change::Tournament { contest: "cup".into(), id: 7 };
        for topic in ["contest:cup", "tournament:7", "tournaments"] {
            assert!(concerns(topic, &change), "{topic}");
        }
        for topic in ["contest:other", "tournament:8", "queue", "contests", ""] {
            assert!(!concerns(topic, &change), "{topic}");
            assert!(concerns(topic, &Change::Missed), "{topic}");
        }
    }
}
