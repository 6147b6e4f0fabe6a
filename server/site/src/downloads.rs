//! Files that pages link to or load. Unlike the API's, they refuse with a page.

use axum::Router;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use stallmanite_arena::Error;
use stallmanite_referee::{Journal, Replay, ReplayError};
use stallmanite_viewer::frames_in_parts;

use crate::context::Context;
use crate::failure::{Failure, Problem};
use crate::{Download, JsonChunks};

const BYTES: &str = "application/octet-stream";

pub type Saved = Result<Download, Failure>;

pub fn router() -> Router {
    Router::new()
        .route("/starters/{game}/{language}", get(starter))
        .route("/game-packages/{name}/download", get(package))
        .route("/contests/{slug}/leaderboard.csv", get(leaderboard))
        .route("/contests/{slug}/sources.zip", get(sources))
        .route("/contests/{slug}/bots/{name}/versions/{version}/module", get(module))
        .route("/contests/{slug}/bots/{name}/versions/{version}/source", get(source))
        .route("/tournaments/{id}/standings.csv", get(standings))
        .route("/games/{id}/replay", get(replay))
        .route("/games/{id}/frames", get(frames))
        .route("/games/{id}/journals", get(journals))
        .route("/runs/{id}/frames", get(run_frames))
        .route("/runs/{id}/journals", get(run_journals))
}

pub fn spreadsheet(v: &Context, stem: &str, table: &[u8]) -> Saved {
    Ok(Download::csv(stem, crate::spreadsheet::localise(table, v.language)?))
}

async fn starter(Path((game, language)): Path<(String, String)>, v: Context) -> Saved {
    Ok(Download::starter_in(&v.game_named(&game).await?, &language, v.language)?)
}

async fn package(Path(name): Path<String>, v: Context) -> Saved {
    Ok(Download::package(
        v.arena.people.package_zip(&v.caller, &name, v.query.number("version")?).await?,
    ))
}

async fn leaderboard(Path(slug): Path<String>, v: Context) -> Saved {
    let table = v.arena.reports.leaderboard_csv(&v.caller, &slug).await?;
    spreadsheet(&v, &format!("{slug}-leaderboard"), &table)
}

async fn sources(Path(slug): Path<String>, v: Context) -> Saved {
    Ok(Download::sources(&v.arena, &v.caller, &slug).await?)
}

type Version = Path<(String, String, i32)>;

async fn module(Path((slug, name, version)): Version, v: Context) -> Saved {
    Ok(Download::module(&name, v.arena.entries.module(&v.caller, &slug, &name, version).await?))
}

async fn source(Path((slug, name, version)): Version, v: Context) -> Saved {
    Ok(Download::file(v.arena.entries.source(&v.caller, &slug, &name, version).await?))
}

async fn standings(Path(id): Path<i64>, v: Context) -> Saved {
    spreadsheet(
        &v,
        &format!("tournament-{id}"),
        &v.arena.reports.standings_csv(&v.caller, id).await?,
    )
}

async fn replay(Path(id): Path<i64>, v: Context) -> Saved {
    Ok(Download::replay("game", id, v.arena.matches.replay(&v.caller, id).await?))
}

/// The viewer shows a refusal's plain text.
fn tell_viewer(v: &Context, error: &Error) -> Response {
    let problem = Problem::of(error, v.language);
    (problem.status, problem.text).into_response()
}

async fn frames(Path(id): Path<i64>, asked: HeaderMap, v: Context) -> Response {
    let replay = v.arena.matches.replay(&v.caller, id).await.map(|file| (file, false));
    send_frames(&v, replay, &asked).await.unwrap_or_else(|error| tell_viewer(&v, &error))
}

async fn run_frames(Path(id): Path<i64>, asked: HeaderMap, v: Context) -> Response {
    let replay = v.arena.matches.run_so_far(&v.caller, id).await;
    send_frames(&v, replay, &asked).await.unwrap_or_else(|error| tell_viewer(&v, &error))
}

/// `replay` is a file, and whether its game is still being played.
async fn send_frames(
    v: &Context,
    replay: Result<(Vec<u8>, bool), Error>,
    asked: &HeaderMap,
) -> Result<Response, Error> {
    let (file, is_unfinished) = replay?;
    let draw = move |replay: Result<Replay, ReplayError>| {
        let frames = replay.map_err(Into::into).and_then(|it| frames_in_parts(&it, is_unfinished));
        Ok(frames.map_err(|damage| damage.cause().clone()))
    };
    let kind = if is_unfinished { "frames so far" } else { "frames" };
    let parts = match v.arena.matches.made_from(&v.caller, kind, file, draw).await? {
        Ok(parts) => parts,
        Err(cause) => return Ok(stallmanite_viewer::refusal(&cause)),
    };
    let part =
        parts.get(v.query.number("part")?.unwrap_or(0usize)).ok_or(Error::NotFound("game"))?;
    let (encoding, body) = crate::download::packed(part.clone(), asked);
    // It may be a hidden or private game, which the browser's next user must not find.
    let caching = if v.caller.login().is_some() { "no-store" } else { "private, max-age=300" };
    Ok((encoding, [(CONTENT_TYPE, BYTES), (CACHE_CONTROL, caching)], body).into_response())
}

async fn journals(Path(id): Path<i64>, v: Context) -> Response {
    send_journals(&v, v.arena.matches.journals(&v.caller, id)).await
}

async fn run_journals(Path(id): Path<i64>, v: Context) -> Response {
    send_journals(&v, v.arena.matches.run_journals(&v.caller, id)).await
}

async fn send_journals(
    v: &Context,
    read: impl Future<Output = Result<Vec<(String, Journal)>, Error>>,
) -> Response {
    match v
        .arena
        .matches
        .large_json(async { read.await.map(stallmanite_viewer::Journals::new) })
        .await
    {
        Ok(json) => JsonChunks(json).into_response(),
        Err(error) => tell_viewer(v, &error),
    }
}
