//! A game with its replay, and a match with its games.

use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Game, Match, MatchStatus, Seat, Standing, TournamentMatch};

use super::tournament::title;
use crate::context::Context;
use crate::failure::Answer;

/// A game's seats, best first.
pub fn ranked(game: &Game) -> Vec<&Seat> {
    let mut seats: Vec<_> = game.seats.iter().collect();
    seats.sort_by_key(|seat| seat.rank);
    seats
}

/// Whether first place was tied, so that the scores alone do not explain the ranks.
pub fn sudden_death(game: &Game) -> bool {
    game.details.get("tiebreak").is_some_and(|tied| tied == true)
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage<'a> {
    v: &'a Context,
    contest: Contest,
    game: Game,
    /// The games of its match, itself included.
    siblings: Vec<i64>,
    has_journals: bool,
    /// The title of its tournament.
    event: String,
}

pub async fn show(Path(id): Path<i64>, v: Context) -> Answer {
    let game = v.arena.game(&v.caller, id).await?;
    let siblings = v.arena.match_(&v.caller, game.match_id).await?.games;
    let mut event = String::new();
    if let Some(tournament) = game.tournament_id {
        event = title(&v, &v.arena.tournament_summary(&v.caller, tournament).await?);
    }
    v.render(GamePage {
        event,
        v: &v,
        contest: v.arena.contest(&v.caller, &game.contest).await?,
        siblings: siblings.iter().map(|game| game.id).collect(),
        has_journals: game.seats.iter().any(|seat| seat.logs_readable),
        game,
    })
}

#[derive(Template)]
#[template(path = "match.html")]
struct MatchPage<'a> {
    v: &'a Context,
    contest: Contest,
    played: &'a Match,
    standings: &'a [Standing],
    disqualified: &'a [String],
    /// In a tournament: the whole table, of which this match may be one seed.
    table: Option<&'a TournamentMatch>,
    /// The title of its tournament.
    event: String,
}

pub async fn show_match(Path(id): Path<i64>, v: Context) -> Answer {
    let played = v.arena.match_(&v.caller, id).await?;
    let (mut table, mut event) = (None, String::new());
    if let Some(tournament) = played.tournament_id {
        let tournament = v.arena.tournament_view(&v.caller, tournament).await?;
        event = title(&v, &tournament.summary);
        table = played.round.and_then(|round| tournament.table_of(round.cast_unsigned(), id));
    }
    let contest = v.arena.contest(&v.caller, &played.contest).await?;
    let table = table.as_ref();
    let standings = table.map_or(&played.results, |table| &table.results);
    v.render(MatchPage {
        v: &v,
        contest,
        played: &played,
        standings,
        disqualified: &played.disqualified,
        table,
        event,
    })
}
