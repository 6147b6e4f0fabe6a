use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use stallmanite_arena::{
    Adjustment, Arena, ComparedSource, Contest, Feedback, Gradebook, Mark, Marking, MarksRelease,
    MarksSummary, Resemblance,
};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Member, Staff};
use crate::api::download::Download;
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query, Reason};
use crate::api::list::List;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(show_marking, start_marking))
        .routes(routes!(release_marks, withdraw_marks))
        .routes(routes!(list_marks))
        .routes(routes!(show_mark))
        .routes(routes!(summarise_marks))
        .routes(routes!(export_marks))
        .routes(routes!(adjust_mark))
        .routes(routes!(give_feedback))
        .routes(routes!(list_copies))
        .routes(routes!(compare_sources))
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

/// Release the marks (staff)
///
/// Each student then sees their total, once they can hand in no more, and it is sent to the
/// contest's courses. A contest with no deadline closes.
#[utoipa::path(post, path = "/contests/{slug}/marking/release", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The contest", body = Contest),
        (status = 409, description = "The contest is open, marking has not finished, or Copying has not been seen"),
    ))]
async fn release_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(release): Json<MarksRelease>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.reports.release_marks(&caller, &slug, release).await?))
}

/// Take the released marks back (staff)
///
/// What was sent to a course stays there.
#[utoipa::path(delete, path = "/contests/{slug}/marking/release", tag = "marks",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 200, description = "The contest", body = Contest),
    ))]
async fn withdraw_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(why): Query<Reason>,
) -> Result<Json<Contest>> {
    Ok(Json(arena.reports.withdraw_marks(&caller.because(why.reason), &slug).await?))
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

/// Read one student's marks
///
/// For staff, and for that student once the marks are released.
#[utoipa::path(get, path = "/contests/{slug}/marks/{login}", tag = "marks",
    security(("token" = [])),
    responses(
        (status = 200, description = "The total, how it was made, and the feedback", body = Mark),
        (status = 403, description = "They are someone else's, or not released yet"),
    ))]
async fn show_mark(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, login)): Path<(String, String)>,
) -> Result<Json<Mark>> {
    Ok(Json(arena.reports.mark_of(&caller, &slug, &login).await?))
}

/// Read how the marks are spread, and who has not started (staff)
#[utoipa::path(get, path = "/contests/{slug}/marks-summary", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The summary", body = MarksSummary),
    ))]
async fn summarise_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<MarksSummary>> {
    Ok(Json(arena.reports.marks_summary(&caller, &slug).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Layout {
    /// Gives the file that this platform imports: the total of each student who is on a class list.
    #[serde(rename = "for")]
    #[param(inline)]
    gradebook: Option<Gradebook>,
}

/// Export the marks (staff)
#[utoipa::path(get, path = "/contests/{slug}/marks.csv", tag = "marks",
    security(("token" = ["admin"])),
    params(Layout),
    responses(
        (status = 200, description = "A row for each student", body = String, content_type = "text/csv"),
        (status = 409, description = "No student is on a class list"),
    ))]
async fn export_marks(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(layout): Query<Layout>,
) -> Result<Download> {
    Ok(match layout.gradebook {
        Some(gradebook) => Download::gradebook(&arena, &caller, &slug, gradebook).await?,
        None => {
            Download::csv(&format!("{slug}-marks"), arena.reports.marks_csv(&caller, &slug).await?)
        }
    })
}

/// Adjust one student's total (staff)
#[utoipa::path(put, path = "/contests/{slug}/adjustments/{login}", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Their marks", body = Mark),
    ))]
async fn adjust_mark(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Json(adjustment): Json<Adjustment>,
) -> Result<Json<Mark>> {
    Ok(Json(arena.reports.adjust(&caller, &slug, &login, adjustment).await?))
}

/// Leave feedback for one student's team (staff)
#[utoipa::path(put, path = "/contests/{slug}/feedback/{login}", tag = "marks",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Their marks", body = Mark),
    ))]
async fn give_feedback(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Json(feedback): Json<Feedback>,
) -> Result<Json<Mark>> {
    Ok(Json(arena.reports.give_feedback(&caller, &slug, &login, feedback).await?))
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
