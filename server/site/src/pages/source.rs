//! The page of a version's files.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, SourceFiles};

use crate::context::Context;
use crate::failure::Answer;
use crate::parts::bot_address;

#[derive(Template)]
#[template(path = "bot/source.html")]
struct SourcePage<'a> {
    v: &'a Context,
    contest: Contest,
    name: String,
    version: i32,
    /// The version's own.
    address: String,
    is_built: bool,
    /// `None` if no bot can be found in what was sent beside a module.
    source: Option<SourceFiles>,
}

pub async fn show(Path((slug, name, version)): Path<(String, String, i32)>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let source = match v.arena.entries.source_files(&v.caller, &slug, &name, version).await {
        Err(Error::NotFound("source")) => None,
        read => Some(read?),
    };
    let bot = v.arena.reports.bot(&v.caller, &slug, &name).await?;
    let found = bot.versions.iter().find(|it| it.version == version && it.has_source);
    let is_built = found.ok_or(Error::NotFound("source"))?.source_built;
    let address = format!("{}/versions/{version}", bot_address(&slug, &bot.name));
    v.render(SourcePage { v: &v, contest, name: bot.name, version, address, is_built, source })
}
