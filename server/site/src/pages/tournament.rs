//! A tournament's page, and what an admin can do to it.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{
    Bye, Contest, Error, Format, Reveal, Stage, Standing, Tournament, TournamentMatch,
    TournamentStatus, TournamentSummary,
};

use crate::drawing::{Bracket, CrossTable};
use crate::failure::Answer;
use crate::form::{Posted, unknown_action};
use crate::visit::Visit;

/// The most tables of one round that a page shows.
const TABLES_A_PAGE: usize = 120;

pub fn title(v: &Visit, summary: &TournamentSummary) -> String {
    summary.name.clone().unwrap_or_else(|| v.name("format", &summary.format))
}

/// Those who share first place, once the visitor may know.
pub fn champions(tournament: &Tournament) -> Vec<&Standing> {
    let summary = &tournament.summary;
    let known = summary.status == TournamentStatus::Finished && !summary.hidden;
    tournament.standings.iter().filter(|standing| known && standing.rank == 1).collect()
}

pub fn next_round(summary: &TournamentSummary) -> i32 {
    summary.revealed_rounds.unwrap_or(0) + 1
}

/// The round of a league whose tables are shown.
struct Round<'a> {
    number: u32,
    last: u32,
    tables: Vec<&'a TournamentMatch>,
    byes: Vec<&'a Bye>,
    /// Where its next page of tables starts, if it has one.
    more: Option<usize>,
}

impl<'a> Round<'a> {
    fn asked_for(v: &Visit, tournament: &'a Tournament) -> Result<Option<Self>, Error> {
        let league = |stage| matches!(stage, Stage::League | Stage::Group);
        let all = tournament.matches.iter().chain(&tournament.upcoming);
        let mut tables: Vec<_> = all.filter(|table| league(table.stage)).collect();
        let Some(last) = tables.iter().map(|table| table.round).max() else { return Ok(None) };
        let default = if tournament.summary.format == Format::Swiss { last } else { 1 };
        let number = v.query.number("round")?.unwrap_or(default).clamp(1, last);
        tables.retain(|table| table.round == number);
        tables.sort_by_key(|table| table.position);

        let first = v.query.number("table")?.filter(|&first| first < tables.len()).unwrap_or(0);
        let more = Some(first + TABLES_A_PAGE).filter(|&next| next < tables.len());
        let tables = tables.into_iter().skip(first).take(TABLES_A_PAGE).collect();
        let byes = tournament.byes.iter().filter(|bye| bye.round == number).collect();
        Ok(Some(Self { number, last, tables, byes, more }))
    }

    /// The rounds to link to: the first, the last, and those around this one.
    fn nearby(&self) -> impl Iterator<Item = u32> {
        (1..=self.last).filter(|&n| n == 1 || n == self.last || n.abs_diff(self.number) <= 7)
    }
}

#[derive(Template)]
#[template(path = "tournament/page.html")]
struct TournamentPage<'a> {
    v: &'a Visit,
    contest: Contest,
    tournament: &'a Tournament,
    summary: &'a TournamentSummary,
    bracket: Option<Bracket>,
    cross: Option<CrossTable<'a>>,
    round: Option<Round<'a>>,
}

pub async fn show(Path(id): Path<i64>, v: Visit) -> Answer {
    let tournament = &v.arena.tournament(&v.caller, id).await?;
    let summary = &tournament.summary;
    let contest = v.arena.contest(&v.caller, &summary.contest).await?;
    let (rows, columns) = (v.query.number("rows")?, v.query.number("columns")?);
    let cross =
        (summary.format == Format::RoundRobin && !tournament.matches.is_empty()).then(|| {
            let (rows, columns) = (rows.unwrap_or(0), columns.unwrap_or(0));
            CrossTable::new(&tournament.standings, &tournament.matches, rows, columns)
        });
    v.render(TournamentPage {
        v: &v,
        contest,
        tournament,
        summary,
        bracket: Bracket::whole(tournament),
        cross,
        round: Round::asked_for(&v, tournament)?,
    })
}

/// The forms of both the tournament's page and its stage.
pub async fn act(Path(id): Path<i64>, Posted { visit: v, .. }: Posted) -> Answer {
    let (arena, caller) = (&v.arena, &v.caller);
    caller.require_admin()?;
    match v.form.action() {
        "cancel" => arena.cancel(caller, id).await?,
        "retry" => arena.retry(caller, id).await?,
        "reveal-all" => arena.reveal(caller, id, Reveal { round: None }).await?,
        "reveal" => {
            let round = v.form.id("round")?;
            let whole = arena.tournament(caller, id).await?;
            let over = whole.summary.status == TournamentStatus::Finished;
            let last = over && whole.matches.iter().all(|table| table.round <= round);
            arena.reveal(caller, id, Reveal { round: (!last).then_some(round) }).await?
        }
        _ => return Err(unknown_action().into()),
    };
    Ok(Redirect::to(&v.address).into_response())
}
