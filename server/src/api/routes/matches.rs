use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, Faults, Match, NewChallenge};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Anyone, Member, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Reason};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_challenge))
        .routes(routes!(show_match))
        .routes(routes!(cancel_challenge))
        .routes(routes!(retry_match))
        .routes(routes!(void_match))
        .routes(routes!(list_faults))
}

/// Start a challenge
///
/// An unranked match among any active bots. One person's challenges are played one at a time.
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
    Ok((StatusCode::ACCEPTED, Json(arena.matches.challenge(&caller, &slug, new).await?)))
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
    Ok(Json(arena.matches.match_(&caller, id).await?))
}

/// Cancel a challenge
#[utoipa::path(post, path = "/matches/{id}/cancel", tag = "games", security(("token" = [])),
    responses(
        (status = 200, description = "The match, cancelled", body = Match),
        (status = 403, description = "Someone else asked for it, and the caller is not staff"),
        (status = 409, description = "It is no challenge, or has ended"),
    ))]
async fn cancel_challenge(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<Json<Match>> {
    Ok(Json(arena.matches.cancel_challenge(&caller, id).await?))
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
    Ok(Json(arena.reports.retry_match(&caller, id).await?))
}

/// Void a failed match (staff)
///
/// What waited for it goes on. In a tournament it is a draw with no score, and at a milestone its
/// seed is left out.
#[utoipa::path(post, path = "/matches/{id}/void", tag = "games", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The match", body = Match),
        (status = 409, description = "It has not failed"),
    ))]
async fn void_match(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(id): Path<i64>,
    Json(why): Json<Reason>,
) -> Result<Json<Match>> {
    Ok(Json(arena.competitions.void_match(&caller.because(why.reason), id).await?))
}

/// Read what has gone wrong in a contest's matches (staff)
#[utoipa::path(get, path = "/contests/{slug}/faults", tag = "games", security(("token" = ["admin"])),
    responses((status = 200, description = "Failed matches, and actions that crash the rules", body = Faults)))]
async fn list_faults(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<Faults>> {
    Ok(Json(arena.competitions.faults(&caller, &slug).await?))
}
