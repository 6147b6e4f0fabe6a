//! The upload form of a contest's page.

use std::collections::BTreeMap;
use std::path::Path as FilePath;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{Error, HandIn, MAX_SOURCE_BYTES, NamedFile, NewHandIn};
use stallmanite_cause::cause;
use stallmanite_referee::Limits;

use super::contest;
use crate::failure::Answer;
use crate::form::Posted;
use crate::parts::escape;
use crate::visit::Visit;

/// The bytes in a form with the largest module and source that any contest takes.
pub const LARGEST: usize = Limits::MAX_MODULE + MAX_SOURCE_BYTES + (64 << 10);

pub async fn show(Path(slug): Path<String>) -> Redirect {
    Redirect::to(&format!("/contests/{}#upload", escape(&slug)))
}

pub async fn send(Path(slug): Path<String>, Posted { visit: mut v, files }: Posted) -> Answer {
    v.address = format!("/contests/{}", escape(&slug));
    match upload(&v, &slug, files).await {
        Ok(HandIn { name, .. }) => {
            let address = format!("{}?bot={}#upload", v.address, escape(&name));
            return Ok(Redirect::to(&address).into_response());
        }
        Err(error) => v.refuse(error)?,
    }
    contest::show(Path(slug), v).await
}

async fn upload(
    v: &Visit,
    slug: &str,
    mut files: BTreeMap<String, NamedFile>,
) -> Result<HandIn, Error> {
    v.caller.require_signed_in()?;
    let file = files
        .remove("file")
        .ok_or_else(|| Error::invalid("file", cause!("choose-module", "choose your bot's file")))?;
    let stem =
        || FilePath::new(&file.name).file_stem().unwrap_or_default().to_string_lossy().into();
    let name = v.form.text("name").unwrap_or_else(stem);
    v.arena.hand_in(&v.caller, slug, NewHandIn::new(name, file, files.remove("source"))).await
}
