use axum::extract::State;
use axum::http::HeaderMap;
use stallmanite_arena::{Arena, HandIn, Paging};
use stallmanite_site::Wording;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Member};
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_hand_ins))
        .routes(routes!(show_hand_in))
        .routes(routes!(download_hand_in))
        .routes(routes!(retry_hand_in))
        .routes(routes!(refuse_hand_in))
}

/// List your hand-ins
///
/// An admin gets everyone's.
#[utoipa::path(get, path = "/contests/{slug}/hand-ins", tag = "bots", params(Paging),
    security(("token" = [])),
    responses((status = 200, description = "Newest first", body = List<HandIn>)))]
async fn list_hand_ins(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<HandIn>>> {
    Ok(here.list(arena.entries.hand_ins(&caller, &slug, true, &paging).await?))
}

/// Read a hand-in
///
/// The one to poll after an upload with `wait=false`.
#[utoipa::path(get, path = "/hand-ins/{id}", tag = "bots", security(("token" = [])), responses(
    (status = 200, description = "The hand-in", body = HandIn),
    (status = 403, description = "Only its team or staff may"),
))]
async fn show_hand_in(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Json<HandIn>> {
    let mut hand_in = arena.entries.hand_in_by_id(&caller, id).await?;
    if let Some(wording) = Wording::of(&headers) {
        hand_in.refusal = hand_in.refusal.map(|cause| wording.cause(cause));
        hand_in.findings = hand_in.findings.reworded(|cause| wording.cause(cause));
    }
    Ok(Json(hand_in))
}

/// Download a hand-in that has not become a version
#[utoipa::path(get, path = "/hand-ins/{id}/file", tag = "bots", security(("token" = [])), responses(
    (status = 200, description = "The file as uploaded", body = File, content_type = "application/octet-stream"),
    (status = 403, description = "Only its team or staff may"),
))]
async fn download_hand_in(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
) -> Result<Download> {
    let file = arena.entries.hand_in_file(&caller, id).await?;
    Ok(Download::file(file))
}

/// Check a failed hand-in again (admin)
#[utoipa::path(post, path = "/hand-ins/{id}/retry", tag = "bots", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The hand-in, which keeps its time", body = HandIn),
        (status = 409, description = "It has not failed"),
    ))]
async fn retry_hand_in(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<Json<HandIn>> {
    Ok(Json(arena.entries.retry_hand_in(&caller, id).await?))
}

/// Refuse a failed hand-in (admin)
///
/// Tournaments and exports then stop waiting for it.
#[utoipa::path(post, path = "/hand-ins/{id}/refuse", tag = "bots", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The hand-in", body = HandIn),
        (status = 409, description = "It has not failed"),
    ))]
async fn refuse_hand_in(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<Json<HandIn>> {
    Ok(Json(arena.entries.refuse_hand_in(&caller, id).await?))
}
