//! Playing a tournament to its end.

use std::ops::ControlFlow;

use anyhow::Result;
use stallmanite_formats::{Comparison, Leg, Meeting, Tally, Tournament};

use super::files::ReplayFolder;
use super::games::{Finish, Games};
use super::parallel::Threads;
use crate::terminal;

pub struct Results {
    /// By round and table.
    pub matches: Vec<Meeting>,
    /// For each match, the files of its replays, if they were kept.
    pub replays: Vec<Vec<String>>,
    /// For each entrant.
    pub lost_turns: Vec<u64>,
    /// For each entrant, its mean points on each seed of each table.
    pub points: Vec<Comparison>,
    pub too_slow_games: u64,
}

pub fn play(
    tournament: &Tournament,
    games: &Games,
    threads: Threads,
    folder: Option<&ReplayFolder>,
) -> Result<Results> {
    let bar = terminal::progress_bar(tournament.plan().games_total(), "games");
    let (mut matches, mut replays) = (Vec::<Meeting>::new(), Vec::new());
    let (mut lost_turns, mut too_slow_games) = (vec![0; games.entrants.len()], 0);
    let mut points = vec![Comparison::default(); games.entrants.len()];
    loop {
        matches.extend(tournament.next_pairings(&matches).into_iter().map(Meeting::new));
        replays.resize(matches.len(), Vec::new());
        let legs =
            |(index, played)| tournament.legs_due(played).into_iter().map(move |leg| (index, leg));
        let due: Vec<(usize, Leg)> = matches.iter().enumerate().flat_map(legs).collect();
        if due.is_empty() {
            bar.finish_and_clear();
            return Ok(Results { matches, replays, lost_turns, points, too_slow_games });
        }
        bar.set_length(tournament.games_total(&matches));
        let seating =
            |&(index, leg): &(usize, Leg)| tournament.seating(&matches[index].pairing, leg.number);
        let tables: Vec<Vec<usize>> = due.iter().map(seating).collect();
        let mut tallies: Vec<Tally> = tables.iter().map(|table| Tally::new(table.len())).collect();
        let games_of =
            |at: usize| (0..games.lineups(tables[at].len()).len()).map(move |game| (at, game));
        let queue: Vec<(usize, usize)> = (0..due.len()).flat_map(games_of).collect();
        let play = |next: usize| {
            let (at, game) = queue[next];
            let (index, leg) = due[at];
            let (result, replay) = games.play(&tables[at], leg.seed, game)?;
            let file =
                folder.map(|folder| folder.write(&matches[index].pairing, leg, game, &replay));
            Ok((result, file.transpose()?))
        };
        let count = |next: usize, (result, file): (Finish, Option<String>)| {
            let (at, _) = queue[next];
            tallies[at].add_game(&result.placings);
            for (&bot, lost) in tables[at].iter().zip(result.lost_turns) {
                lost_turns[bot] += lost;
            }
            too_slow_games += u64::from(result.too_slow);
            replays[due[at].0].extend(file);
            bar.inc(1);
            ControlFlow::Continue(())
        };
        threads.in_order(queue.len(), play, count).inspect_err(|_| bar.finish_and_clear())?;
        for (table, tally) in tables.iter().zip(&tallies) {
            table.iter().zip(tally.points()).for_each(|(&bot, won)| points[bot].add(won));
        }
        for ((index, leg), tally) in due.into_iter().zip(&tallies) {
            tournament.record(&mut matches[index], leg.number, tally);
        }
    }
}
