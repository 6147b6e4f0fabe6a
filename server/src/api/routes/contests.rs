use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{
    Arena, Contest, ContestChanges, Join, LeaderboardRow, NewContest, Paging, Publication,
    SettingsCost,
};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Anyone, Member, Staff};
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_contests, create_contest))
        .routes(routes!(show_contest, update_contest))
        .routes(routes!(show_cost))
        .routes(routes!(join_contest))
        .routes(routes!(publish_modules))
        .routes(routes!(show_leaderboard))
        .routes(routes!(export_leaderboard))
        .routes(routes!(export_sources))
}

/// List the contests
#[utoipa::path(get, path = "/contests", tag = "contests", params(Paging), responses(
    (status = 200, description = "Newest first", body = List<Contest>),
))]
async fn list_contests(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Contest>>> {
    Ok(here.list(arena.people.contests(&caller, None, &paging).await?))
}

/// Open a contest (admin)
#[utoipa::path(post, path = "/contests", tag = "contests", security(("token" = ["admin"])),
    responses(
    (status = 201, description = "The contest", body = Contest),
    (status = 409, description = "The slug is taken"),
))]
async fn create_contest(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Json(new): Json<NewContest>,
) -> Result<(StatusCode, Json<Contest>)> {
    Ok((StatusCode::CREATED, Json(arena.competitions.create_contest(&caller, new).await?)))
}

/// Read a contest
#[utoipa::path(get, path = "/contests/{slug}", tag = "contests", responses(
    (status = 200, description = "The contest", body = Contest),
))]
async fn show_contest(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.people.contest(&caller, &slug).await?))
}

/// Change a contest (staff)
///
/// Tournaments that have started keep their settings.
#[utoipa::path(patch, path = "/contests/{slug}", tag = "contests", security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest", body = Contest),
        (status = 409, description = "It cannot open again once published, or bots could not start under the settings"),
    ))]
async fn update_contest(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(changes): Json<ContestChanges>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.competitions.update_contest(&caller, &slug, changes).await?))
}

/// Find out what a change of settings would cost (staff)
///
/// It takes the body of a `PATCH` of the contest, and changes nothing.
#[utoipa::path(post, path = "/contests/{slug}/cost", tag = "contests", security(("token" = ["admin"])),
    responses((status = 200, description = "The games and bots that would be lost", body = SettingsCost)))]
async fn show_cost(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(changes): Json<ContestChanges>,
) -> Result<Json<SettingsCost>> {
    Ok(Json(arena.competitions.settings_cost(&caller, &slug, &changes).await?))
}

/// Join a contest
///
/// With a wrong code, a private contest is a 404.
#[utoipa::path(post, path = "/contests/{slug}/join", tag = "contests", security(("token" = [])),
    responses(
        (status = 200, description = "The contest", body = Contest),
        (status = 403, description = "This is not the join code"),
        (status = 429, description = "Too many wrong codes"),
    ))]
async fn join_contest(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Json(join): Json<Join>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.people.join(&caller, &slug, join).await?))
}

/// Publish the modules (staff)
///
/// Anyone may then download the compiled modules uploaded so far, and verify their games. A script's
/// module is its source, so a script or a secret opponent is published only if its team agrees or
/// `bots` names it.
/// A contest with no deadline closes, and none can open again.
#[utoipa::path(post, path = "/contests/{slug}/publish", tag = "contests",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest", body = Contest),
        (status = 409, description = "The contest has not ended"),
    ))]
async fn publish_modules(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(request): Json<Publication>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.competitions.publish(&caller, &slug, request).await?))
}

/// Read the leaderboard
#[utoipa::path(get, path = "/contests/{slug}/leaderboard", tag = "contests", params(Paging),
    responses((status = 200, description = "The active bots, best first", body = List<LeaderboardRow>)))]
async fn show_leaderboard(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<LeaderboardRow>>> {
    Ok(here.list(arena.reports.leaderboard(&caller, &slug, &paging).await?))
}

/// Export the leaderboard
#[utoipa::path(get, path = "/contests/{slug}/leaderboard.csv", tag = "contests", responses(
    (status = 200, description = "For staff, with real names", body = String, content_type = "text/csv"),
))]
async fn export_leaderboard(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
) -> Result<Download> {
    let csv = arena.reports.leaderboard_csv(&caller, &slug).await?;
    Ok(Download::csv(&format!("{slug}-leaderboard"), csv))
}

/// Export the hand-ins (staff)
///
/// It waits for those that are still being checked, which `/queue` lists.
#[utoipa::path(get, path = "/contests/{slug}/sources.zip", tag = "contests",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The sources", body = File, content_type = "application/zip"),
        (status = 409, description = "The check of a hand-in has failed, and waits for an admin"),
    ))]
async fn export_sources(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Download> {
    Ok(Download::sources(&arena, &caller, &slug).await?)
}
