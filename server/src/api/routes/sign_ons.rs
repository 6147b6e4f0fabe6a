use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, SignOnRuling, WaitingSignOn};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, Path};
use crate::api::list::List;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_sign_ons))
        .routes(routes!(settle_sign_on))
        .routes(routes!(list_contest_sign_ons))
        .routes(routes!(settle_contest_sign_on))
}

/// List the sign-ons that wait (admin)
///
/// Each resembles an account, and signs no one in until it is settled.
#[utoipa::path(get, path = "/sign-ons", tag = "users",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Oldest first", body = List<WaitingSignOn>),
    ))]
async fn list_sign_ons(
    State(arena): State<Arena>,
    Admin(caller): Admin,
) -> Result<Json<List<WaitingSignOn>>> {
    Ok(List::whole(arena.people.waiting_sign_ons(&caller, None).await?))
}

/// Settle a sign-on that waits (admin)
#[utoipa::path(post, path = "/sign-ons/{id}", tag = "users",
    security(("token" = ["admin"])),
    responses(
        (status = 204, description = "Settled"),
    ))]
async fn settle_sign_on(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
    Json(ruling): Json<SignOnRuling>,
) -> Result<StatusCode> {
    arena.people.settle_sign_on(&caller, None, id, ruling).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the sign-ons that resemble a member (staff)
#[utoipa::path(get, path = "/contests/{slug}/sign-ons", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Oldest first", body = List<WaitingSignOn>),
    ))]
async fn list_contest_sign_ons(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<List<WaitingSignOn>>> {
    Ok(List::whole(arena.people.waiting_sign_ons(&caller, Some(&slug)).await?))
}

/// Settle a sign-on that resembles a member (staff)
#[utoipa::path(post, path = "/contests/{slug}/sign-ons/{id}", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 204, description = "Settled"),
        (status = 409, description = "Only an admin can link that account"),
    ))]
async fn settle_contest_sign_on(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
    Json(ruling): Json<SignOnRuling>,
) -> Result<StatusCode> {
    arena.people.settle_sign_on(&caller, Some(&slug), id, ruling).await?;
    Ok(StatusCode::NO_CONTENT)
}
