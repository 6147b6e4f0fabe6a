//! A bot's page.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use stallmanite_arena::{
    Activation, Bot, BotPublication, Contest, Disqualification, Error, Game, GamesOf, HeadToHead,
    MatchStatus, NewChallenge, Paging, Renaming, Version,
};
use stallmanite_cause::cause;
use stallmanite_referee::ScriptLanguage;

use crate::context::Context;
use crate::drawing::Scale;
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};
use crate::parts::{bot_address, escape};

/// The versions shown unless all are asked for. A contestant may upload a hundred a day.
const RECENT_VERSIONS: usize = 10;

#[derive(Template)]
#[template(path = "bot/page.html")]
struct BotPage<'a> {
    v: &'a Context,
    contest: Contest,
    bot: &'a Bot,
    active: &'a Version,
    /// Newest first.
    versions: Vec<&'a Version>,
    scale: Scale,
    games: Vec<Game>,
    /// The choices for each other seat of a challenge; the first is to leave it empty.
    opponents: Vec<(String, String)>,
    other_seats: usize,
    manages: bool,
    /// Whether publishing any of its modules would publish its code.
    has_script: bool,
    /// Whether the visitor may choose its version or rename it now.
    changes: bool,
}

/// The share of their games that a bot won against one opponent, as an SVG length.
fn share(record: &HeadToHead) -> String {
    let games = (record.wins + record.ties + record.losses).max(1);
    format!("{}%", 50 * (2 * record.wins + record.ties) / games)
}

/// Who sent a version, where it could be someone other than the owner.
fn sender<'a>(bot: &Bot, version: &'a Version) -> Option<&'a String> {
    let login = &version.uploaded_by;
    (!login.is_empty() && (bot.authors.team.is_some() || *login != bot.owner)).then_some(login)
}

fn lost_turns(version: &Version) -> u64 {
    version.lost_reasons.values().sum()
}

pub async fn show(Path((slug, name)): Path<(String, String)>, mut v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let bot = v.arena.reports.bot(&v.caller, &slug, &name).await?;
    let whose = GamesOf::Bot { contest: &slug, name: &name };
    let games = v.arena.competitions.games(&v.caller, whose, &Paging::first(10)).await?.items;

    let mut others = Vec::new();
    if contest.joined {
        others = v.arena.reports.leaderboard(&v.caller, &slug, &Paging::first(1000)).await?.items;
        others.retain(|row| row.bot != bot.name);
    }
    if let Some(likeliest) = others.iter().find(|row| row.authors.mine).or(others.first()) {
        v.form.suggest("opponent.1", likeliest.id);
    }
    let nobody = (String::new(), v.t("challenge-nobody").to_string());
    let others = others.into_iter().map(|row| (row.id.to_string(), row.bot));

    v.form.suggest("name", &bot.name);
    let all = v.query.checked("all");
    let newest = bot.versions.iter().rev().enumerate();
    let versions: Vec<_> = newest
        .filter(|&(age, version)| all || age < RECENT_VERSIONS || version.active)
        .map(|(_, version)| version)
        .collect();
    v.render(BotPage {
        v: &v,
        active: bot.versions.iter().find(|it| it.active).ok_or(Error::NotFound("version"))?,
        scale: Scale::for_ratings(versions.iter().filter_map(|it| it.rating.as_ref())),
        versions,
        games,
        opponents: [nobody].into_iter().chain(others).collect(),
        other_seats: contest.game_description().seats().len() - 1,
        changes: contest.archived_at.is_none()
            && (contest.staff || bot.authors.mine && contest.open),
        has_script: bot.versions.iter().any(|it| ScriptLanguage::named(&it.language).is_some()),
        manages: bot.authors.mine || contest.staff,
        contest,
        bot: &bot,
    })
}

/// Leads to a game in which the bot lost turns for this reason.
pub async fn find_lost_turns(
    Path((slug, name, reason)): Path<(String, String, String)>,
    v: Context,
) -> Answer {
    let game = v.arena.matches.game_with_lost_turns(&v.caller, &slug, &name, &reason).await?;
    Ok(Redirect::to(&format!("/games/{}", game.id)).into_response())
}

pub async fn act(path: Path<(String, String)>, Posted { context: mut v, .. }: Posted) -> Answer {
    match perform(&v, &path.0.0, &path.0.1).await {
        Ok(response) => return Ok(response),
        Err(error) => v.refuse_as(error, &[("name", "new_bot_name"), ("bots", "opponent")])?,
    }
    show(path, v).await
}

async fn perform(v: &Context, slug: &str, name: &str) -> Result<Response, Error> {
    let (arena, caller, form) = (&v.arena, &v.caller, &v.form);
    let here = bot_address(slug, name);
    match form.action() {
        "challenge" => {
            // The form has the bots' ids, since any of them may have been renamed meanwhile.
            let board = arena.reports.leaderboard(caller, slug, &Paging::first(1000)).await?.items;
            let named = |id: &str| board.iter().find(|row| row.id.to_string() == id);
            let mut bots = vec![named(form.value("bot")).map_or(name, |row| &row.bot).to_owned()];
            for (_, id) in form.family("opponent.").filter(|(_, id)| !id.is_empty()) {
                let left = || cause!("opponent-left", "is no longer in the contest");
                bots.push(named(id).ok_or_else(|| Error::invalid("bots", left()))?.bot.clone());
            }
            let challenge = NewChallenge { bots, seed: form.number("seed")? };
            let started = arena.matches.challenge(caller, slug, challenge).await?;
            Ok(Redirect::to(&format!("/matches/{}", started.id)).into_response())
        }
        "activate" => {
            let activation = Activation { version: form.id("version")?, reason: None };
            arena.entries.activate(caller, slug, name, activation).await?;
            let late = arena.reports.bot(caller, slug, name).await?.counted_by_ruling;
            Ok(if late { v.done("activated-late", &here) } else { v.done("activated", &here) })
        }
        action @ ("disqualify" | "reinstate") => {
            let disqualified = Some(action == "disqualify");
            let ruling = Disqualification { disqualified, reason: form.text("reason") };
            arena.entries.disqualify(caller, slug, name, ruling).await?;
            Ok(v.done("saved", &here))
        }
        "rename" => {
            let renamed = arena
                .entries
                .rename(caller, slug, name, Renaming { name: form.value("name").into() })
                .await?;
            Ok(v.done("renamed", &bot_address(slug, &renamed)))
        }
        action @ ("publish" | "withhold") => {
            let request = BotPublication { published: action == "publish", reason: None };
            arena.competitions.publish_bot(caller, slug, name, request).await?;
            Ok(v.done("saved", &here))
        }
        "withdraw" => {
            arena.entries.withdraw(caller, slug, name).await?;
            Ok(v.done("withdrawn", &format!("/contests/{}", escape(slug))))
        }
        _ => Err(unknown_action()),
    }
}
