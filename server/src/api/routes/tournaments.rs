use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use stallmanite_arena::{
    Arena, Mend, NewTournament, Paging, Reveal, Started, Tournament, TournamentSummary,
};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Staff};
use crate::api::download::{Download, JsonChunks};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query, Reason};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_contest_tournaments, start_tournament))
        .routes(routes!(list_tournaments))
        .routes(routes!(show_tournament))
        .routes(routes!(show_tournament_summary))
        .routes(routes!(export_standings))
        .routes(routes!(reveal_tournament))
        .routes(routes!(go_on_with_tournament))
        .routes(routes!(cancel_tournament))
        .routes(routes!(retry_tournament))
        .routes(routes!(mend_tournament))
}

/// Start a tournament (staff)
///
/// Its entrants are frozen at their active versions, or at those of the deadline once it has passed.
/// It first waits for the extensions that are still running and the hand-ins that are still being
/// checked, as `waiting_for_extensions` and `waiting_for_hand_ins` say.
#[utoipa::path(post, path = "/contests/{slug}/tournaments", tag = "tournaments",
    security(("token" = ["admin"])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false,
        description = "A request repeated with the same key starts one tournament")),
    responses(
        (status = 202, description = "Started", body = Started),
        (status = 200, description = "A dry run: only `games_total`", body = Started),
        (status = 409, description = "The key was used for another request"),
    ))]
async fn start_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    headers: HeaderMap,
    Json(new): Json<NewTournament>,
) -> Result<(StatusCode, Json<Started>)> {
    let key = headers.get("idempotency-key").map(|key| key.as_bytes().escape_ascii().to_string());
    let started = arena.competitions.start_tournament(&caller, &slug, new, key.as_deref()).await?;
    Ok((if started.id.is_some() { StatusCode::ACCEPTED } else { StatusCode::OK }, Json(started)))
}

/// List a contest's tournaments
#[utoipa::path(get, path = "/contests/{slug}/tournaments", tag = "tournaments", params(Paging),
    responses((status = 200, description = "Newest first", body = List<TournamentSummary>)))]
async fn list_contest_tournaments(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<TournamentSummary>>> {
    Ok(here.list(arena.competitions.tournaments(&caller, Some(&slug), &paging).await?))
}

/// List every contest's tournaments
#[utoipa::path(get, path = "/tournaments", tag = "tournaments", params(Paging), responses(
    (status = 200, description = "Newest first", body = List<TournamentSummary>),
))]
async fn list_tournaments(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<TournamentSummary>>> {
    Ok(here.list(arena.competitions.tournaments(&caller, None, &paging).await?))
}

/// Read a tournament
#[utoipa::path(get, path = "/tournaments/{id}", tag = "tournaments", responses(
    (status = 200, description = "For all but staff, its revealed rounds only", body = Tournament),
))]
async fn show_tournament(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<JsonChunks> {
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}

/// Read a tournament's progress
///
/// The one to poll: its cost does not grow with the tournament.
#[utoipa::path(get, path = "/tournaments/{id}/summary", tag = "tournaments", responses(
    (status = 200, description = "The tournament without its results", body = TournamentSummary),
))]
async fn show_tournament_summary(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<Json<TournamentSummary>> {
    Ok(Json(arena.competitions.tournament_summary(&caller, id).await?))
}

/// Export a tournament's standings
#[utoipa::path(get, path = "/tournaments/{id}/standings.csv", tag = "tournaments", responses(
    (status = 200, description = "For staff, with real names", body = String, content_type = "text/csv"),
))]
async fn export_standings(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<Download> {
    let csv = arena.reports.standings_csv(&caller, id).await?;
    Ok(Download::csv(&format!("tournament-{id}-standings"), csv))
}

/// Reveal a hidden tournament, whole or up to a round (staff)
#[utoipa::path(post, path = "/tournaments/{id}/reveal", tag = "tournaments",
    security(("token" = ["admin"])),
    responses((status = 200, description = "The tournament", body = Tournament)))]
async fn reveal_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    Json(reveal): Json<Reveal>,
) -> Result<JsonChunks> {
    arena.competitions.reveal(&caller, id, reveal).await?;
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}

/// Stop waiting for extensions (staff)
///
/// Those teams play with the versions that they have now.
#[utoipa::path(post, path = "/tournaments/{id}/go-on", tag = "tournaments",
    security(("token" = ["admin"])),
    responses((status = 200, description = "The tournament", body = Tournament)))]
async fn go_on_with_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    Json(why): Json<Reason>,
) -> Result<JsonChunks> {
    arena.competitions.go_on(&caller.clone().because(why.reason), id).await?;
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}

/// Cancel a tournament (staff)
///
/// The games that were played stay.
#[utoipa::path(post, path = "/tournaments/{id}/cancel", tag = "tournaments",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The tournament", body = Tournament),
        (status = 409, description = "It has finished"),
    ))]
async fn cancel_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<JsonChunks> {
    arena.competitions.cancel(&caller, id).await?;
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}

/// Retry a failed tournament (staff)
///
/// Each of its failed matches gets three more starts.
#[utoipa::path(post, path = "/tournaments/{id}/retry", tag = "tournaments",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The tournament", body = Tournament),
        (status = 409, description = "It has not failed"),
    ))]
async fn retry_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<JsonChunks> {
    arena.competitions.retry(&caller, id).await?;
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}

/// Move a tournament to a mended version of its game (staff)
///
/// Its remaining matches, the failed ones too, are played under that version. The others stand.
#[utoipa::path(post, path = "/tournaments/{id}/mend", tag = "tournaments",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The tournament", body = Tournament),
        (status = 409, description = "It has ended"),
    ))]
async fn mend_tournament(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    Json(mend): Json<Mend>,
) -> Result<JsonChunks> {
    arena.competitions.mend(&caller, id, mend).await?;
    Ok(JsonChunks(arena.competitions.tournament_json(&caller, id).await?))
}
