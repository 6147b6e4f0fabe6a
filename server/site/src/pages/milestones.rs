//! A contest's milestones, with how far the visitor's bots have come, or one that staff ask for.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, Milestone, MilestoneResult, Paging, Progress};

use crate::context::Context;
use crate::failure::Answer;

/// The games of a result that are linked, unless all are asked for.
const GAMES_SHOWN: usize = 12;

#[derive(Template)]
#[template(path = "contest/milestones.html")]
struct Milestones<'a> {
    v: &'a Context,
    contest: Contest,
    milestones: Vec<Milestone>,
    progress: Vec<Progress>,
    games_shown: usize,
}

/// A bot's tables, each with the key of its heading.
fn tables(progress: &Progress) -> Vec<(&'static str, &[MilestoneResult])> {
    let marked = progress.marked.as_deref().map(|results| ("milestones-marked", results));
    marked.into_iter().chain([("milestones-practice", &*progress.practice)]).collect()
}

fn forfeited(result: &MilestoneResult) -> usize {
    result.games.iter().filter(|game| game.forfeited).count()
}

pub async fn show(Path(slug): Path<String>, v: Context) -> Answer {
    let contest = v.arena.people.contest(&v.caller, &slug).await?;
    let mut names = Vec::from_iter(v.query.text("bot"));
    if names.is_empty()
        && let Some(login) = v.caller.login()
    {
        let own = v.arena.reports.bots(&v.caller, &slug, Some(login), &Paging::first(5)).await?;
        names.extend(own.items.into_iter().map(|bot| bot.name));
    }
    let mut progress = Vec::new();
    for name in names {
        match v.arena.competitions.progress(&v.caller, &slug, &name).await {
            // None of its versions counts.
            Err(Error::NotFound("entry")) => {}
            found => progress.push(found?),
        }
    }
    v.render(Milestones {
        v: &v,
        contest,
        milestones: v.arena.competitions.milestones(&v.caller, &slug).await?,
        progress,
        games_shown: if v.query.checked("all") { usize::MAX } else { GAMES_SHOWN },
    })
}
