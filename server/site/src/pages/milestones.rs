//! A contest's milestones, with how far the visitor's bots have come, or one that staff ask for.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Error, Mark, Milestone, MilestoneResult, Paging, Progress};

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
    /// The visitor's, once it is released.
    mark: Option<Mark>,
    games_shown: usize,
}

/// A bot's tables, each with the key of its heading.
fn tables(progress: &Progress) -> Vec<(&'static str, &[MilestoneResult])> {
    let marked = progress.marked.as_deref().map(|results| ("milestones-marked", results));
    let all = marked.into_iter().chain([("milestones-practice", &*progress.practice)]);
    all.filter(|(_, results)| !results.is_empty()).collect()
}

pub fn out_of(milestones: &[Milestone]) -> f64 {
    (milestones.iter().map(|milestone| milestone.marks).sum::<f64>() * 1e6).round() / 1e6
}

/// `None` for those who get no marks, and until the visitor may see them.
pub async fn mark_of(v: &Context, slug: &str, login: &str) -> Result<Option<Mark>, Error> {
    match v.arena.reports.mark_of(&v.caller, slug, login).await {
        Err(Error::NotFound(_) | Error::NotReleased) => Ok(None),
        mark => mark.map(Some),
    }
}

impl Milestones<'_> {
    /// The milestone of a result, if it can give a part of its marks.
    fn graded(&self, result: &MilestoneResult) -> Option<&Milestone> {
        let milestone = self.milestones.iter().find(|it| it.name == result.milestone);
        milestone.filter(|it| it.by_rank || it.scale.is_some())
    }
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
        progress.extend(v.arena.competitions.progress(&v.caller, &slug, &name).await?);
    }
    let mark = match v.caller.login() {
        Some(login) => mark_of(&v, &slug, login).await?,
        None => None,
    };
    v.render(Milestones {
        v: &v,
        contest,
        milestones: v.arena.competitions.milestones(&v.caller, &slug).await?,
        progress,
        mark,
        games_shown: if v.query.checked("all") { usize::MAX } else { GAMES_SHOWN },
    })
}
