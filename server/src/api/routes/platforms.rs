use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, Course, CourseKey, NewPlatform, Platform, PlatformInvitation};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, NoFields, Path, Query, Reason};
use crate::api::list::List;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_platforms, add_platform))
        .routes(routes!(replace_platform, remove_platform))
        .routes(routes!(invite_platform))
        .routes(routes!(show_course_key))
        .routes(routes!(list_courses))
        .routes(routes!(sync_course))
        .routes(routes!(remove_course))
}

/// List the learning platforms (admin)
#[utoipa::path(get, path = "/platforms", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Oldest first", body = List<Platform>),
    ))]
async fn list_platforms(
    State(arena): State<Arena>,
    Admin(caller): Admin,
) -> Result<Json<List<Platform>>> {
    Ok(List::whole(arena.platforms.platforms(&caller).await?))
}

/// Add a learning platform by hand (admin)
#[utoipa::path(post, path = "/platforms", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 201, description = "The platform", body = Platform),
        (status = 409, description = "It is registered already"),
    ))]
async fn add_platform(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Json(new): Json<NewPlatform>,
) -> Result<(StatusCode, Json<Platform>)> {
    Ok((StatusCode::CREATED, Json(arena.platforms.save_platform(&caller, None, new).await?)))
}

/// Correct a learning platform (admin)
///
/// Its people keep their accounts.
#[utoipa::path(put, path = "/platforms/{id}", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The platform", body = Platform),
        (status = 409, description = "Another has this issuer and client id"),
    ))]
async fn replace_platform(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
    Json(new): Json<NewPlatform>,
) -> Result<Json<Platform>> {
    Ok(Json(arena.platforms.save_platform(&caller, Some(id), new).await?))
}

/// Remove a learning platform and its courses (admin)
#[utoipa::path(delete, path = "/platforms/{id}", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn remove_platform(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    Path(id): Path<i64>,
) -> Result<StatusCode> {
    arena.platforms.remove_platform(&caller, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a link for dynamic registration (admin)
///
/// One platform can register itself with it, within 14 days.
#[utoipa::path(post, path = "/platform-invitations", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 201, description = "The link, shown this once", body = PlatformInvitation),
    ))]
async fn invite_platform(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    _: NoFields,
) -> Result<(StatusCode, Json<PlatformInvitation>)> {
    Ok((StatusCode::CREATED, Json(arena.platforms.invite_platform(&caller).await?)))
}

/// Read the key that adds the contest to a course (staff)
///
/// That course's teachers become the contest's staff. Once the key is used, there is a new one.
#[utoipa::path(get, path = "/contests/{slug}/course-key", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The key", body = CourseKey),
    ))]
async fn show_course_key(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<CourseKey>> {
    Ok(Json(arena.platforms.course_key(&caller, &slug).await?))
}

/// List the courses that have the contest (staff)
#[utoipa::path(get, path = "/contests/{slug}/courses", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "Each with the state of its roster and marks", body = List<Course>),
    ))]
async fn list_courses(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
) -> Result<Json<List<Course>>> {
    Ok(List::whole(arena.platforms.courses(&caller, &slug).await?))
}

/// Read a course's roster now, and send all its marks again (staff)
#[utoipa::path(post, path = "/contests/{slug}/courses/{id}/sync", tag = "platforms",
    security(("token" = ["admin"])),
    responses(
        (status = 202, description = "It will be done"),
    ))]
async fn sync_course(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
    _: NoFields,
) -> Result<StatusCode> {
    arena.platforms.sync_course(&caller, &slug, id).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Take the contest out of a course (staff)
///
/// Its people keep their places.
#[utoipa::path(delete, path = "/contests/{slug}/courses/{id}", tag = "platforms",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn remove_course(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
    Query(why): Query<Reason>,
) -> Result<StatusCode> {
    arena.platforms.remove_course(&caller.because(why.reason), &slug, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
