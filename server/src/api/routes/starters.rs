use axum::extract::State;
use stallmanite_arena::{Arena, Error};
use utoipa_axum::routes;

use super::Routes;
use super::packages::Version;
use crate::api::callers::Anyone;
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::{Path, Query};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(download_starter))
}

/// Download a starter bot
#[utoipa::path(get, path = "/starters/{game}/{language}", tag = "bots", params(Version), responses(
    (status = 200, description = "The folder that `stallmanite new my-bot` writes",
        body = File, content_type = "application/zip"),
))]
async fn download_starter(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path((game, language)): Path<(String, String)>,
    Query(Version { version }): Query<Version>,
) -> Result<Download> {
    let game =
        arena.people.game_named(&caller, &game, version).await.map_err(|error| match error {
            Error::NotFound(_) => Error::NotFound("starter"),
            other => other,
        });
    Ok(Download::starter(&game?, &language)?)
}
