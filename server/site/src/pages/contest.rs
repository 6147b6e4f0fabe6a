//! A contest's leaderboard, beside the visitor's own bots, and its rules.

use askama::Template;
use axum::extract::Path;
use serde_json::Value;
use stallmanite_arena::{
    Announcement, Bot, Contest, HandIn, Join, LeaderboardRow, MatchStatus, Page, Paging,
    TournamentSummary,
};

use super::rules::Primer;
use crate::context::Context;
use crate::drawing::Scale;
use crate::failure::Answer;
use crate::form::Posted;
use crate::language::Language;

/// How many of the visitor's bots are shown beside the board. An admin may own hundreds.
const OWN_BOTS: usize = 3;

#[derive(Template)]
#[template(path = "contest/leaderboard.html")]
struct Leaderboard<'a> {
    v: &'a Context,
    contest: Contest,
    board: Page<LeaderboardRow>,
    scale: Scale,
    announcements: Vec<Announcement>,
    announcements_shown: usize,
    mine: Vec<Bot>,
    /// Of all the visitor's bots, those being checked included.
    own_names: Vec<String>,
    hand_ins: Vec<HandIn>,
    accepted: Vec<HandIn>,
    tournaments: Vec<TournamentSummary>,
}

impl Leaderboard<'_> {
    /// The hand-in that became a bot's last version, if it is recent.
    fn last_accepted(&self, bot: &Bot) -> Option<&HandIn> {
        let version = bot.versions.last()?.version;
        self.accepted.iter().find(|it| it.name == bot.name && it.version == Some(version))
    }
}

pub async fn show(Path(slug): Path<String>, mut v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let board = v.arena.reports.leaderboard(&v.caller, &slug, &v.paging(250)).await?;
    let tournaments =
        v.arena.competitions.tournaments(&v.caller, Some(&slug), &Paging::first(2)).await?.items;

    // Before the bots, so that one accepted in between shows twice rather than not at all.
    let (hand_ins, accepted) = v.recent_hand_ins(&slug).await?;
    let (mut mine, mut own_names) = (Vec::new(), Vec::new());
    if let Some(login) = v.caller.login() {
        let mut owned =
            v.arena.reports.bots(&v.caller, &slug, Some(login), &Paging::first(1000)).await?.items;
        owned.sort_by_key(|bot| bot.name != v.query.value("bot"));
        own_names.extend(owned.iter().map(|bot| bot.name.clone()));
        for bot in owned.iter().take(OWN_BOTS) {
            mine.push(v.arena.reports.bot(&v.caller, &slug, &bot.name).await?);
        }
    }
    let checking = hand_ins.iter().filter(|it| it.refusal.is_none());
    own_names.extend(checking.map(|it| it.name.clone()));
    // Among several bots, a file is not taken for a version of one unless the link said so.
    let meant = |name: &&String| !several_bots(&contest) || *name == v.query.value("bot");
    let name = own_names.iter().find(meant).cloned();
    let refused = hand_ins.iter().find(|it| it.refusal.is_some());
    let name = name.or_else(|| super::upload::typed_name(refused?));
    v.form.suggest("name", name.unwrap_or_default());

    let scale = Scale::for_ratings(board.items.iter().map(|row| &row.rating));
    let announcements =
        v.arena.people.announcements(&v.caller, &slug, &Paging::first(200)).await?.items;
    let announcements_shown = if v.query.checked("announcements") { usize::MAX } else { 2 };
    v.render(Leaderboard {
        v: &v,
        own_names,
        announcements,
        announcements_shown,
        contest,
        board,
        scale,
        mine,
        hand_ins,
        accepted,
        tournaments,
    })
}

pub async fn join(Path(slug): Path<String>, Posted { context: mut v, .. }: Posted) -> Answer {
    match v.arena.people.join(&v.caller, &slug, Join { code: v.form.text("code") }).await {
        Ok(contest) => return Ok(v.done("joined", &format!("/contests/{}", contest.slug))),
        Err(error) => v.refuse(error)?,
    }
    show(Path(slug), v).await
}

#[derive(Template)]
#[template(path = "contest/rules.html")]
struct Rules<'a> {
    v: &'a Context,
    contest: Contest,
    primer: Primer,
}

pub async fn rules(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    v.render(Rules { v: &v, primer: Primer::of_contest(&v, &contest).await?, contest })
}

fn several_bots(contest: &Contest) -> bool {
    contest.bots_per_user > 1 || contest.staff
}

/// The milliseconds until the contest opens or closes for the visitor, by the server's clock.
pub fn changes_in(contest: &Contest) -> Option<i64> {
    let times = [contest.opens_at, contest.deadline, contest.extension, contest.late_until];
    let waits =
        times.into_iter().flatten().map(|time| (time - chrono::Utc::now()).num_milliseconds());
    // It may have passed since the contest was read.
    waits.filter(|&wait| wait > -1000).min()
}

pub fn opens_later(contest: &Contest) -> bool {
    contest.opens_at.is_some_and(|time| time > chrono::Utc::now())
}

/// Whether a description is an assignment, too long to stand under the contest's name on every page.
pub fn is_long(description: &str) -> bool {
    description.chars().count() > 300 || description.lines().count() > 3
}

/// A setting's value as one would type it.
pub fn setting(value: &Value) -> String {
    match value {
        Value::Array(values) => values.iter().map(setting).collect::<Vec<_>>().join(", "),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A setting's value as one would read it. Four digits stay together, since they may be a year.
fn readable_setting(value: &Value, language: &Language) -> String {
    let large = value.as_f64().filter(|&number| number >= 10_000.0);
    large.map_or_else(|| setting(value), |number| language.number(number, 0))
}
