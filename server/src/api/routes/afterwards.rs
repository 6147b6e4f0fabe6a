use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use stallmanite_arena::{Arena, Contest, ContestCopy};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Staff};
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query, Reason};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(archive_contest, unarchive_contest))
        .routes(routes!(export_site))
        .routes(routes!(copy_contest))
        .routes(routes!(delete_contest))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Confirmation {
    /// The contest's slug again.
    confirm: String,
}

/// Archive a contest (staff)
///
/// It becomes read-only, and leaves the front page.
#[utoipa::path(post, path = "/contests/{slug}/archive", tag = "contests",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest", body = Contest),
        (status = 409, description = "A tournament is running, or a hand-in is being checked"),
    ))]
async fn archive_contest(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(why): Json<Reason>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.competitions.archive(&caller.because(why.reason), &slug, true).await?))
}

/// Bring a contest out of the archive (staff)
#[utoipa::path(delete, path = "/contests/{slug}/archive", tag = "contests",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 200, description = "The contest", body = Contest),
    ))]
async fn unarchive_contest(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(why): Query<Reason>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.competitions.archive(&caller.because(why.reason), &slug, false).await?))
}

/// Export the contest as a static site (staff)
///
/// Its description, results and games with the viewer, as someone outside it may see them, in the
/// language of `Accept-Language`.
#[utoipa::path(get, path = "/contests/{slug}/site.zip", tag = "contests",
    security(("token" = ["admin"])),
    responses((status = 200, description = "Files for any web host", body = File, content_type = "application/zip")))]
async fn export_site(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    request: Parts,
) -> Result<Download> {
    Ok(stallmanite_site::static_site(&arena, &caller, &slug, &request).await?)
}

/// Open a contest with this one's settings (admin)
///
/// It has the description and milestones too, but no dates, people or bots.
#[utoipa::path(post, path = "/contests/{slug}/copy", tag = "contests",
    security(("token" = ["admin"])),
    responses(
        (status = 201, description = "The new contest", body = Contest),
        (status = 409, description = "The slug is taken"),
    ))]
async fn copy_contest(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(slug): Path<String>,
    Json(copy): Json<ContestCopy>,
) -> Result<(StatusCode, Json<Contest>)> {
    Ok((StatusCode::CREATED, Json(arena.competitions.copy_contest(&caller, &slug, copy).await?)))
}

/// Delete a contest (admin)
///
/// Its bots, sources, games and marks are erased for good.
#[utoipa::path(delete, path = "/contests/{slug}", tag = "contests",
    security(("token" = ["admin"])),
    params(Confirmation),
    responses(
        (status = 204, description = "Deleted"),
    ))]
async fn delete_contest(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(slug): Path<String>,
    Query(typed): Query<Confirmation>,
) -> Result<StatusCode> {
    arena.competitions.delete_contest(&caller, &slug, &typed.confirm).await?;
    Ok(StatusCode::NO_CONTENT)
}
