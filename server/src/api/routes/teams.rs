use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, Join, NewTeam, Paging, Team, TeamRenaming};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Member;
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_teams, create_team))
        .routes(routes!(join_team))
        .routes(routes!(rename_team))
        .routes(routes!(leave_team))
}

/// List the teams
#[utoipa::path(get, path = "/contests/{slug}/teams", tag = "courses",
    security(("token" = [])),
    params(Paging),
    responses(
        (status = 200, description = "All for staff; for the others, their own", body = List<Team>),
    ))]
async fn list_teams(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Team>>> {
    Ok(here.list(arena.entries.teams(&caller, &slug, &paging).await?))
}

/// Make a team
#[utoipa::path(post, path = "/contests/{slug}/teams", tag = "courses",
    security(("token" = [])),
    responses(
        (status = 201, description = "The team, with you in it", body = Team),
        (status = 403, description = "The contest is not joined, or its deadline has passed"),
        (status = 409, description = "The name is taken, you are in a team, or the contest has none"),
    ))]
async fn create_team(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Json(new): Json<NewTeam>,
) -> Result<(StatusCode, Json<Team>)> {
    Ok((StatusCode::CREATED, Json(arena.entries.create_team(&caller, &slug, new).await?)))
}

/// Join a team
///
/// `code` is the team's. Your bots and drafts become the team's.
#[utoipa::path(post, path = "/contests/{slug}/teams/join", tag = "courses",
    security(("token" = [])),
    responses(
        (status = 200, description = "The team", body = Team),
        (status = 403, description = "No team has this code, the deadline has passed, or a bot is disqualified"),
        (status = 409, description = "It is full, you are in another, or it would have too many bots"),
        (status = 429, description = "Too many wrong codes"),
    ))]
async fn join_team(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Json(join): Json<Join>,
) -> Result<Json<Team>> {
    Ok(Json(arena.entries.join_team(&caller, &slug, join).await?))
}

/// Rename a team
///
/// Its members can until the deadline, and staff at any time.
#[utoipa::path(post, path = "/contests/{slug}/teams/rename", tag = "courses",
    security(("token" = [])),
    responses(
        (status = 200, description = "The team", body = Team),
        (status = 403, description = "The deadline has passed"),
        (status = 409, description = "The name is taken, or the contest has no teams"),
    ))]
async fn rename_team(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Json(renaming): Json<TeamRenaming>,
) -> Result<Json<Team>> {
    Ok(Json(arena.entries.rename_team(&caller, &slug, renaming).await?))
}

/// Leave your team
///
/// Its bots and its extension stay with those who remain. You keep a copy of its drafts.
#[utoipa::path(post, path = "/contests/{slug}/teams/leave", tag = "courses",
    security(("token" = [])),
    responses(
        (status = 204, description = "You are in no team"),
        (status = 403, description = "The deadline has passed, or its bot is disqualified"),
        (status = 409, description = "The contest has no teams"),
    ))]
async fn leave_team(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    _: NoFields,
) -> Result<StatusCode> {
    arena.entries.leave_team(&caller, &slug).await?;
    Ok(StatusCode::NO_CONTENT)
}
