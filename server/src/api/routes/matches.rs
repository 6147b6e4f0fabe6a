use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, Match, NewChallenge};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Anyone, Member};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_challenge))
        .routes(routes!(show_match))
        .routes(routes!(retry_match))
}

/// Start a challenge
///
/// An unranked match among any active bots. It does not wait behind a tournament.
#[utoipa::path(post, path = "/contests/{slug}/challenges", tag = "games", security(("token" = [])),
    responses(
        (status = 202, description = "Queued; `/matches/{id}` has the result", body = Match),
        (status = 403, description = "The contest has not been joined"),
        (status = 429, description = "Too many challenges"),
    ))]
async fn start_challenge(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Json(new): Json<NewChallenge>,
) -> Result<(StatusCode, Json<Match>)> {
    Ok((StatusCode::ACCEPTED, Json(arena.challenge(&caller, &slug, new).await?)))
}

/// Read a match
#[utoipa::path(get, path = "/matches/{id}", tag = "games", responses(
    (status = 200, description = "The match, with its games once it is finished", body = Match),
))]
async fn show_match(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(id): Path<i64>,
) -> Result<Json<Match>> {
    Ok(Json(arena.match_(&caller, id).await?))
}

/// Retry a failed match (admin)
#[utoipa::path(post, path = "/matches/{id}/retry", tag = "games", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The match, queued again", body = Match),
        (status = 409, description = "It has not failed"),
    ))]
async fn retry_match(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<Json<Match>> {
    Ok(Json(arena.retry_match(&caller, id).await?))
}
