use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Anyone;
use crate::api::download::{Download, File};
use crate::api::error::Result;
use crate::api::extract::Path;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(download_starter))
}

/// Download a starter bot
#[utoipa::path(get, path = "/starters/{game}/{language}", tag = "bots", responses(
    (status = 200, description = "The folder that `stallmanite new my-bot` writes, in `rust` or `cpp`",
        body = File, content_type = "application/zip"),
))]
async fn download_starter(
    _: Anyone,
    Path((game, language)): Path<(String, String)>,
) -> Result<Download> {
    Ok(Download::starter(&game, &language)?)
}
