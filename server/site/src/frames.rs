//! A replay's frames. Those of a package run its rules again, which can take seconds, and a whole
//! class may open the same game at once.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use stallmanite_arena::{Arena, Error};
use stallmanite_referee::{Digest, Replay};
use stallmanite_viewer::DamagedReplay;

const MOST_KEPT_BYTES: usize = 96 << 20;

/// By the replay's SHA-256, the latest first. Only someone who has the replay gets its frames.
static KEPT: Mutex<VecDeque<(Digest, Bytes)>> = Mutex::new(VecDeque::new());
/// Spectators leave the other cores to the games.
static DRAWING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

type Frames = Result<Bytes, DamagedReplay>;

pub async fn draw(arena: &Arena, file: &[u8]) -> Result<Frames, Error> {
    let replay = match arena.people.read_replay(file).await? {
        Ok(replay) => replay,
        Err(error) => return Ok(Err(error.into())),
    };
    if replay.description().sha256().is_none() {
        return blocking(move || frames_of(&replay)).await;
    }
    let key = Digest::of(file);
    if let Some(frames) = find(key) {
        return Ok(Ok(frames));
    }
    // The thread keeps the turn, since it goes on when a visitor hangs up.
    let turn = DRAWING.lock().await;
    blocking(move || {
        let _turn = turn;
        find(key).map_or_else(|| frames_of(&replay).inspect(|frames| keep(key, frames.clone())), Ok)
    })
    .await
}

fn frames_of(replay: &Replay) -> Frames {
    stallmanite_viewer::frames_of(replay).map(Bytes::from)
}

async fn blocking(work: impl FnOnce() -> Frames + Send + 'static) -> Result<Frames, Error> {
    tokio::task::spawn_blocking(work).await.map_err(|panic| Error::Internal(panic.into()))
}

fn kept() -> MutexGuard<'static, VecDeque<(Digest, Bytes)>> {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find(key: Digest) -> Option<Bytes> {
    kept().iter().find(|(known, _)| *known == key).map(|(_, frames)| frames.clone())
}

fn keep(key: Digest, frames: Bytes) {
    let mut kept = kept();
    kept.push_front((key, frames));
    while kept.iter().map(|(_, frames)| frames.len()).sum::<usize>() > MOST_KEPT_BYTES {
        kept.pop_back();
    }
}
