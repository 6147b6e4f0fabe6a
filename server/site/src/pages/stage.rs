//! A tournament as a projector shows it.

use std::collections::HashSet;

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{
    Caller, Contest, Format, Game, Stage, Tournament, TournamentStatus, TournamentSummary,
};

use super::tournament::{champions, next_round, title};
use crate::drawing::Bracket;
use crate::failure::Answer;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "tournament/stage.html")]
struct StagePage<'a> {
    v: &'a Visit,
    contest: Contest,
    tournament: &'a Tournament,
    summary: &'a TournamentSummary,
    bracket: Option<Bracket>,
    /// Shown before any result, and while a knockout is too wide to draw.
    still_in: Option<Vec<&'a str>>,
    /// A game of the latest round.
    game: Option<Game>,
}

fn still_in(tournament: &Tournament) -> Option<Vec<&str>> {
    let decided = &tournament.matches;
    let knockout =
        matches!(tournament.summary.format, Format::SingleElimination | Format::DoubleElimination);
    let out: HashSet<_> = (decided.iter())
        .filter(|table| matches!(table.stage, Stage::Knockout | Stage::Lower))
        .flat_map(|table| table.bots.iter().filter(|bot| !table.advanced.contains(bot)))
        .collect();
    let left = tournament.seeding.iter().filter(|bot| !out.contains(bot));
    (knockout || decided.is_empty()).then(|| left.map(String::as_str).collect())
}

pub async fn show(Path(id): Path<i64>, v: Visit) -> Answer {
    // The room is watching: even for an admin, the stage shows only what has been revealed.
    let public = Caller::stranger();
    let tournament = &v.arena.tournament(&public, id).await?;
    let summary = &tournament.summary;

    // While results pour in, a game would be replaced before anyone had seen it.
    let settled = summary.hidden || summary.status != TournamentStatus::Running;
    let latest = tournament.matches.iter().rev().max_by_key(|table| table.round);
    let mut game = None;
    if let Some(&first_seed) = latest.filter(|_| settled).and_then(|it| it.match_ids.first()) {
        game = v.arena.match_(&public, first_seed).await?.games.into_iter().next();
    }
    v.render(StagePage {
        v: &v,
        contest: v.arena.contest(&public, &summary.contest).await?,
        tournament,
        summary,
        bracket: Bracket::for_stage(tournament),
        still_in: still_in(tournament),
        game,
    })
}
