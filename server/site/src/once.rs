//! Forms that must act once: doing it again would replace the secret that they show, or be refused
//! because the first time worked.
//!
//! Such a form carries a key from [`Context::once`]. Sent again, by a double click or a reload, it
//! gets its first answer for a few minutes, and after that a refusal.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use askama::Template;
use askama::filters::HtmlSafe;
use axum::body::{Bytes, to_bytes};
use axum::http::response::Parts;
use axum::response::Response;
use sha2::{Digest, Sha256};
use stallmanite_arena::Error;
use stallmanite_cause::cause;
use tracing::Instrument;

use crate::context::{Context, random_key};
use crate::failure::Answer;

const KEPT_FOR: Duration = Duration::from_secs(300);

type Key = [u8; 32];
/// Locked while the form acts.
type Slot = Arc<tokio::sync::Mutex<Option<(Parts, Bytes)>>>;

fn slots() -> MutexGuard<'static, BTreeMap<Key, Slot>> {
    static SLOTS: Mutex<BTreeMap<Key, Slot>> = Mutex::new(BTreeMap::new());
    SLOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Template)]
#[template(source = r#"<input type="hidden" name="once" value="{{ self.0 }}">"#, ext = "html")]
pub struct OnceKey(String);

impl HtmlSafe for OnceKey {}

impl Context {
    pub fn once(&self) -> OnceKey {
        OnceKey(random_key())
    }
}

/// Answers a form with `act`, unless this visitor has sent the same one before.
pub async fn run<F>(v: Context, act: impl FnOnce(Context) -> F + Send + 'static) -> Answer
where
    F: Future<Output = Answer> + Send + 'static,
{
    // At a second click the browser drops the first request, whose work must go on.
    let answer = tokio::spawn(kept_answer(v, act).in_current_span()).await;
    answer.map_err(|panic| Error::Internal(panic.into()))?
}

fn worked(response: &Response) -> bool {
    response.status().is_success() || response.status().is_redirection()
}

async fn kept_answer<F: Future<Output = Answer>>(
    v: Context,
    act: impl FnOnce(Context) -> F,
) -> Answer {
    let Some(login) = v.caller.login().filter(|_| !v.form.value("once").is_empty()) else {
        return act(v).await;
    };
    // The fields hold the session's token, so no other browser can ask for the answer.
    let sent = serde_json::json!([login, v.form.family("").collect::<Vec<_>>()]);
    let key: Key = Sha256::digest(sent.to_string()).into();
    let slot = slots().entry(key).or_default().clone();
    let mut kept = slot.lock().await;
    if kept.is_none() {
        let response = match first_answer(v, &key, act).await {
            Ok(response) if worked(&response) => response,
            other => {
                slots().remove(&key);
                return other;
            }
        };
        let (parts, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(|error| Error::Internal(error.into()));
        *kept = Some((parts, body?));
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            slots().remove(&key);
        });
    }
    let (parts, body) = kept.clone().expect("the answer was just kept");
    Ok(Response::from_parts(parts, body.into()))
}

async fn first_answer<F: Future<Output = Answer>>(
    v: Context,
    key: &Key,
    act: impl FnOnce(Context) -> F,
) -> Answer {
    let arena = v.arena.clone();
    if !arena.people.first_use(key).await? {
        let cause = cause!("sent-before", "this form was sent before, and has done its work");
        return Err(Error::Conflict(cause).into());
    }
    let answer = act(v).await;
    if !answer.as_ref().is_ok_and(worked) {
        arena.people.forget_use(key).await?;
    }
    answer
}
