//! Files that pages link to or load. Unlike the API's, they refuse with a page.

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use stallmanite_arena::Error;
use stallmanite_kit::Starter;
use stallmanite_referee::Journal;

use crate::context::Context;
use crate::failure::{Answer, Problem};
use crate::parts::escape;

const BYTES: &str = "application/octet-stream";
const CSV: &str = "text/csv; charset=utf-8";
pub const ZIP: &str = "application/zip";

pub fn router() -> Router {
    Router::new()
        .route("/starters/{game}/{language}", get(starter))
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

pub fn attachment(name: &str, kind: &'static str, bytes: Vec<u8>) -> Answer {
    let disposition = format!("attachment; filename*=UTF-8''{}", escape(name).replace('*', "%2A"));
    Ok(([(CONTENT_TYPE, kind)], [(CONTENT_DISPOSITION, disposition)], bytes).into_response())
}

pub fn spreadsheet(v: &Context, name: &str, table: &[u8]) -> Answer {
    attachment(name, CSV, crate::spreadsheet::localise(table, v.language)?)
}

async fn starter(Path((game, language)): Path<(String, String)>) -> Answer {
    let (name, zip) = Starter::download(&game, &language).ok_or(Error::NotFound("starter"))?;
    attachment(&name, ZIP, zip)
}

async fn leaderboard(Path(slug): Path<String>, v: Context) -> Answer {
    let table = v.arena.leaderboard_csv(&v.caller, &slug).await?;
    spreadsheet(&v, &format!("{slug}-leaderboard.csv"), &table)
}

async fn sources(Path(slug): Path<String>, v: Context) -> Answer {
    attachment(&format!("{slug}-sources.zip"), ZIP, v.arena.sources_zip(&v.caller, &slug).await?)
}

async fn module(Path((slug, name, version)): Path<(String, String, i32)>, v: Context) -> Answer {
    let module = v.arena.module(&v.caller, &slug, &name, version).await?;
    attachment(&format!("{name}.wasm"), BYTES, module)
}

async fn source(Path((slug, name, version)): Path<(String, String, i32)>, v: Context) -> Answer {
    let file = v.arena.source(&v.caller, &slug, &name, version).await?;
    attachment(&file.name, BYTES, file.bytes)
}

async fn standings(Path(id): Path<i64>, v: Context) -> Answer {
    spreadsheet(&v, &format!("tournament-{id}.csv"), &v.arena.standings_csv(&v.caller, id).await?)
}

async fn replay(Path(id): Path<i64>, v: Context) -> Answer {
    attachment(&format!("game-{id}.replay"), BYTES, v.arena.replay(&v.caller, id).await?)
}

/// The viewer shows a refusal's plain text.
fn tell_viewer(v: &Context, error: &Error) -> Response {
    let problem = Problem::of(error, v.language);
    (problem.status, problem.text).into_response()
}

async fn frames(Path(id): Path<i64>, v: Context) -> Answer {
    send_frames(&v, v.arena.replay(&v.caller, id).await).await
}

async fn run_frames(Path(id): Path<i64>, v: Context) -> Answer {
    send_frames(&v, v.arena.run_replay(&v.caller, id).await).await
}

async fn send_frames(v: &Context, replay: Result<Vec<u8>, Error>) -> Answer {
    let replay = match replay {
        Ok(replay) => replay,
        Err(error) => return Ok(tell_viewer(v, &error)),
    };
    let frames = tokio::task::spawn_blocking(move || stallmanite_viewer::frames(&replay));
    Ok(match frames.await.map_err(|panic| Error::Internal(panic.into()))? {
        Ok(frames) => {
            // It may be a hidden or private game, which the browser's next user must not find.
            let caching =
                if v.caller.login().is_some() { "no-store" } else { "private, max-age=300" };
            ([(CONTENT_TYPE, BYTES), (CACHE_CONTROL, caching)], frames).into_response()
        }
        Err(damage) => stallmanite_viewer::refusal(damage.cause()),
    })
}

async fn journals(Path(id): Path<i64>, v: Context) -> Response {
    send_journals(&v, v.arena.journals(&v.caller, id).await)
}

async fn run_journals(Path(id): Path<i64>, v: Context) -> Response {
    send_journals(&v, v.arena.run_journals(&v.caller, id).await)
}

fn send_journals(v: &Context, journals: Result<Vec<(String, Journal)>, Error>) -> Response {
    match journals {
        Ok(journals) => {
            let seats = journals.iter().map(|(seat, journal)| (seat.as_str(), journal));
            Json(stallmanite_viewer::journals(seats)).into_response()
        }
        Err(error) => tell_viewer(v, &error),
    }
}
