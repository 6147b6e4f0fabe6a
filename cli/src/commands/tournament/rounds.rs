//! Playing a tournament to its end.

use std::ops::ControlFlow;

use anyhow::Result;
use stallmanite_formats::{Leg, Match, Tally, Tournament};

use super::files::ReplayFolder;
use super::games::{GameResult, Games};
use super::parallel::Threads;
use crate::terminal;

pub struct Results {
    /// By round and table.
    pub matches: Vec<Match>,
    /// For each match, the files of its replays, if they were kept.
    pub replays: Vec<Vec<String>>,
    /// For each entrant.
    pub lost_turns: Vec<u64>,
    pub too_slow_games: u64,
}

/// A game to play, of the match with this index.
struct Due {
    index: usize,
    leg: Leg,
    game: usize,
}

pub fn play(
    tournament: &Tournament,
    games: &Games,
    threads: Threads,
    folder: Option<&ReplayFolder>,
) -> Result<Results> {
    let bar = terminal::progress_bar(tournament.plan().games_total(), "games");
    let (mut matches, mut replays) = (Vec::<Match>::new(), Vec::new());
    let (mut lost_turns, mut too_slow_games) = (vec![0; games.entrants.len()], 0);
    loop {
        matches.extend(tournament.next_pairings(&matches).into_iter().map(Match::new));
        replays.resize(matches.len(), Vec::new());
        let due = games_due(tournament, games, &matches);
        if due.is_empty() {
            bar.finish_and_clear();
            return Ok(Results { matches, replays, lost_turns, too_slow_games });
        }
        bar.set_length(tournament.games_total(&matches));
        let pairings: Vec<_> = matches.iter().map(|played| played.pairing.clone()).collect();
        let play = |next: usize| {
            let Due { index, leg, game } = due[next];
            let (result, replay) = games.play(&pairings[index].bots, leg.seed, game)?;
            let file = folder.map(|folder| folder.write(&pairings[index], leg, game, &replay));
            Ok((result, file.transpose()?))
        };
        let record = |next: usize, (result, file): (GameResult, Option<String>)| {
            let Due { index, leg, .. } = due[next];
            let Match { pairing, legs } = &mut matches[index];
            let tally = legs.entry(leg.number).or_insert_with(|| Tally::new(pairing.bots.len()));
            tally.add_game(&result.placings);
            for (&bot, lost) in pairing.bots.iter().zip(result.lost_turns) {
                lost_turns[bot] += lost;
            }
            too_slow_games += u64::from(result.too_slow);
            replays[index].extend(file);
            bar.inc(1);
            ControlFlow::Continue(())
        };
        threads.in_order(due.len(), play, record).inspect_err(|_| bar.finish_and_clear())?;
    }
}

fn games_due(tournament: &Tournament, games: &Games, matches: &[Match]) -> Vec<Due> {
    let mut due = Vec::new();
    for (index, played) in matches.iter().enumerate() {
        let count = games.lineups(played.pairing.bots.len()).len();
        for leg in tournament.legs_due(played) {
            due.extend((0..count).map(|game| Due { index, leg, game }));
        }
    }
    due
}
