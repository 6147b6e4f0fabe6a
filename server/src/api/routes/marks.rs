use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{
    Arena, ComparedSource, Mark, Marking, Milestone, NewMilestone, Progress, Resemblance,
};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Member, Staff};
use crate::api::download::Download;
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path};
use crate::api::list::List;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_milestones, create_milestone))
        .routes(routes!(delete_milestone))
        .routes(routes!(show_progress))
        .routes(routes!(show_marking, start_marking))
        .routes(routes!(list_marks))
        .routes(routes!(export_marks))
        .routes(routes!(list_copies))
        .routes(routes!(compare_sources))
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

/// Read how a bot does at the milestones
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/milestones", tag = "marks",
    security(("token" = [])),
    responses(
        (status = 200, description = "Its results, each with its games", body = Progress),
        (status = 403, description = "Only its team or staff may"),
    ))]
async fn show_progress(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
) -> Result<Json<Progress>> {
    Ok(Json(arena.competitions.progress(&caller, &slug, &name).await?))
}

/// Start marking (staff)
///
/// The versions that count play the secret seeds, now and whenever another comes to count.
#[utoipa::path(post, path = "/contests/{slug}/marking", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 202, description = "Started", body = Marking),
        (status = 409, description = "There is no milestone"),
    ))]
async fn start_marking(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    _: NoFields,
) -> Result<(StatusCode, Json<Marking>)> {
    Ok((StatusCode::ACCEPTED, Json(arena.reports.start_marking(&caller, &slug).await?)))
}

/// Read how far marking has come (staff)
#[utoipa::path(get, path = "/contests/{slug}/marking", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Its status", body = Marking),
    ))]
async fn show_marking(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<Marking>> {
    Ok(Json(arena.reports.marking(&caller, &slug).await?))
}

/// List the marks (staff)
#[utoipa::path(get, path = "/contests/{slug}/marks", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "One for each student, by login", body = List<Mark>),
    ))]
async fn list_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<List<Mark>>> {
    Ok(List::whole(arena.reports.marks(&caller, &slug).await?))
}

/// Export the marks (staff)
#[utoipa::path(get, path = "/contests/{slug}/marks.csv", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "A row for each student", body = String, content_type = "text/csv"),
    ))]
async fn export_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Download> {
    Ok(Download::csv(&format!("{slug}-marks"), arena.reports.marks_csv(&caller, &slug).await?))
}

/// List the entries that resemble each other (staff)
///
/// A lead for a person to follow. It changes no result.
#[utoipa::path(get, path = "/contests/{slug}/copies", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The same ones, then the 500 most similar pairs", body = List<Resemblance>),
    ))]
async fn list_copies(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<List<Resemblance>>> {
    Ok(List::whole(arena.reports.resemblances(&caller, &slug).await?))
}

/// Read two sources side by side (staff)
#[utoipa::path(get, path = "/contests/{slug}/copies/{name}/{other}", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Both, with the lines that they share", body = List<ComparedSource>),
    ))]
async fn compare_sources(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, name, other)): Path<(String, String, String)>,
) -> Result<Json<List<ComparedSource>>> {
    Ok(List::whole(arena.reports.compare(&caller, &slug, [&name, &other]).await?))
}
