use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use serde::Deserialize;
use stallmanite_arena::{Arena, MAX_UPLOAD_BYTES, NamedFile, SentFiles};
use stallmanite_site::Wording;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::Member;
use crate::api::download::{Download, File};
use crate::api::error::{Result, invalid};
use crate::api::extract::{Json, Path, Query};
use crate::api::form;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(send_files))
        .routes(routes!(download_data_file))
        .routes(routes!(download_version_file))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "describes the form that `send_files` takes")]
struct FilesForm {
    /// Send it once for each file, with its path as its file name.
    #[schema(value_type = String, format = Binary)]
    file: File,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Opening {
    /// Whether `file` is one zip, whose files are meant. Default: false.
    unzip: Option<bool>,
}

/// Send files for a draft
///
/// It changes no draft. For a day, you can then name each data file by its SHA-256 in a draft, a run or
/// an upload, and after that for as long as your team has it in a draft or a version.
#[utoipa::path(post, path = "/contests/{slug}/files", tag = "editor", security(("token" = [])),
    params(Opening),
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses(
        (status = 201, description = "What a bot can use of them", body = SentFiles),
        (status = 403, description = "The contest is not joined"),
        (status = 409, description = "You have stored all the files that you may"),
        (status = 429, description = "Too many uploads"),
    ))]
async fn send_files(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Query(Opening { unzip }): Query<Opening>,
    headers: HeaderMap,
    request: Request,
) -> Result<(StatusCode, Json<SentFiles>)> {
    let [files] = form::read_repeated(request, [("file", MAX_UPLOAD_BYTES)]).await?;
    if files.is_empty() {
        return Err(invalid("file", "is required"));
    }
    let mut sent = arena.entries.send_files(&caller, &slug, files, unzip == Some(true)).await?;
    if let Some(wording) = Wording::of(&headers) {
        sent.left_out.iter_mut().for_each(|file| file.why = wording.cause(file.why.clone()));
    }
    Ok((StatusCode::CREATED, Json(sent)))
}

/// Download one of your data files
///
/// A file that you could not name in a draft is not found, whoever else has it.
#[utoipa::path(get, path = "/contests/{slug}/files/{sha256}", tag = "editor", security(("token" = [])),
    responses(
        (status = 200, description = "The file as sent", body = File, content_type = "application/octet-stream"),
        (status = 403, description = "The contest is not joined"),
    ))]
async fn download_data_file(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, sha256)): Path<(String, String)>,
) -> Result<Download> {
    let bytes = arena.entries.data_file(&caller, &slug, &sha256).await?;
    Ok(Download::file(NamedFile { name: sha256, bytes }))
}

/// Download one of a version's data files
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/versions/{version}/files/{sha256}", tag = "editor",
    security(("token" = [])),
    responses(
        (status = 200, description = "The file as sent", body = File, content_type = "application/octet-stream"),
        (status = 403, description = "Only its team or staff may"),
    ))]
async fn download_version_file(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name, version, sha256)): Path<(String, String, i32, String)>,
) -> Result<Download> {
    Ok(Download::file(arena.entries.version_file(&caller, (&slug, &name, version), &sha256).await?))
}
