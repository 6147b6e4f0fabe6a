//! Playing one game of a table.

use std::sync::Once;

use anyhow::Result;
use stallmanite_formats::Placing;
use stallmanite_referee::{Entrant, Fixture, Lineup, Played, Referee, Replay, Settings};

use crate::terminal;

/// The games that some entrants can play.
pub struct Games<'a> {
    referee: &'a Referee,
    pub settings: &'a Settings,
    pub entrants: &'a [Entrant],
    /// By the number of bots at the table.
    lineups: Vec<Vec<Lineup>>,
    first_crash: Once,
}

/// How a game went, for each bot in the table's order.
pub struct Finish {
    pub placings: Vec<Placing>,
    pub lost_turns: Vec<u64>,
    /// The CPU backstop stopped a bot, on both tries.
    pub too_slow: bool,
}

impl<'a> Games<'a> {
    pub fn new(
        referee: &'a Referee,
        settings: &'a Settings,
        entrants: &'a [Entrant],
        most_per_seed: usize,
    ) -> Self {
        let game = settings.description();
        let lineups = |bots| game.lineups(bots).into_iter().take(most_per_seed).collect();
        Self {
            referee,
            settings,
            entrants,
            lineups: (0..=game.seats().len()).map(lineups).collect(),
            first_crash: Once::new(),
        }
    }

    /// The games that a table of so many bots plays on each seed.
    pub fn lineups(&self, bots: usize) -> &[Lineup] {
        &self.lineups[bots]
    }

    /// Plays the game numbered `game` of a table of entrants.
    pub fn play(&self, table: &[usize], seed: u64, game: usize) -> Result<(Finish, Replay)> {
        let lineup = &self.lineups(table.len())[game];
        let seats = lineup.iter().map(|&bot| Some(self.entrants[table[bot?]].clone())).collect();
        let fixture =
            Fixture { settings: self.settings.clone(), seed, seats, keep_journals: false };
        let Played { replay, crashes, .. } =
            self.referee.run_ranked(&fixture, &Default::default())?;
        if let Some(crash) = crashes.first() {
            self.first_crash.call_once(|| terminal::remark(crate::games::explain(crash)));
        }
        let outcome = replay.result();
        let mut lost_turns = vec![0; table.len()];
        for (seat, bot) in lineup.iter().enumerate() {
            if let (Some(bot), Some(seat)) = (bot, outcome.seat(seat)) {
                lost_turns[*bot] += u64::from(seat.lost_turns);
            }
        }
        let results = outcome.by_bot(lineup).into_iter();
        let placings = results.map(|bot| Placing { rank: bot.rank, score: bot.score }).collect();
        Ok((Finish { placings, lost_turns, too_slow: outcome.has_too_slow() }, replay))
    }
}
