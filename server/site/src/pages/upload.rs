//! The upload form of a contest's page.

use std::collections::BTreeMap;
use std::path::Path as FilePath;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{Error, HandIn, MAX_SOURCE_BYTES, NamedFile, NewHandIn};
use stallmanite_cause::cause;
use stallmanite_referee::Limits;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::contest;
use crate::context::Context;
use crate::failure::Answer;
use crate::form::Posted;
use crate::parts::escape;

/// The bytes in a form with the largest module and source that any contest takes.
pub const LARGEST: usize = Limits::MAX_MODULE + MAX_SOURCE_BYTES + (64 << 10);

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

async fn upload(
    v: &Context,
    slug: &str,
    mut files: BTreeMap<String, NamedFile>,
) -> Result<HandIn, Error> {
    v.caller.require_signed_in()?;
    let file = files
        .remove("file")
        .ok_or_else(|| Error::invalid("file", cause!("choose-module", "choose your bot's file")))?;
    let name = v.form.text("name").unwrap_or_else(|| name_for(&file.name));
    v.arena.hand_in(&v.caller, slug, NewHandIn::new(name, file, files.remove("source"))).await
}

/// The name that a file would be given, which the form shows as soon as the file is chosen.
pub async fn suggest_name(v: Context) -> String {
    name_for(v.query.value("file"))
}

/// A bot's name from its file's: without the extension, the number that a browser gives a second
/// download, or what a name cannot hold.
fn name_for(file: &str) -> String {
    let stem = FilePath::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let numbered = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let copy = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = copy.map_or(&*stem, |(original, _)| original);
    let words =
        stem.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c) && !is_combining_mark(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    name.nfc().take(40).collect::<String>().trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_gives_a_name_that_a_bot_may_have() {
        for (file, name) in [
            ("my-bot (1).wasm", "my-bot"),
            ("[other](12).py", "other"),
            ("_ete\u{301} 🤖 l’v1.2.zip", "eté l v1.2"),
            ("", ""),
        ] {
            assert_eq!(super::name_for(file), name);
        }
    }
}
