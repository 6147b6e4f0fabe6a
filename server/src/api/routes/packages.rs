use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::Deserialize;
use stallmanite_arena::{Arena, Error, GamePackage, MAX_PACKAGE_UPLOAD, Paging};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Admin, Anyone};
use crate::api::download::{Download, File};
use crate::api::error::{ApiError, Result};
use crate::api::extract::{Json, Path, Query};
use crate::api::form;
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_packages, upload_package)).routes(routes!(download_package))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "describes the form that `upload_package` takes")]
struct PackageForm {
    /// A zip of the game's folder.
    #[schema(value_type = String, format = Binary)]
    file: File,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Version {
    /// Of a package. Default: the newest that you may have.
    pub version: Option<i32>,
}

/// Upload a game (admin)
///
/// It is checked as `stallmanite game check` does, which takes seconds. A refusal has the
/// `diagnostics` of each fault, and their tracebacks as its `output`. A contest then takes its name
/// as `game`, and a running one takes a new version as `game_version`.
#[utoipa::path(post, path = "/game-packages", tag = "contests", security(("token" = ["admin"])),
    request_body(content = PackageForm, content_type = "multipart/form-data"),
    responses(
        (status = 201, description = "The new version, or the one that has the same files", body = GamePackage),
    ))]
async fn upload_package(
    State(arena): State<Arena>,
    Admin(caller): Admin,
    request: Request,
) -> Result<(StatusCode, Json<GamePackage>)> {
    let [file] = form::read(request, [("file", MAX_PACKAGE_UPLOAD)]).await?;
    match arena.people.upload_package(&caller, form::required("file", file)?.bytes).await? {
        Ok(package) => Ok((StatusCode::CREATED, Json(package))),
        Err(refusal) => {
            Err(ApiError::from(Error::invalid("file", refusal.cause))
                .with_findings(refusal.findings))
        }
    }
}

/// List the uploaded games
///
/// Admins see every version, and others those of the contests that they may see.
#[utoipa::path(get, path = "/game-packages", tag = "contests", params(Paging), responses(
    (status = 200, description = "By name, and the newest version first", body = List<GamePackage>),
))]
async fn list_packages(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<GamePackage>>> {
    Ok(here.list(arena.people.game_packages(&caller, &paging).await?))
}

/// Download a game
///
/// Only admins get its secret house bots.
#[utoipa::path(get, path = "/game-packages/{name}/download", tag = "contests", params(Version), responses(
    (status = 200, description = "The zip that `--game` takes", body = File, content_type = "application/zip"),
))]
async fn download_package(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path(name): Path<String>,
    Query(Version { version }): Query<Version>,
) -> Result<Download> {
    Ok(Download::package(arena.people.package_zip(&caller, &name, version).await?))
}
