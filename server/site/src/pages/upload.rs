//! The upload form of a contest's page.

use std::path::Path as FilePath;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{Error, HandIn, MAX_SOURCE_BYTES, NamedFile, NewHandIn};
use stallmanite_cause::cause;
use stallmanite_kit::BotFiles;
use stallmanite_referee::Limits;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::contest;
use crate::context::Context;
use crate::failure::Answer;
use crate::form::{Files, Posted};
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

async fn upload(v: &Context, slug: &str, files: Files) -> Result<HandIn, Error> {
    v.caller.require_signed_in()?;
    let (file, source) = bot_and_source(files).await?;
    let name = v.form.text("name").unwrap_or_else(|| name_for(&file.name));
    v.arena.hand_in(&v.caller, slug, NewHandIn::new(name, file, source)).await
}

/// A form's `file` and `source`, each as one file. Loose files beside one module are its source.
pub async fn bot_and_source(mut files: Files) -> Result<(NamedFile, Option<NamedFile>), Error> {
    let (mut bot, mut source) = (files.remove_all("file"), files.remove_all("source"));
    let is_module = |file: &NamedFile| file.bytes.starts_with(b"\0asm") && !file.name.contains('/');
    if bot.iter().filter(|file| is_module(file)).count() == 1 {
        source.extend(bot.extract_if(.., |file| !is_module(file)));
    }
    let missing = || Error::invalid("file", cause!("choose-module", "choose your bot's file"));
    Ok((as_one("file", bot).await?.ok_or_else(missing)?, as_one("source", source).await?))
}

/// Several files, or a folder's, become a zip.
async fn as_one(field: &str, mut files: Vec<NamedFile>) -> Result<Option<NamedFile>, Error> {
    if files.len() <= 1 && !files.iter().any(|file| file.name.contains('/')) {
        return Ok(files.pop());
    }
    let files: Vec<_> = files.into_iter().map(|file| (file.name, file.bytes)).collect();
    let gathered = tokio::task::spawn_blocking(move || BotFiles::gather(&files)).await;
    let gathered = gathered.map_err(|panic| Error::Internal(panic.into()))?;
    let (name, bytes) = gathered.map_err(|cause| Error::invalid(field, cause))?;
    Ok(Some(NamedFile { name, bytes }))
}

/// The name that was typed for a hand-in, rather than taken from its file.
pub fn typed_name(hand_in: &HandIn) -> Option<String> {
    Some(hand_in.name.clone()).filter(|name| *name != name_for(&hand_in.file_name))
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
