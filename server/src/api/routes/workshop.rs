use crate::api::extract::NoFields;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stallmanite_arena::{
    Arena, Draft, DraftChanges, Error, KeptDraft, MAX_UPLOAD_BYTES, NewKeptDraft, NewRun, Page,
    Paging, Run, SourceFiles,
};
use stallmanite_referee::MAX_SEED;
use stallmanite_site::Wording;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::logs::Journal;
use crate::api::callers::Member;
use crate::api::download::{Download, File, JsonChunks};
use crate::api::error::{Result, invalid};
use crate::api::extract::{self, Json, Path, Query};
use crate::api::form;
use crate::api::list::{Here, List};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_run))
        .routes(routes!(show_run))
        .routes(routes!(cancel_run))
        .routes(routes!(download_run_replay))
        .routes(routes!(show_run_logs))
        .routes(routes!(list_drafts))
        .routes(routes!(show_draft, save_draft))
        .routes(routes!(list_draft_history, keep_draft))
        .routes(routes!(show_source_files))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "describes the form that `read_run` takes")]
struct RunForm {
    /// Source, a zip of it or a module, as in an upload.
    #[schema(value_type = Option<String>, format = Binary, nullable = false)]
    file: Option<File>,
    /// In place of `file`: JSON with the `files` and `data` of a draft.
    #[schema(nullable = false)]
    draft: Option<String>,
    /// The names of active bots, with commas between. Default: the house bots.
    #[schema(nullable = false)]
    opponents: Option<String>,
    /// Left out, the server picks one.
    #[schema(nullable = false)]
    seed: Option<u64>,
    /// Whether to count the draft's fuel by function. Default: false.
    #[schema(nullable = false)]
    profile: Option<bool>,
    /// Whether to cancel the caller's unfinished runs in this contest. Default: false.
    #[schema(nullable = false)]
    replace: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Replacing {
    /// The same as the form's `replace`.
    replace: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct QueuedRun {
    id: i64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Patience {
    /// How long to wait for the run's end before answering, in seconds, up to 30. Default: 0.
    #[param(maximum = 30)]
    wait: Option<u32>,
}

async fn read_run(request: Request) -> Result<NewRun> {
    let fields = [
        ("file", MAX_UPLOAD_BYTES),
        ("draft", form::MAX_DRAFT_BYTES),
        ("opponents", 4 << 10),
        ("seed", 4 << 10),
        ("profile", 4 << 10),
        ("replace", 4 << 10),
    ];
    let [file, draft, opponents, seed, profile, replace] =
        form::read_repeated(request, fields).await?;
    let text = |field, parts| {
        String::from_utf8(form::at_most_one(field, parts)?.map(|it| it.bytes).unwrap_or_default())
            .map_err(|_| invalid(field, "is not UTF-8 text"))
    };
    let (opponents, seed) = (text("opponents", opponents)?, text("seed", seed)?);
    let bot = form::bot(file, draft)?;
    let opponents =
        opponents.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect();
    let not_a_seed = |_| {
        let cause = stallmanite_cause::cause!(
            "outside",
            "must be from {least} to {most}",
            least = 0,
            most = MAX_SEED
        );
        Error::invalid("seed", cause)
    };
    let seed = Some(seed.trim())
        .filter(|it| !it.is_empty())
        .map(str::parse)
        .transpose()
        .map_err(not_a_seed)?;
    let flag = |field, parts| match text(field, parts)?.trim() {
        "" => Ok(false),
        given => given.parse().map_err(|_| invalid(field, "must be true or false")),
    };
    let (profile, replace) = (flag("profile", profile)?, flag("replace", replace)?);
    Ok(NewRun { bot, opponents, seed, profile, replace })
}

/// Play a draft
///
/// Builds the file and plays one unranked game, which changes no version, rating or quota of
/// uploads. A run is kept for 24 hours, or until its owner has made 100 more.
#[utoipa::path(post, path = "/contests/{slug}/runs", tag = "editor", security(("token" = [])), params(Replacing),
    request_body(content = RunForm, content_type = "multipart/form-data"),
    responses(
        (status = 202, description = "Queued", body = QueuedRun),
        (status = 403, description = "The contest is not joined"),
        (status = 409, description = "You have stored all the files that you may"),
        (status = 429, description = "Too many runs"),
    ))]
async fn start_run(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    Query(Replacing { replace }): Query<Replacing>,
    request: Request,
) -> Result<(StatusCode, Json<QueuedRun>)> {
    let mut new = read_run(request).await?;
    new.replace |= replace == Some(true);
    let id = arena.matches.start_run(&caller, &slug, new).await?;
    Ok((StatusCode::ACCEPTED, Json(QueuedRun { id })))
}

/// Stop a run
///
/// One that has already ended stays as it is.
#[utoipa::path(post, path = "/runs/{id}/cancel", tag = "editor", security(("token" = [])),
    responses((status = 200, description = "The run", body = Run)))]
async fn cancel_run(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
    _: NoFields,
) -> Result<Json<Run>> {
    Ok(Json(arena.matches.cancel_run(&caller, id).await?))
}

/// Show a run
///
/// To all but its owner's team and the contest's staff there is no such run.
#[utoipa::path(get, path = "/runs/{id}", tag = "editor", security(("token" = [])), params(Patience),
    responses((status = 200, description = "The run", body = Run)))]
async fn show_run(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
    Query(Patience { wait }): Query<Patience>,
    headers: HeaderMap,
) -> Result<Json<Run>> {
    let mut run =
        arena.matches.run_by_id(&caller, id, Duration::from_secs(wait.unwrap_or(0).into())).await?;
    if let Some(wording) = Wording::of(&headers) {
        run.refusal = run.refusal.map(|cause| wording.cause(cause));
        run.findings = run.findings.reworded(|cause| wording.cause(cause));
    }
    Ok(Json(run))
}

/// Download a run's replay
#[utoipa::path(get, path = "/runs/{id}/replay", tag = "editor", security(("token" = [])), responses(
    (status = 200, description = "The file that `view` reads", body = File, content_type = "application/octet-stream"),
))]
async fn download_run_replay(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(id): Path<i64>,
) -> Result<Download> {
    Ok(Download::replay("run", id, arena.matches.run_replay(&caller, id).await?))
}

/// Read the draft's logs in a run
#[utoipa::path(get, path = "/runs/{id}/logs/{seat}", tag = "editor", security(("token" = [])), responses(
    (status = 200, description = "The bot's own text: escape it before showing it", body = Journal),
))]
async fn show_run_logs(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((id, seat)): Path<(i64, String)>,
) -> Result<JsonChunks> {
    let read = async {
        let mut journals = arena.matches.run_journals(&caller, id).await?.into_iter();
        let own = journals.find(|(own, _)| own.eq_ignore_ascii_case(&seat));
        own.map(|(_, journal)| Journal::from(journal)).ok_or(Error::NotFound("seat"))
    };
    Ok(JsonChunks(arena.matches.large_json(read).await?))
}

/// List your drafts
#[utoipa::path(get, path = "/contests/{slug}/drafts", tag = "editor", security(("token" = [])),
    responses(
        (status = 200, description = "One for each language, the last saved first", body = List<Draft>),
        (status = 403, description = "The contest is not joined"),
    ))]
async fn list_drafts(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path(slug): Path<String>,
    here: Here,
) -> Result<Json<List<Draft>>> {
    Ok(here.list(Page { items: arena.entries.drafts(&caller, &slug).await?, next: None }))
}

/// Show your draft
#[utoipa::path(get, path = "/contests/{slug}/drafts/{language}", tag = "editor", security(("token" = [])),
    responses(
        (status = 200, description = "What the editor last saved", body = Draft),
        (status = 403, description = "The contest is not joined"),
    ))]
async fn show_draft(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, language)): Path<(String, String)>,
) -> Result<Json<Draft>> {
    Ok(Json(arena.entries.draft(&caller, &slug, &language).await?))
}

/// Save your draft
#[utoipa::path(put, path = "/contests/{slug}/drafts/{language}", tag = "editor", security(("token" = [])),
    request_body = DraftChanges,
    responses(
        (status = 200, description = "Saved", body = Draft),
        (status = 429, description = "Too much text was saved in the last minute"),
        (status = 403, description = "The contest is not joined"),
        (status = 409, description = "It has been saved elsewhere since `revision`"),
    ))]
async fn save_draft(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, language)): Path<(String, String)>,
    request: Request,
) -> Result<Json<Draft>> {
    Ok(Json(arena.entries.save_draft(&caller, &slug, &language, read_files(request).await?).await?))
}

/// A body that holds a draft's files.
async fn read_files<T: DeserializeOwned>(request: Request) -> Result<T> {
    extract::parse_json(&extract::read(request.into_body(), form::MAX_DRAFT_BYTES).await?)
}

/// List your draft's earlier states
///
/// The draft is kept at each run, hand-in and merge of teams, before a file is removed, and every five
/// minutes while it changes. A team keeps 500 of them, with at most 32 MiB of text and 256 MiB of
/// different data files.
#[utoipa::path(get, path = "/contests/{slug}/drafts/{language}/history", tag = "editor",
    security(("token" = [])), params(Paging),
    responses(
        (status = 200, description = "Newest first, each with its files", body = List<KeptDraft>),
        (status = 403, description = "The contest is not joined"),
    ))]
async fn list_draft_history(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, language)): Path<(String, String)>,
    Query(paging): Query<Paging>,
    here: Here,
) -> Result<Json<List<KeptDraft>>> {
    Ok(here.list(arena.entries.draft_history(&caller, &slug, &language, &paging).await?))
}

/// Add files to your draft's history
///
/// The draft itself does not change. If the history has the same files already, they move to its top.
#[utoipa::path(post, path = "/contests/{slug}/drafts/{language}/history", tag = "editor",
    security(("token" = [])), request_body = NewKeptDraft,
    responses(
        (status = 201, description = "Kept", body = KeptDraft),
        (status = 429, description = "Too much text was saved in the last minute"),
        (status = 403, description = "The contest is not joined"),
    ))]
async fn keep_draft(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, language)): Path<(String, String)>,
    request: Request,
) -> Result<(StatusCode, Json<KeptDraft>)> {
    let kept =
        arena.entries.keep_draft(&caller, &slug, &language, read_files(request).await?).await?;
    Ok((StatusCode::CREATED, Json(kept)))
}

/// Read a version's source as text
#[utoipa::path(get, path = "/contests/{slug}/bots/{name}/versions/{version}/files", tag = "editor",
    security(("token" = [])),
    responses(
        (status = 200, description = "Its text files and the list of its data, without the starter's own", body = SourceFiles),
        (status = 403, description = "Only its owner or an admin may"),
    ))]
async fn show_source_files(
    State(arena): State<Arena>,
    Member(caller): Member,
    Path((slug, name, version)): Path<(String, String, i32)>,
) -> Result<Json<SourceFiles>> {
    Ok(Json(arena.entries.source_files(&caller, &slug, &name, version).await?))
}
