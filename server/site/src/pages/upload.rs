//! The upload form of a contest's page.

use axum::Json;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use serde_json::{Value, json};
use stallmanite_arena::{Error, HandIn, MAX_UPLOAD_BYTES, NewHandIn, Upload, bot_name_for};

use super::contest;
use crate::FORM_OVERHEAD;
use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Files, Posted};
use crate::parts::escape;

/// The bytes in a form with the largest module and source that any contest takes.
pub const LARGEST: usize = 2 * MAX_UPLOAD_BYTES + FORM_OVERHEAD;

pub async fn show(Path(slug): Path<String>) -> Redirect {
    Redirect::to(&format!("/contests/{}#upload", escape(&slug)))
}

pub async fn send(Path(slug): Path<String>, Posted { context: mut v, files }: Posted) -> Answer {
    v.address = format!("/contests/{}", escape(&slug));
    match upload(&v, &slug, files).await {
        Ok(HandIn { name, .. }) => {
            let address = format!("{}?bot={}#upload", v.address, escape(&name));
            return Ok(Redirect::to(&address).into_response());
        }
        Err(error) => v.refuse_as(error, &[("name", "bot_name")])?,
    }
    contest::show(Path(slug), v).await
}

async fn upload(v: &Context, slug: &str, files: Files) -> Result<HandIn, Error> {
    v.caller.require_signed_in()?;
    v.arena.entries.hand_in(&v.caller, slug, new_hand_in(v.form.text("name"), files)).await
}

/// The hand-in of a form's `file` and `source`.
pub fn new_hand_in(name: Option<String>, mut files: Files) -> NewHandIn {
    let (bot, source) = (Upload::Files(files.remove_all("file")), files.remove_all("source"));
    NewHandIn { name, bot, source, owner: None }
}

/// The name that was typed for a hand-in, rather than taken from its file.
pub fn typed_name(hand_in: &HandIn) -> Option<String> {
    Some(hand_in.name.clone()).filter(|name| *name != bot_name_for(&hand_in.file_name))
}

/// The name that a file would be given, which the form shows as soon as the file is chosen.
pub async fn suggest_name(v: Context) -> String {
    bot_name_for(v.query.value("file"))
}

/// Tells a browser which of a folder's paths it need not read or send. It changes nothing.
pub async fn find_clutter(v: Context, Json(paths): Json<Vec<String>>) -> Answer {
    v.caller.require_signed_in()?;
    let clutter = stallmanite_kit::clutter_among(&paths).into_iter();
    let line = |it: stallmanite_kit::LeftOut| json!({"why": v.words(&it.why), "path": it.path});
    Ok(Json(clutter.map(line).collect::<Value>()).into_response())
}
