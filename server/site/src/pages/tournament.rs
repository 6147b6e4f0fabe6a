//! A tournament's page, and what an admin can do to it.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use stallmanite_arena::{
    Bye, Contest, Error, Format, Reveal, Stage, Standing, Tournament, TournamentMatch,
    TournamentStatus, TournamentSummary, TournamentView,
};
use stallmanite_cause::cause;

use crate::context::Context;
use crate::drawing::{Bracket, CrossTable};
use crate::failure::{Answer, Problem};
use crate::form::{Posted, unknown_action};
use crate::games::VersionPlayed;

const TABLES_A_PAGE: usize = 30;
const STANDINGS_A_PAGE: usize = 100;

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

/// Whether the visitor sees only the revealed rounds, and so not how far the tournament has come.
/// Staff, who see it all, are told the seed.
pub fn is_veiled(summary: &TournamentSummary) -> bool {
    summary.hidden && summary.seed.is_none()
}

/// The round that an admin would reveal next.
pub struct NextReveal {
    pub round: u32,
    pub played: bool,
}

impl NextReveal {
    /// `whole` is as an admin sees it.
    pub fn of(whole: &TournamentView) -> Option<Self> {
        let round = whole.summary.revealed_rounds?.cast_unsigned() + 1;
        let played = round <= rounds_played(whole);
        (whole.summary.status != TournamentStatus::Cancelled).then_some(Self { round, played })
    }
}

/// How many rounds, from the first, have all their results.
fn rounds_played(whole: &TournamentView) -> u32 {
    let played = whole.rounds().iter().take_while(|round| round.open == 0);
    played.last().map_or(0, |round| round.number)
}

/// One of several pages, or rounds.
struct Pager {
    /// From 1.
    shown: usize,
    last: usize,
}

impl Pager {
    fn new(asked: usize, last: usize) -> Self {
        Self { shown: asked.min(last).max(1), last }
    }

    fn items(&self, a_page: usize) -> std::ops::Range<usize> {
        (self.shown - 1) * a_page..self.shown * a_page
    }

    /// Those to link to: all of a few, or else the first, the last, and those around this one.
    fn nearby(&self) -> impl Iterator<Item = usize> {
        let near = |&n: &usize| n == 1 || n == self.last || n.abs_diff(self.shown) <= 3;
        (1..=self.last).filter(move |n| self.last <= 20 || near(n))
    }
}

/// A page of the tables that no bracket shows: of one round in a Swiss, and else of all.
struct League {
    swiss_rounds: Option<Pager>,
    pages: Pager,
    tables: Vec<TournamentMatch>,
    byes: Vec<Bye>,
}

impl League {
    fn asked_for(v: &Context, tournament: &TournamentView) -> Result<Option<Self>, Error> {
        let mut rounds = tournament.rounds().iter();
        let Some(last) = rounds.rfind(|it| matches!(it.stage, Stage::League | Stage::Group)) else {
            return Ok(None);
        };
        let rounds =
            Pager::new(v.query.number("round")?.unwrap_or(usize::MAX), last.number as usize);
        let swiss_rounds = (tournament.summary.format == Format::Swiss).then_some(rounds);
        let round = swiss_rounds.as_ref().map(|rounds| rounds.shown as u32);
        let pages = tournament.league_size(round).div_ceil(TABLES_A_PAGE);
        let pages = Pager::new(v.query.number("page")?.unwrap_or(1), pages);
        let tables = tournament.league(round, pages.items(TABLES_A_PAGE));
        let byes = round.map(|round| tournament.byes_of(round)).unwrap_or_default();
        Ok(Some(Self { swiss_rounds, pages, tables, byes }))
    }
}

/// A page of the standings, and the visitor's own lines wherever they are.
fn standings<'a>(v: &Context, all: &'a [Standing]) -> Result<(Vec<&'a Standing>, Pager), Error> {
    let asked = v.query.number("standings")?.unwrap_or(1);
    let pages = Pager::new(asked, all.len().div_ceil(STANDINGS_A_PAGE));
    let on_page = pages.items(STANDINGS_A_PAGE);
    let lines = all.iter().enumerate().filter(|(at, it)| on_page.contains(at) || v.owns(&it.owner));
    Ok((lines.map(|(_, line)| line).collect(), pages))
}

#[derive(Template)]
#[template(path = "tournament/page.html")]
struct TournamentPage<'a> {
    v: &'a Context,
    contest: Contest,
    tournament: &'a Tournament,
    summary: &'a TournamentSummary,
    disqualified: &'a [String],
    champions: Vec<&'a Standing>,
    reveal: Option<NextReveal>,
    bracket: Option<Bracket>,
    cross: Option<CrossTable<'a>>,
    league: Option<League>,
    standings: Vec<&'a Standing>,
    standings_pages: Pager,
    version: VersionPlayed,
}

pub async fn show(Path(id): Path<i64>, v: Context) -> Answer {
    let tournament = &v.arena.competitions.tournament_view(&v.caller, id).await?;
    let summary = &tournament.summary;
    let contest = v.arena.people.contest(&v.caller, &summary.contest).await?;
    let (rows, columns) = (v.query.number("rows")?, v.query.number("columns")?);
    let has_results = tournament.rounds().iter().any(|round| round.decided > 0);
    let cross = (summary.format == Format::RoundRobin && has_results)
        .then(|| CrossTable::new(tournament, rows.unwrap_or(0), columns.unwrap_or(0)));
    let (standings, standings_pages) = standings(&v, &tournament.standings)?;
    let disqualified = &tournament.disqualified;
    let champions = champions(tournament, disqualified);
    let champion = champions.first().map(|champion| &champion.bot);
    v.render(TournamentPage {
        v: &v,
        version: v.version_played(&contest, summary.package.as_deref()).await?,
        contest,
        tournament,
        summary,
        disqualified,
        reveal: NextReveal::of(tournament),
        bracket: Bracket::new(tournament, disqualified, champion, v.query.number("from")?),
        champions,
        cross,
        league: League::asked_for(&v, tournament)?,
        standings,
        standings_pages,
    })
}

/// Why a tournament could not start, once the hand-ins that it waited for were checked.
fn cancellation(v: &Context, tournament: &Tournament) -> Option<Problem> {
    Some(Problem::of(&Error::Conflict(tournament.summary.cancelled_for.clone()?), v.language))
}

/// The forms of both the tournament's page and its stage.
pub async fn act(Path(id): Path<i64>, Posted { context: v, .. }: Posted) -> Answer {
    let (arena, caller) = (&v.arena, &v.caller);
    arena
        .people
        .require_staff(caller, &arena.competitions.tournament_summary(caller, id).await?.contest)
        .await?;
    let mut onward = v.address.clone();
    match v.form.action() {
        "cancel" => arena.competitions.cancel(caller, id).await?,
        "go-on" => arena.competitions.go_on(caller, id).await?,
        "retry" => arena.competitions.retry(caller, id).await?,
        "reveal-all" => {
            arena.competitions.reveal(caller, id, Reveal { round: None, reason: None }).await?
        }
        "reveal" => {
            let round = v.form.id("round")?;
            let whole = arena.competitions.tournament_view(caller, id).await?;
            if round > rounds_played(&whole) {
                let unplayed = cause!("unplayed", "round {round} has not been played yet", round);
                return Err(Error::Conflict(unplayed).into());
            }
            let over = whole.summary.status == TournamentStatus::Finished;
            let last = over && whole.rounds().iter().all(|it| it.number <= round);
            let revealed = Reveal { round: (!last).then_some(round), reason: None };
            if v.path().ends_with("/stage") {
                // The latest slide may lie past the round's own results, which the presenter waits for.
                onward = format!("{}?slide=results-{round}", v.path());
            }
            arena.competitions.reveal(caller, id, revealed).await?
        }
        _ => return Err(unknown_action().into()),
    };
    Ok(Redirect::to(&onward).into_response())
}
