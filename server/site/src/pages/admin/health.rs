//! The server's health, and its backups.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{CheckVerdict, Error, Health};
use stallmanite_operations::{BackupFile, Backups, Operations};

use crate::context::Context;
use crate::download::Download;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/health.html")]
struct HealthPage<'a> {
    v: &'a Context,
    health: Health,
    /// `None` if the server makes none.
    backups: Option<Vec<BackupFile>>,
}

pub async fn show(Extension(operations): Extension<Operations>, v: Context) -> Answer {
    let health = operations.health(&v.arena.db).await?;
    v.render(HealthPage { v: &v, health, backups: operations.backups.as_ref().map(Backups::files) })
}

pub async fn back_up(
    Extension(operations): Extension<Operations>,
    Posted { context: v, .. }: Posted,
) -> Answer {
    // The page itself says why one has failed.
    Ok(match operations.back_up_now().await? {
        true => v.done("backed-up", &v.address),
        false => Redirect::to(&v.address).into_response(),
    })
}

pub async fn download(
    Path(name): Path<String>,
    Extension(operations): Extension<Operations>,
) -> Answer {
    let mut files = operations.backups.iter().flat_map(Backups::files);
    let file = files.find(|file| file.name() == name).ok_or(Error::NotFound("page"))?;
    Ok(Download::from_disk(name, &file.path).await?)
}
