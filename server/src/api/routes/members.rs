use axum::extract::State;
use axum::http::StatusCode;
use stallmanite_arena::{Arena, Extension, Member, MemberChanges, Paging, Ruling};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Staff;
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query, Reason};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_members))
        .routes(routes!(set_member, remove_member))
        .routes(routes!(appoint_staff, dismiss_staff))
        .routes(routes!(grant_extension, revoke_extension))
        .routes(routes!(list_rulings))
}

/// List the members and staff (staff)
#[utoipa::path(get, path = "/contests/{slug}/members", tag = "courses",
    security(("token" = ["admin"])),
    params(Paging),
    responses(
        (status = 200, description = "By login, with their teams and deadlines", body = List<Member>),
    ))]
async fn list_members(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Member>>> {
    Ok(here.list(arena.entries.members(&caller, &slug, &paging).await?))
}

/// Enrol an account, or move a member to a team (staff)
///
/// `login` may be the account's e-mail address.
#[utoipa::path(put, path = "/contests/{slug}/members/{login}", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The member", body = Member),
        (status = 409, description = "The team is full or would have too many bots, or the contest has none"),
    ))]
async fn set_member(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Json(changes): Json<MemberChanges>,
) -> Result<Json<Member>> {
    Ok(Json(arena.entries.set_member(&caller, &slug, &login, changes).await?))
}

/// Take someone out of the contest (staff)
///
/// Their bots stay.
#[utoipa::path(delete, path = "/contests/{slug}/members/{login}", tag = "courses",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn remove_member(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Query(why): Query<Reason>,
) -> Result<StatusCode> {
    arena.entries.remove_member(&caller.because(why.reason), &slug, &login).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make someone an organiser of this contest alone (staff)
#[utoipa::path(put, path = "/contests/{slug}/staff/{login}", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The member", body = Member),
    ))]
async fn appoint_staff(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Json(why): Json<Reason>,
) -> Result<Json<Member>> {
    Ok(Json(arena.entries.appoint(&caller.because(why.reason), &slug, &login).await?))
}

/// Take an organiser out of the contest (staff)
#[utoipa::path(delete, path = "/contests/{slug}/staff/{login}", tag = "courses",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 204, description = "Removed"),
    ))]
async fn dismiss_staff(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Query(why): Query<Reason>,
) -> Result<StatusCode> {
    arena.entries.dismiss(&caller.because(why.reason), &slug, &login).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Move the deadline for one person's team (staff)
#[utoipa::path(put, path = "/contests/{slug}/extensions/{login}", tag = "courses",
    security(("token" = ["admin"])),
    responses(
        (status = 200, description = "The member", body = Member),
        (status = 409, description = "The modules are published"),
    ))]
async fn grant_extension(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Json(extension): Json<Extension>,
) -> Result<Json<Member>> {
    Ok(Json(arena.entries.extend(&caller, &slug, &login, extension).await?))
}

/// Take an extension back (staff)
#[utoipa::path(delete, path = "/contests/{slug}/extensions/{login}", tag = "courses",
    security(("token" = ["admin"])),
    params(Reason),
    responses(
        (status = 204, description = "The team has the contest's deadline"),
    ))]
async fn revoke_extension(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, login)): Path<(String, String)>,
    Query(why): Query<Reason>,
) -> Result<StatusCode> {
    arena.entries.revoke_extension(&caller.because(why.reason), &slug, &login).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the rulings (staff)
#[utoipa::path(get, path = "/contests/{slug}/rulings", tag = "courses",
    security(("token" = ["admin"])),
    params(Paging),
    responses(
        (status = 200, description = "Newest first, with who, when and why", body = List<Ruling>),
    ))]
async fn list_rulings(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path(slug): Path<String>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<Ruling>>> {
    Ok(here.list(arena.people.rulings(&caller, &slug, &paging).await?))
}
