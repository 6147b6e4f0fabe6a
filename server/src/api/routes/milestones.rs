use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use stallmanite_arena::{Arena, Error, Milestone, MilestoneChanges, NewMilestone, Progress};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Member, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::List;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_milestones, create_milestone))
        .routes(routes!(update_milestone, delete_milestone))
        .routes(routes!(show_progress))
}

/// List the milestones
#[utoipa::path(get, path = "/contests/{slug}/milestones", tag = "marks",
    responses(
        (status = 200, description = "Oldest first", body = List<Milestone>),
    ))]
async fn list_milestones(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
) -> Result<Json<List<Milestone>>> {
    Ok(List::whole(arena.competitions.milestones(&caller, &slug).await?))
}

/// Add a milestone (staff)
///
/// Every entry plays its opponents on practice seeds, now and at each upload.
#[utoipa::path(post, path = "/contests/{slug}/milestones", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 201, description = "The milestone", body = Milestone),
        (status = 409, description = "The contest has 30 already"),
    ))]
async fn create_milestone(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(new): Json<NewMilestone>,
) -> Result<(StatusCode, Json<Milestone>)> {
    Ok((StatusCode::CREATED, Json(arena.competitions.create_milestone(&caller, &slug, new).await?)))
}

/// Change a milestone (staff)
///
/// Games are played only for new seeds or new opponents.
#[utoipa::path(patch, path = "/contests/{slug}/milestones/{id}", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The milestone", body = Milestone),
    ))]
async fn update_milestone(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
    Json(changes): Json<MilestoneChanges>,
) -> Result<Json<Milestone>> {
    Ok(Json(arena.competitions.update_milestone(&caller, &slug, id, changes).await?))
}

/// Remove a milestone (staff)
#[utoipa::path(delete, path = "/contests/{slug}/milestones/{id}", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn delete_milestone(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
) -> Result<StatusCode> {
    arena.competitions.delete_milestone(&caller, &slug, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Which {
    /// Asks for its late work. Default: only if it has nothing that was in time.
    late: Option<bool>,
}

/// Read how a bot does at the milestones
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/milestones", tag = "marks",
    security(("token" = [])),
    params(Which),
    responses(
        (status = 200, description = "Its results, each with its games", body = Progress),
        (status = 403, description = "Only its team or staff may"),
    ))]
async fn show_progress(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
    Query(Which { late }): Query<Which>,
) -> Result<Json<Progress>> {
    let mut all = arena.competitions.progress(&caller, &slug, &name).await?.into_iter();
    let asked = all.find(|it| late.is_none_or(|late| late == it.late_penalty.is_some()));
    Ok(Json(asked.ok_or(Error::NotFound("entry"))?))
}
