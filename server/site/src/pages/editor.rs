//! The editor's page, the way to it, and what it loads besides the API.

use askama::Template;
use axum::Json;
use axum::extract::Path;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Redirect};
use serde_json::{Map, Value, json};
use stallmanite_arena::{Contest, Error, LeaderboardRow, Paging};
use stallmanite_referee::{Description, Registry};

use super::manual;
use super::rules::Primer;
use crate::context::Context;
use crate::failure::Answer;

/// The messages that the editor's scripts fill in, and the gaps that those have.
const MESSAGES: &str = include_str!("../../../../web/locales/en/editor.ftl");
const GAPS: [&str; 5] = ["count", "line", "name", "rank", "time"];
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
    /// Each with whether it plays unless the visitor chooses.
    opponents: Vec<(LeaderboardRow, bool)>,
    api: String,
    setup: Value,
}

/// "Write a bot": the editor of the newest open contest, of one game if the query names it.
pub async fn start(v: Context) -> Answer {
    let contests = v.arena.contests(&v.caller, Some(false), &Paging::first(100)).await?.items;
    let game = v.query.text("game");
    let chosen = contests
        .iter()
        .find(|contest| contest.open && game.as_ref().is_none_or(|game| *game == contest.game));
    let address = chosen.map(|contest| format!("/contests/{}/editor", contest.slug));
    Ok(Redirect::to(address.as_deref().unwrap_or("/contests")).into_response())
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.contest(&v.caller, &slug).await?;
    let Some(login) = v.caller.login() else {
        let form = if v.arena.server_settings().await?.sign_up_open { "up" } else { "in" };
        return Ok(Redirect::to(&format!("/sign-{form}{}", v.come_back())).into_response());
    };
    let starters = v.arena.starters(&v.caller, &slug).await?;
    if !contest.joined || contest.archived_at.is_some() || starters.is_empty() {
        return Ok(Redirect::to(&format!("/contests/{}#upload", contest.slug)).into_response());
    }
    let primer = Primer::of_contest(&v, &contest).await?;
    let seats = primer.game.seats().len();
    let board = v.arena.leaderboard(&v.caller, &slug, &Paging::first(1000)).await?.items;

    let mut house: Vec<_> =
        board.iter().filter(|row| row.owner == "house").map(|row| row.bot.clone()).collect();
    house.sort();
    house.truncate(seats - 1);
    let own = v.arena.bots(&v.caller, &slug, Some(login), &Paging::first(20)).await?.items;
    let setup = json!({
        "contest": contest.slug,
        "game": contest.game,
        "version": primer.version,
        "abi": primer.game.abi(),
        "login": login,
        "botName": v.arena.first_bot_name(&v.caller, &slug, login).await?,
        "csrf": v.form_token(),
        "seats": seats,
        "own": own.iter().map(|bot| &bot.name).collect::<Vec<_>>(),
        "starters": starters.iter().map(|it| (it.language.clone(), json!(it.files))).collect::<Map<_, _>>(),
        "drafts": v.arena.drafts(&v.caller, &slug).await?,
        "words": words(&v),
    });
    let is_chosen = |row: LeaderboardRow| (house.contains(&row.bot), row);
    v.render(Editor {
        v: &v,
        languages: starters.into_iter().map(|starter| starter.language).collect(),
        seats,
        opponents: board.into_iter().map(is_chosen).map(|(chosen, row)| (row, chosen)).collect(),
        api: api(&primer.game),
        primer,
        setup,
        contest,
    })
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
    let names = stallmanite_kit::sdk_names(&game, &language).ok_or(Error::NotFound("starter"))?;
    let entry = |it: stallmanite_kit::SdkName| json!({"owner": it.owner, "name": it.name, "signature": it.signature, "help": it.help});
    let names: Value = names.into_iter().map(entry).collect();
    Ok(([(CACHE_CONTROL, "public, max-age=600")], Json(names)).into_response())
}
