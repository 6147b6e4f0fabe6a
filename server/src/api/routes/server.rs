use axum::Extension;
use axum::extract::State;
use stallmanite_arena::{Arena, Health, Queue, ServerSettings, ServerSettingsChanges};
use stallmanite_operations::Operations;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Anyone};
use crate::api::error::Result;
use crate::api::extract::Json;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(show_settings, update_settings))
        .routes(routes!(show_queue))
        .routes(routes!(show_health))
}

/// Read the server's settings
#[utoipa::path(get, path = "/settings", tag = "server", responses(
    (status = 200, description = "The settings", body = ServerSettings),
))]
async fn show_settings(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
) -> Result<Json<ServerSettings>> {
    Ok(Json(arena.people.server_settings(&caller).await?))
}

/// Open or close sign-up, or name the trusted domains (admin)
#[utoipa::path(patch, path = "/settings", tag = "server", security(("token" = ["admin"])), responses(
    (status = 200, description = "The settings", body = ServerSettings),
))]
async fn update_settings(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Json(settings): Json<ServerSettingsChanges>,
) -> Result<Json<ServerSettings>> {
    Ok(Json(arena.people.set_server_settings(&caller, settings).await?))
}

/// Read the queue (admin)
#[utoipa::path(get, path = "/queue", tag = "server", security(("token" = ["admin"])), responses(
    (status = 200, description = "Waiting matches and hand-ins, workers and failures", body = Queue),
))]
async fn show_queue(State(arena): State<Arena>, Admin(caller): Admin) -> Result<Json<Queue>> {
    Ok(Json(arena.reports.queue(&caller).await?))
}

/// Check the server's health (admin)
///
/// These are the checks of `stallmanite doctor`. Of several servers, each answers for its own disk,
/// backups and certificate.
#[utoipa::path(get, path = "/health", tag = "server", security(("token" = ["admin"])), responses(
    (status = 200, description = "Each finding, with its remedy", body = Health),
))]
async fn show_health(
    State(arena): State<Arena>,
    _: Admin,
    Extension(operations): Extension<Operations>,
) -> Result<Json<Health>> {
    Ok(Json(operations.health(&arena.db).await?))
}
