//! A tournament's page, and what an admin can do to it.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{
    Bye, ContestDetails, Error, Format, Reveal, Stage, Standing, Tournament, TournamentDetails,
    TournamentMatch, TournamentStatus, TournamentSummary,
};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::drawing::{Bracket, CrossTable};
use crate::failure::{Answer, Problem};
use crate::form::{Posted, unknown_action};

const TABLES_A_PAGE: usize = 30;

pub fn title(v: &Context, summary: &TournamentSummary) -> String {
    summary.name.clone().unwrap_or_else(|| v.name("format", summary.format))
}

/// A round's number, unless it is a final.
pub fn round_title(v: &Context, tournament: &Tournament, round: u32) -> String {
    let tables = || tournament.matches.iter().chain(&tournament.upcoming);
    let is_final = |round| tables().any(|it| it.round == round && it.stage == Stage::Final);
    let message = match (is_final(round), is_final(round - 1)) {
        (true, true) => v.t("round-final-replayed"),
        (true, false) => v.t("round-final"),
        (false, _) => v.t("round-number").with("round", round),
    };
    message.to_string()
}

/// Those who share first place, once everyone may know.
pub fn champions<'a>(tournament: &'a Tournament, disqualified: &[String]) -> Vec<&'a Standing> {
    let summary = &tournament.summary;
    let known = summary.status == TournamentStatus::Finished && !summary.hidden;
    let first = |it: &&Standing| known && it.rank == 1 && !disqualified.contains(&it.bot);
    tournament.standings.iter().filter(first).collect()
}

/// The round that an admin would reveal next.
pub struct NextReveal {
    pub round: u32,
    pub played: bool,
}

impl NextReveal {
    /// `whole` is as an admin sees it.
    pub fn of(whole: &Tournament) -> Option<Self> {
        let round = whole.summary.revealed_rounds?.cast_unsigned() + 1;
        let played = round <= rounds_played(whole);
        (whole.summary.status != TournamentStatus::Cancelled).then_some(Self { round, played })
    }
}

/// How many rounds, from the first, have all their results.
fn rounds_played(whole: &Tournament) -> u32 {
    let unfinished = whole.upcoming.iter().map(|table| table.round - 1).min();
    unfinished.or(whole.matches.iter().map(|table| table.round).max()).unwrap_or(0)
}

/// A page of the tables that no bracket shows: of one round in a Swiss, and else of all.
struct League<'a> {
    swiss_round: Option<u32>,
    last_round: u32,
    tables: Vec<&'a TournamentMatch>,
    byes: Vec<&'a Bye>,
    /// From 1.
    page: usize,
    pages: usize,
}

impl<'a> League<'a> {
    fn asked_for(v: &Context, tournament: &'a Tournament) -> Result<Option<Self>, Error> {
        let all = tournament.matches.iter().chain(&tournament.upcoming);
        let mut tables: Vec<_> =
            all.filter(|table| matches!(table.stage, Stage::League | Stage::Group)).collect();
        tables.sort_by_key(|table| (table.round, table.position));
        let Some(last_round) = tables.last().map(|table| table.round) else { return Ok(None) };
        let round = v.query.number("round")?.unwrap_or(last_round).min(last_round).max(1);
        let swiss_round = (tournament.summary.format == Format::Swiss).then_some(round);
        tables.retain(|table| swiss_round.is_none_or(|round| table.round == round));

        let pages = tables.len().div_ceil(TABLES_A_PAGE);
        let page = v.query.number("page")?.unwrap_or(1).min(pages).max(1);
        let tables = tables.into_iter().skip((page - 1) * TABLES_A_PAGE).take(TABLES_A_PAGE);
        let byes = tournament.byes.iter().filter(|bye| Some(bye.round) == swiss_round).collect();
        Ok(Some(Self { swiss_round, last_round, tables: tables.collect(), byes, page, pages }))
    }

    /// The pages to link to: the first, the last, and those around this one.
    fn nearby_pages(&self) -> impl Iterator<Item = usize> {
        (1..=self.pages).filter(|&n| n == 1 || n == self.pages || n.abs_diff(self.page) <= 3)
    }
}

#[derive(Template)]
#[template(path = "tournament/page.html")]
struct TournamentPage<'a> {
    v: &'a Context,
    contest: ContestDetails,
    tournament: &'a TournamentDetails,
    summary: &'a TournamentSummary,
    disqualified: &'a [String],
    champions: Vec<&'a Standing>,
    reveal: Option<NextReveal>,
    bracket: Option<Bracket>,
    cross: Option<CrossTable<'a>>,
    league: Option<League<'a>>,
}

pub async fn show(Path(id): Path<i64>, v: Context) -> Answer {
    let tournament = &v.arena.tournament_details(&v.caller, id).await?;
    let summary = &tournament.summary;
    let contest = v.arena.contest_details(&v.caller, &summary.contest).await?;
    let (rows, columns) = (v.query.number("rows")?, v.query.number("columns")?);
    let cross =
        (summary.format == Format::RoundRobin && !tournament.matches.is_empty()).then(|| {
            let (rows, columns) = (rows.unwrap_or(0), columns.unwrap_or(0));
            CrossTable::new(&tournament.standings, &tournament.matches, rows, columns)
        });
    let disqualified = &tournament.disqualified;
    let champions = champions(tournament, disqualified);
    let champion = champions.first().map(|champion| &champion.bot);
    v.render(TournamentPage {
        v: &v,
        contest,
        tournament,
        summary,
        disqualified,
        reveal: NextReveal::of(tournament),
        bracket: Bracket::new(tournament, disqualified, champion, v.query.number("from")?),
        champions,
        cross,
        league: League::asked_for(&v, tournament)?,
    })
}

/// Why a tournament could not start, once the hand-ins that it waited for were checked.
fn cancellation(v: &Context, tournament: &TournamentDetails) -> Option<Problem> {
    Some(Problem::of(&Error::Conflict(tournament.cancelled_for.clone()?), v.language))
}

/// The forms of both the tournament's page and its stage.
pub async fn act(Path(id): Path<i64>, Posted { context: v, .. }: Posted) -> Answer {
    let (arena, caller) = (&v.arena, &v.caller);
    arena.require_staff(caller, &arena.tournament_summary(caller, id).await?.contest).await?;
    match v.form.action() {
        "cancel" => arena.cancel(caller, id).await?,
        "retry" => arena.retry(caller, id).await?,
        "reveal-all" => arena.reveal(caller, id, Reveal { round: None }).await?,
        "reveal" => {
            let round = v.form.id("round")?;
            let whole = arena.tournament(caller, id).await?;
            if round > rounds_played(&whole) {
                let unplayed = cause!("unplayed", "round {round} has not been played yet", round);
                return Err(Error::Conflict(unplayed).into());
            }
            let over = whole.summary.status == TournamentStatus::Finished;
            let last = over && whole.matches.iter().all(|table| table.round <= round);
            arena.reveal(caller, id, Reveal { round: (!last).then_some(round) }).await?
        }
        _ => return Err(unknown_action().into()),
    };
    Ok(Redirect::to(&v.address).into_response())
}
