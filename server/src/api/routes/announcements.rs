use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Announcement, Arena, NewAnnouncement, Paging};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_announcements, add_announcement))
        .routes(routes!(remove_announcement))
}

/// List the announcements
#[utoipa::path(get, path = "/contests/{slug}/announcements", tag = "courses",
    params(Paging),
    responses(
        (status = 200, description = "Newest first", body = List<Announcement>),
    ))]
async fn list_announcements(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Announcement>>> {
    Ok(here.list(arena.people.announcements(&caller, &slug, &paging).await?))
}

/// Make an announcement (staff)
#[utoipa::path(post, path = "/contests/{slug}/announcements", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 201, description = "The announcement", body = Announcement),
    ))]
async fn add_announcement(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Json(new): Json<NewAnnouncement>,
) -> Result<(StatusCode, Json<Announcement>)> {
    Ok((StatusCode::CREATED, Json(arena.people.add_announcement(&caller, &slug, new).await?)))
}

/// Take an announcement back (staff)
#[utoipa::path(delete, path = "/contests/{slug}/announcements/{id}", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn remove_announcement(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, id)): Path<(String, i64)>,
) -> Result<StatusCode> {
    arena.people.remove_announcement(&caller, &slug, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
