//! The editor's page, the way to it, and what it loads besides the API.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use askama::Template;
use axum::Json;
use axum::extract::Path;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Redirect};
use serde_json::{Map, Value, json};
use stallmanite_arena::{BotSummary, Contest, Error, LeaderboardRow, Paging, SourceFiles, Version};
use stallmanite_kit::{Language, Toolset};
use stallmanite_referee::{Description, Registry, Settings};

use super::manual;
use super::rules::Primer;
use crate::context::Context;
use crate::failure::Answer;

/// The messages that the editor's scripts fill in, and the gaps that those have.
const MESSAGES: &str = concat!(
    include_str!("../../../../web/locales/en/editor.ftl"),
    include_str!("../../../../web/locales/en/editor-files.ftl"),
);
const GAPS: [&str; 7] = ["count", "line", "name", "rank", "time", "total", "why"];
/// The sections of the API page that every game has.
const SHARED_SECTIONS: [&str; 2] = ["saved-values", "time-and-parameters"];
const REASONS: [&str; 7] =
    ["trap", "out_of_fuel", "stack", "bad_call", "refused", "exit", "too_slow"];

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor<'a> {
    v: &'a Context,
    contest: Contest,
    primer: Primer,
    languages: Vec<String>,
    seats: usize,
    api: String,
    setup: Value,
}

/// "Write a bot": the editor of the newest open contest, of one game if the query names it.
pub async fn start(v: Context) -> Answer {
    let contests =
        v.arena.people.contests(&v.caller, Some(false), &Paging::first(100)).await?.items;
    let game = v.query.text("game");
    let chosen = contests
        .iter()
        .find(|contest| contest.open && game.as_ref().is_none_or(|game| *game == contest.game));
    let address = chosen.map(|contest| format!("/contests/{}/editor", contest.slug));
    Ok(Redirect::to(address.as_deref().unwrap_or("/contests")).into_response())
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let Some(login) = v.caller.login() else {
        let form =
            if v.arena.people.server_settings(&v.caller).await?.sign_up_open { "up" } else { "in" };
        return Ok(Redirect::to(&format!("/sign-{form}{}", v.come_back())).into_response());
    };
    let mut starters = v.arena.entries.starters(&v.caller, &slug).await?;
    let to_upload = Redirect::to(&format!("/contests/{}#upload", contest.slug)).into_response();
    if !contest.joined || contest.archived_at.is_some() {
        return Ok(to_upload);
    }
    let primer = Primer::of_contest(&v, &contest).await?;
    let drafts = v.arena.entries.drafts(&v.caller, &slug).await?;
    let lacking = v.arena.people.tools_that_all_lack().await?;
    // A language that no worker can build is offered only to those who have a draft in it.
    starters.retain(|SourceFiles { language, .. }| {
        let tools =
            Language::named(language).and_then(|it| Toolset::of_starter(primer.game.abi(), it));
        tools.is_none_or(|tools| !lacking.contains(&tools))
            || drafts.iter().any(|draft| draft.language == *language)
    });
    if starters.is_empty() {
        return Ok(to_upload);
    }
    let seats = primer.game.seats().len();
    let board = v.arena.reports.leaderboard(&v.caller, &slug, &Paging::first(1000)).await?.items;

    let own = v.arena.reports.bots(&v.caller, &slug, Some(login), &Paging::first(20)).await?.items;
    for file in starters.iter_mut().flat_map(|starter| &mut starter.files) {
        file.text = v.language.starter(&primer.game, &file.text);
    }
    let opponent = |row: &LeaderboardRow| json!({"id": row.id, "bot": row.bot, "owner": row.owner, "games": row.rating.games, "rating": row.rating.rating});
    let setup = json!({
        "contest": contest.slug,
        "game": contest.game,
        "version": primer.version,
        "abi": primer.game.abi(),
        "login": login,
        "botName": v.arena.reports.first_bot_name(&v.caller, &slug, login).await?,
        "csrf": v.form_token(),
        "seats": seats,
        "mostData": Settings::new(&primer.game, &contest.settings).map_or(0, |it| it.limits().data),
        "mostSent": stallmanite_arena::MAX_UPLOAD_BYTES,
        "uploads": uploads(&v, &slug, &own, &starters).await?,
        "own": own,
        "board": board.iter().map(opponent).collect::<Value>(),
        "starters": starters.iter().map(|it| (it.language.clone(), json!(it))).collect::<Map<_, _>>(),
        "drafts": drafts,
        "words": words(&v),
    });
    v.render(Editor {
        v: &v,
        languages: starters.into_iter().map(|starter| starter.language).collect(),
        seats,
        api: api(&primer.game),
        primer,
        setup,
        contest,
    })
}

/// The active versions of the visitor's bots that the editor can open: the latest in each language,
/// the latest first.
async fn uploads(
    v: &Context,
    slug: &str,
    own: &[BotSummary],
    starters: &[SourceFiles],
) -> Result<Vec<Value>, Error> {
    let mut active = Vec::new();
    for bot in own {
        let versions = v.arena.reports.bot(&v.caller, slug, &bot.name).await?.versions;
        active.extend(versions.into_iter().find(|it| it.active).map(|version| (bot, version)));
    }
    active.sort_by_key(|(_, version)| Reverse(version.uploaded_at));
    let mut wanted: BTreeSet<_> = starters.iter().map(|starter| &starter.language).collect();
    let mut uploads = Vec::new();
    for (bot, Version { version, uploaded_at, .. }) in active {
        match v.arena.entries.source_files(&v.caller, slug, &bot.name, version).await {
            Ok(SourceFiles { language, files, data }) if wanted.remove(&language) => {
                uploads.push(json!({
                    "id": bot.id,
                    "name": bot.name,
                    "version": version,
                    "uploaded_at": uploaded_at,
                    "language": language,
                    "files": files,
                    "data": data,
                }))
            }
            Ok(_) | Err(Error::NotFound(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(uploads)
}

/// The manual's API page, cut to one game. Its links open beside the editor, not in its place.
fn api(game: &Description) -> String {
    let html = manual::page("api").map(|page| page.html).unwrap_or_default();
    let heading = |abi| format!(" id=\"{}\"", if abi == "json" { "packaged-games" } else { abi });
    let others: Vec<_> = Registry::built_in().games()[1..]
        .iter()
        .map(|it| heading(it.abi()))
        .chain([heading("json")])
        .collect();
    let is_default = game == Registry::default_game();
    // The default game has every section that no other game is named by.
    let is_wanted = |section: &&str| match others.iter().find(|it| section.starts_with(*it)) {
        Some(named) => *named == heading(game.abi()),
        None => is_default || SHARED_SECTIONS.iter().any(|id| section.starts_with(&heading(id))),
    };
    let mut sections: Vec<_> = html.split("<h2").filter(is_wanted).collect();
    if !is_default {
        sections.sort_by_key(|section| !section.starts_with(&heading(game.abi())));
        sections.insert(0, "");
    }
    let own = sections.join("<h2");
    own.replace("href=\"#", "href=\"/docs/api#")
        .replace("<a ", "<a target=\"_blank\" ")
        .replace(" id=\"", " id=\"api-")
}

fn words(v: &Context) -> Map<String, Value> {
    let own = MESSAGES.lines().filter_map(|line| line.strip_prefix("editor-")?.split(' ').next());
    let own = own.map(|key| (key.to_owned(), format!("editor-{key}")));
    let reasons = REASONS.map(|reason| format!("reason-{reason}")).map(|key| (key.clone(), key));
    let text = |key: String| {
        let open =
            GAPS.iter().fold(v.language.message(key), |it, gap| it.with(gap, format!("{{{gap}}}")));
        Value::from(open.to_string())
    };
    own.chain(reasons).map(|(name, key)| (name, text(key))).collect()
}

pub async fn names(Path((game, language)): Path<(String, String)>) -> Answer {
    let language = stallmanite_kit::Language::named(&language);
    let names = language
        .and_then(|it| stallmanite_kit::sdk_names(&game, it))
        .ok_or(Error::NotFound("starter"))?;
    let entry = |it: stallmanite_kit::SdkName| json!({"owner": it.owner, "name": it.name, "signature": it.signature, "help": it.help});
    let names: Value = names.into_iter().map(entry).collect();
    Ok(([(CACHE_CONTROL, "public, max-age=600")], Json(names)).into_response())
}
