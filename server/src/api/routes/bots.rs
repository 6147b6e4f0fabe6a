use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use stallmanite_arena::{
    Activation, Arena, Bot, BotPublication, BotSummary, Disqualification, Paging, Renaming,
};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Member, Staff};
use crate::api::error::Result;
use crate::api::extract::{Json, Path, Query};
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_bots))
        .routes(routes!(show_bot, withdraw_bot))
        .routes(routes!(activate_version))
        .routes(routes!(rename_bot))
        .routes(routes!(publish_bot))
        .routes(routes!(disqualify_bot))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct BotSearch {
    /// Only the bots of this login's team.
    owner: Option<String>,
    #[param(ignore)]
    after: Option<String>,
    #[param(ignore)]
    limit: Option<u32>,
}

/// List a contest's bots
#[utoipa::path(get, path = "/contests/{slug}/bots", tag = "bots", params(BotSearch, Paging), responses(
    (status = 200, description = "Oldest first, disqualified ones too", body = List<BotSummary>),
))]
async fn list_bots(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(slug): Path<String>,
    Query(query): Query<BotSearch>,
    here: Here,
) -> Result<Json<List<BotSummary>>> {
    let paging = Paging { after: query.after, limit: query.limit };
    Ok(here.list(arena.reports.bots(&caller, &slug, query.owner.as_deref(), &paging).await?))
}

/// Read a bot
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}", tag = "bots", responses(
    (status = 200, description = "The bot with its versions, each with its trial", body = Bot),
))]
async fn show_bot(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path((slug, name)): Path<(String, String)>,
) -> Result<Json<Bot>> {
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}

/// Withdraw a bot
///
/// Its games stay, and so does its place in tournaments that have started. Admins can still read
/// it and bring it back.
#[utoipa::path(delete, path = "/contests/{slug}/bots/{name}", tag = "bots", security(("token" = [])),
    responses(
        (status = 204, description = "Withdrawn"),
        (status = 403, description = "Only an admin may, or its owner until the deadline"),
    ))]
async fn withdraw_bot(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
) -> Result<StatusCode> {
    arena.entries.withdraw(&caller, &slug, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Choose a bot's active version
///
/// An admin's choice after the deadline counts for exports and for the tournaments started later.
#[utoipa::path(post, path = "/contests/{slug}/bots/{name}/activate", tag = "bots",
    security(("token" = [])),
    responses(
        (status = 200, description = "The bot", body = Bot),
        (status = 403, description = "Only its team or staff may, and its team only while the contest is open"),
    ))]
async fn activate_version(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
    Json(activation): Json<Activation>,
) -> Result<Json<Bot>> {
    arena.entries.activate(&caller, &slug, &name, activation).await?;
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}

/// Rename a bot
///
/// It keeps its versions, rating and games. Its replays keep the name that it played under.
#[utoipa::path(post, path = "/contests/{slug}/bots/{name}/rename", tag = "bots",
    security(("token" = [])),
    responses(
        (status = 200, description = "The bot", body = Bot),
        (status = 403, description = "Only its team or staff may, and its team only while the contest is open"),
        (status = 409, description = "The name is taken, or this bot cannot be renamed now"),
    ))]
async fn rename_bot(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
    Json(renaming): Json<Renaming>,
) -> Result<Json<Bot>> {
    let name = arena.entries.rename(&caller, &slug, &name, renaming).await?;
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}

/// Agree to publish a bot, or take that back
///
/// A script or a secret opponent is published with its contest only if this is set.
#[utoipa::path(put, path = "/contests/{slug}/bots/{name}/publication", tag = "bots",
    security(("token" = [])),
    responses(
        (status = 200, description = "The bot", body = Bot),
        (status = 403, description = "Only its team or staff may"),
    ))]
async fn publish_bot(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name)): Path<(String, String)>,
    Json(request): Json<BotPublication>,
) -> Result<Json<Bot>> {
    arena.competitions.publish_bot(&caller, &slug, &name, request).await?;
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}

/// Disqualify a bot, or let it back in (staff)
#[utoipa::path(post, path = "/contests/{slug}/bots/{name}/disqualify", tag = "bots",
    security(("token" = ["admin"])),
    responses((status = 200, description = "The bot", body = Bot)))]
async fn disqualify_bot(
    State(arena): State<Arena>,
    Staff(caller): Staff,
    Path((slug, name)): Path<(String, String)>,
    Json(request): Json<Disqualification>,
) -> Result<Json<Bot>> {
    arena.entries.disqualify(&caller, &slug, &name, request).await?;
    Ok(Json(arena.reports.bot(&caller, &slug, &name).await?))
}
