//! A package's library, which the editor shows and never changes.

use axum::Json;
use axum::extract::Path;
use axum::response::IntoResponse;
use serde_json::json;
use stallmanite_arena::{Error, NamedFile, SourceFile};
use stallmanite_kit::BotFiles;
use stallmanite_kit::Language;

use crate::Download;
use crate::context::Context;
use crate::downloads::Saved;
use crate::failure::Answer;

/// What a bot in the query's `language` can import or read, or `null` if the query says that this
/// version of the package is `known`.
pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let game = v.arena.people.contest_game(&v.caller, &slug).await?;
    let language = Language::named(v.query.value("language")).unwrap_or(Language::Wasm);
    let sha256 = game.sha256().map(|it| it.to_string());
    let package = game.package().filter(|_| sha256 != v.query.text("known"));
    let library = package.map(|package| {
        let sources = stallmanite_kit::library_for(package, language);
        let files = sources.filter_map(|(path, text)| SourceFile::read(path, text.as_bytes()));
        // A compiled bot is given `lib/` as it is built, and reads only its own data.
        let is_script = language.is_script();
        let data = package.library().filter(|(path, _)| is_script && !BotFiles::is_source(path));
        let data = data.map(|(path, bytes)| json!({"path": path, "size": bytes.len()}));
        json!({"sha256": sha256, "files": Vec::from_iter(files), "data": Vec::from_iter(data)})
    });
    Ok(Json(library).into_response())
}

pub async fn file(Path((slug, path)): Path<(String, String)>, v: Context) -> Saved {
    let game = v.arena.people.contest_game(&v.caller, &slug).await?;
    let found = game.package().and_then(|package| package.library().find(|(own, _)| *own == path));
    let bytes = found.ok_or(Error::NotFound("file"))?.1.to_vec();
    let name = path.rsplit('/').next().unwrap_or_default().to_owned();
    Ok(Download::file(NamedFile { name, bytes }))
}
