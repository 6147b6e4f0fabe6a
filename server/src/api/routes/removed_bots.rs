use axum::extract::State;
use stallmanite_arena::{Arena, Bot, Paging, Reinstatement, RemovedBot};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Staff;
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_removed_bots))
        .routes(routes!(download_removed_source))
        .routes(routes!(reinstate_bot))
}

/// List the withdrawn and disqualified bots (staff)
#[utoipa::path(get, path = "/contests/{slug}/removed-bots", tag = "bots", params(Paging),
    security(("token" = ["admin"])),
    responses((status = 200, description = "Oldest first", body = List<RemovedBot>)))]
async fn list_removed_bots(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<RemovedBot>>> {
    Ok(here.list(arena.entries.removed_bots(&caller, &slug, &paging).await?))
}

/// Download a removed bot's source (staff)
#[utoipa::path(get, path = "/contests/{slug}/removed-bots/{id}/versions/{version}/source",
    tag = "bots", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The file as uploaded", body = File, content_type = "application/octet-stream"),
    ))]
async fn download_removed_source(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id, version)): Path<(String, i64, i32)>,
) -> Result<Download> {
    let source = arena.entries.removed_source(&caller, &slug, id, version).await?;
    Ok(Download::file(source))
}

/// Bring back a withdrawn bot (staff)
///
/// The deadline does not matter. A disqualification stays until it is lifted.
#[utoipa::path(post, path = "/contests/{slug}/removed-bots/{id}/reinstate", tag = "bots",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The bot", body = Bot),
        (status = 409, description = "Another bot has its name: give it a new one"),
    ))]
async fn reinstate_bot(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
    Json(request): Json<Reinstatement>,
) -> Result<Json<Bot>> {
    let name = arena.entries.reinstate(&caller, &slug, id, request).await?;
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}
