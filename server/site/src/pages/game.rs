//! A game with its replay, and a match with its games.

use crate::form::Posted;
use askama::Template;
use axum::extract::Path;
use stallmanite_arena::{Contest, Game, Match, MatchStatus, Seat, Standing, TournamentMatch};

use super::tournament::title;
use crate::context::Context;
use crate::drawing::played_again;
use crate::failure::Answer;
use crate::games::VersionPlayed;

/// How many of a table's seeds a match's page shows.
const SEEDS_A_PAGE: usize = 10;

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
    version: VersionPlayed,
    /// The title of its tournament.
    event: String,
}

pub async fn show(Path(id): Path<i64>, v: Context) -> Answer {
    let game = v.arena.matches.game(&v.caller, id).await?;
    let siblings = v.arena.matches.match_(&v.caller, game.match_id).await?.games;
    let mut event = String::new();
    if let Some(tournament) = game.tournament_id {
        event = title(&v, &v.arena.competitions.tournament_summary(&v.caller, tournament).await?);
    }
    let contest = v.arena.people.contest(&v.caller, &game.contest).await?;
    let package = game.details.get("package").and_then(|sha256| sha256.as_str());
    v.render(GamePage {
        event,
        v: &v,
        version: v.version_played(&contest, package).await?,
        contest,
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
    played_again: bool,
    /// The matches whose games are listed, each with its seed's number at the table, from 1.
    seeds: Vec<(usize, Match)>,
    /// The title of its tournament.
    event: String,
}

impl MatchPage<'_> {
    /// For each page of a table's seeds: its first match, and the numbers of its first and last.
    fn pages(&self) -> Vec<(i64, usize, usize)> {
        let pages = self.table.map_or(&[][..], |table| &table.match_ids).chunks(SEEDS_A_PAGE);
        let firsts = (1..).step_by(SEEDS_A_PAGE);
        pages.zip(firsts).map(|(ids, first)| (ids[0], first, first + ids.len() - 1)).collect()
    }

    fn is_tie_break(&self, seed: &usize) -> bool {
        self.table.is_some_and(|table| seed + table.tie_breaks as usize > table.match_ids.len())
    }
}

pub async fn show_match(Path(id): Path<i64>, v: Context) -> Answer {
    let played = v.arena.matches.match_(&v.caller, id).await?;
    let (mut table, mut event, mut again) = (None, String::new(), false);
    if let Some(tournament) = played.tournament_id {
        let tournament = v.arena.competitions.tournament_view(&v.caller, tournament).await?;
        event = title(&v, &tournament.summary);
        table = played.round.and_then(|round| tournament.table_of(round.cast_unsigned(), id));
        again = table.as_ref().is_some_and(|table| played_again(&tournament, table));
    }
    let contest = v.arena.people.contest(&v.caller, &played.contest).await?;
    let table = table.as_ref();
    let standings = table.map_or(&played.results, |table| &table.results);
    // The result is the whole table's, so the games of all its seeds stand under it.
    let ids = table.map_or(std::slice::from_ref(&id), |table| &table.match_ids);
    let skipped = ids.iter().position(|&it| it == id).unwrap_or(0) / SEEDS_A_PAGE * SEEDS_A_PAGE;
    let mut seeds = Vec::new();
    for (number, &seed) in (1..).zip(ids).skip(skipped).take(SEEDS_A_PAGE) {
        seeds.push((number, v.arena.matches.match_(&v.caller, seed).await?));
    }
    v.render(MatchPage {
        v: &v,
        contest,
        played: &played,
        standings,
        disqualified: &played.disqualified,
        table,
        played_again: again,
        seeds,
        event,
    })
}

pub async fn cancel_challenge(Path(id): Path<i64>, Posted { context: v, .. }: Posted) -> Answer {
    let done = v.arena.matches.cancel_challenge(&v.caller, id).await.map(drop);
    v.saved_or_show(done, |v| show_match(Path(id), v)).await
}
