//! Server-sent events that tell a page when to fetch itself again.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{FutureExt, StreamExt, stream};
use stallmanite_arena::{Change, Subscription};

use crate::Streams;
use crate::context::Context;

/// A browser's pages share one stream, which is about all their topics.
const MOST_TOPICS: usize = 64;
/// Changes that come closer together than this are told as one.
const GATHER: Duration = Duration::from_millis(250);
const BEAT: Duration = Duration::from_secs(20);

/// A whole school may be behind one address. A browser that is refused fetches its pages every
/// 15 seconds instead.
pub fn limiter() -> Streams {
    Streams::new(4000, 1000)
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

/// Waits for changes that concern some of the topics, and gives those. `None` means that the server
/// is stopping.
async fn next_changed(changes: &mut Subscription, topics: &[String]) -> Option<Vec<String>> {
    let mut seen = vec![changes.next().await?];
    while !topics.iter().any(|topic| concerns(topic, &seen[0])) {
        seen[0] = changes.next().await?;
    }
    tokio::time::sleep(GATHER).await;
    while let Some(Some(change)) = changes.next().now_or_never() {
        seen.push(change);
    }
    let changed = topics.iter().filter(|topic| seen.iter().any(|change| concerns(topic, change)));
    Some(changed.cloned().collect())
}

/// `about` and each event's data are topics, with spaces between them.
pub async fn stream(State(streams): State<Streams>, context: Context) -> Response {
    let Some(place) = streams.admit(context.peer) else {
        let refusal = "too many live pages are open";
        return (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "15")], refusal).into_response();
    };
    let topics = context.query.value("about").split_whitespace().take(MOST_TOPICS);
    let topics: Vec<String> = topics.map(str::to_owned).collect();
    let state = (context.arena.people.subscribe(&context.caller), topics.clone(), place);
    let changes = stream::unfold(state, async |mut state| {
        next_changed(&mut state.0, &state.1).await.map(|changed| (changed, state))
    });
    // The first event stands for whatever happened while the pages were not listening.
    let events = stream::iter([topics]).chain(changes).map(|changed| {
        Ok::<_, Infallible>(Event::default().event("changed").data(changed.join(" ")))
    });
    let beat = KeepAlive::new().interval(BEAT).event(Event::default().event("beat").data("1"));
    // The header asks nginx not to hold events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(beat)).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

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
