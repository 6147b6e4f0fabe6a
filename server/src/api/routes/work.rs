use axum::extract::State;
use stallmanite_arena::{Arena, WorkChoice, Workload};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Staff;
use crate::api::error::Result;
use crate::api::extract::{Json, Path};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(show_work))
        .routes(routes!(pause_work))
        .routes(routes!(resume_work))
        .routes(routes!(cancel_work))
}

/// Read a contest's unfinished work, and who uses the CPU (staff)
#[utoipa::path(get, path = "/contests/{slug}/work", tag = "contests", security(("token" = ["admin"])),
    responses((status = 200, description = "The work, with when it will be done", body = Workload)))]
async fn show_work(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<Workload>> {
    Ok(Json(arena.reports.workload(&caller, &slug).await?))
}

/// Pause some work (staff)
///
/// It also holds what comes later, until it is resumed. A game that is being played starts again then.
#[utoipa::path(post, path = "/contests/{slug}/work/pause", tag = "contests", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest's work, as it now is", body = Workload),
        (status = 409, description = "The contest is archived"),
    ))]
async fn pause_work(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(choice): Json<WorkChoice>,
) -> Result<Json<Workload>> {
    arena.competitions.pause_work(&caller, &slug, choice).await?;
    Ok(Json(arena.reports.workload(&caller, &slug).await?))
}

/// Resume paused work (staff)
///
/// Without `login`, it ends every pause of that kind.
#[utoipa::path(post, path = "/contests/{slug}/work/resume", tag = "contests", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest's work, as it now is", body = Workload),
        (status = 409, description = "The contest is archived, or everyone's work of that kind is paused"),
    ))]
async fn resume_work(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(choice): Json<WorkChoice>,
) -> Result<Json<Workload>> {
    arena.competitions.resume_work(&caller, &slug, choice).await?;
    Ok(Json(arena.reports.workload(&caller, &slug).await?))
}

/// Cancel some work (staff)
///
/// What has been played stays. The ladder is turned off, and marking waits to be started again.
#[utoipa::path(post, path = "/contests/{slug}/work/cancel", tag = "contests", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest's work, as it now is", body = Workload),
        (status = 409, description = "The contest is archived, or the work is practice or has ended"),
    ))]
async fn cancel_work(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(choice): Json<WorkChoice>,
) -> Result<Json<Workload>> {
    arena.competitions.cancel_work(&caller, &slug, choice).await?;
    Ok(Json(arena.reports.workload(&caller, &slug).await?))
}
