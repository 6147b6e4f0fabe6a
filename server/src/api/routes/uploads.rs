use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use stallmanite_arena::{Arena, Error, HandIn, MAX_UPLOAD_BYTES, NewHandIn};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::api::callers::{Anyone, Member};
use crate::api::download::{Download, File};
use crate::api::error::{ApiError, Result, invalid};
use crate::api::extract::{Json, Path, Query};
use crate::api::form;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload_bot))
        .routes(routes!(download_module))
        .routes(routes!(download_source))
        .routes(routes!(download_module_by_hash))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "describes the form that `read_upload` takes")]
struct UploadForm {
    /// Up to 40 letters, marks, digits, spaces and `-_.`, starting with a letter or digit.
    name: String,
    /// A `.py`, `.js`, `.cpp`, `.cc`, `.c` or `.rs` file, a zip of a bot's folder, or a wasm module.
    /// Send it several times for several files, each with its path as its file name.
    #[schema(value_type = Option<String>, format = Binary, nullable = false)]
    file: Option<File>,
    /// In place of `file`: JSON with the `files` and `data` of a draft.
    #[schema(nullable = false)]
    draft: Option<String>,
    /// A module's source, or an archive of it. It is kept for the organiser and never run.
    #[schema(value_type = Option<String>, format = Binary, nullable = false)]
    source: Option<File>,
    /// For staff: the login of the student to upload for. It counts even after their deadline.
    #[schema(nullable = false)]
    owner: Option<String>,
    /// With `owner`: why, for the list of rulings.
    #[schema(nullable = false)]
    reason: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Patience {
    /// `false` answers as soon as the upload is stored. Default: true, which waits for its check.
    wait: Option<bool>,
}

async fn read_upload(request: Request) -> Result<(NewHandIn, Option<String>)> {
    let fields = [
        ("name", 1 << 20),
        ("file", MAX_UPLOAD_BYTES),
        ("draft", form::MAX_DRAFT_BYTES),
        ("source", MAX_UPLOAD_BYTES),
        ("owner", 1 << 20),
        ("reason", 1 << 20),
    ];
    let [name, file, draft, source, owner, reason] = form::read_repeated(request, fields).await?;
    let name = String::from_utf8(form::required("name", form::at_most_one("name", name)?)?.bytes);
    let name = Some(name.map_err(|_| invalid("name", "is not UTF-8 text"))?);
    let text = |field, parts| -> Result<Option<String>> {
        let part = form::at_most_one(field, parts)?.filter(|part| !part.bytes.is_empty());
        Ok(part.map(|part| String::from_utf8_lossy(&part.bytes).into_owned()))
    };
    let new =
        NewHandIn { name, bot: form::bot(file, draft)?, source, owner: text("owner", owner)? };
    Ok((new, text("reason", reason)?))
}

/// Upload a bot
///
/// It is stored as its last byte arrives, which is the time that counts, and checked even if you
/// hang up. It then becomes the active version of your bot of that name, and plays a trial game.
/// If it is refused, the last good version stays active.
#[utoipa::path(post, path = "/contests/{slug}/bots", tag = "bots", security(("token" = [])),
    params(Patience),
    request_body(content = UploadForm, content_type = "multipart/form-data"),
    responses(
        (status = 201, description = "Stored, checked and accepted", body = HandIn),
        (status = 202, description = "With `wait=false`: stored, and `/hand-ins/{id}` will have the verdict", body = HandIn),
        (status = 403, description = "The contest is closed or not joined, or the bot is disqualified"),
        (status = 409, description = "The name is someone else's, or you have all the bots or stored files that you may"),
        (status = 422, description = "The name or the file is refused, with the cause and any `diagnostics`"),
        (status = 429, description = "Too many uploads"),
    ))]
async fn upload_bot(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Query(patience): Query<Patience>,
    request: Request,
) -> Result<Response> {
    let (new, reason) = read_upload(request).await?;
    let caller = caller.because(reason);
    let received = arena.entries.hand_in(&caller, &slug, new).await?;
    if patience.wait == Some(false) {
        return Ok((StatusCode::ACCEPTED, Json(received)).into_response());
    }
    match arena.entries.accepted(&caller, received.id).await {
        Err(refusal @ Error::BotRefused(_)) => {
            let findings = arena.entries.hand_in_by_id(&caller, received.id).await?.findings;
            Err(ApiError::from(refusal).with_findings(findings))
        }
        accepted => Ok((StatusCode::CREATED, Json(accepted?)).into_response()),
    }
}

/// Download a version's module
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/versions/{version}/module", tag = "bots",
    responses(
        (status = 200, description = "The file as uploaded", body = File, content_type = "application/wasm"),
        (status = 403, description = "Until it is published, only its team or staff may"),
    ))]
async fn download_module(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path((slug, name, version)): Path<(String, String, i32)>,
) -> Result<Download> {
    let module = arena.entries.module(&caller, &slug, &name, version).await?;
    Ok(Download::module(&name, module))
}

/// Download a version's source
///
/// For a draft, and for an upload of more than 4 MiB, it holds the bot's files without those that were
/// left out.
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/versions/{version}/source", tag = "bots",
    security(("token" = [])),
    responses(
        (status = 200, description = "The file as uploaded", body = File, content_type = "application/octet-stream"),
        (status = 403, description = "Only its team or staff may"),
    ))]
async fn download_source(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name, version)): Path<(String, String, i32)>,
) -> Result<Download> {
    let source = arena.entries.source(&caller, &slug, &name, version).await?;
    Ok(Download::file(source))
}

/// Download a module by its hash
///
/// A replay names its modules by SHA-256. This finds a withdrawn bot's too.
#[utoipa::path(get, path = "/contests/{slug}/modules/{sha256}", tag = "bots", responses(
    (status = 200, description = "The file as uploaded", body = File, content_type = "application/wasm"),
    (status = 403, description = "Until it is published, only its team or staff may"),
))]
async fn download_module_by_hash(
    State(arena): State<Arena>,
    Anyone(caller): Anyone,
    Path((slug, sha256)): Path<(String, String)>,
) -> Result<Download> {
    let module = arena.entries.published_module(&caller, &slug, &sha256).await?;
    Ok(Download::module(&sha256, module))
}
