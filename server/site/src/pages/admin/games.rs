//! The games that a contest can play, and uploading one's own.

use askama::Template;
use stallmanite_arena::{Error, GamePackage, Paging};
use stallmanite_cause::{Cause, cause};
use stallmanite_referee::Description;

use crate::context::Context;
use crate::failure::Answer;
use crate::form::Posted;

#[derive(Template)]
#[template(path = "admin/games.html")]
struct Games<'a> {
    v: &'a Context,
    /// Each with its stored versions, the newest first.
    games: Vec<(Description, Vec<GamePackage>)>,
    /// The tracebacks of a refused upload.
    output: String,
    /// Of an upload that was accepted.
    warnings: Vec<String>,
}

async fn page(v: Context, output: String, warnings: &[Cause]) -> Answer {
    let mut stored = v.arena.game_packages(&v.caller, &Paging::first(1000)).await?.items;
    let with_versions = |game: Description| {
        let versions = stored.extract_if(.., |it| it.name == game.name()).collect::<Vec<_>>();
        (game, versions)
    };
    let mut games: Vec<_> =
        v.arena.offered_games(&v.caller).await?.into_iter().map(with_versions).collect();
    games.sort_by_key(|(_, versions)| std::cmp::Reverse(versions.first().map(|it| it.uploaded_at)));
    let worded = |cause: &Cause| v.language.translate(cause).unwrap_or_else(|| cause.to_string());
    v.render(Games { v: &v, games, output, warnings: warnings.iter().map(worded).collect() })
}

pub async fn list(v: Context) -> Answer {
    page(v, String::new(), &[]).await
}

pub async fn upload(Posted { context: mut v, mut files }: Posted) -> Answer {
    let (cause, output) = match files.remove("package") {
        None => (cause!("choose-package", "choose a zip of the game's folder"), String::new()),
        Some(zip) => match v.arena.upload_package(&v.caller, zip.bytes).await? {
            Ok(stored) if !stored.warnings.is_empty() => {
                return page(v, String::new(), &stored.warnings).await;
            }
            Ok(_) => return Ok(v.done("package", "/admin/games")),
            Err(refusal) => {
                let report = v.language.translate(&refusal.report);
                (refusal.cause, report.unwrap_or(refusal.findings.output))
            }
        },
    };
    v.refuse(Error::invalid("package", cause))?;
    page(v, output, &[]).await
}
