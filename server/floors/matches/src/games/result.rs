//! What a match came to, kept on its row: standings and ratings never read the games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stallmanite_formats::{Placing, Tally};
use stallmanite_referee::{Lineup, Played};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MatchResult {
    /// In the order of the match's versions.
    pub bots: Vec<BotRecord>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BotRecord {
    /// One for each game, like `scores`.
    pub ranks: Vec<u32>,
    pub scores: Vec<f64>,
    /// The turns that it was asked to play.
    pub turns: u64,
    /// Its lost turns, by reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lost: BTreeMap<String, u64>,
    /// It was given up after losing so many turns from the first on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_after: Option<u32>,
    /// For each game, whether it lost most of its turns. Results from before 0.3.0 have none.
    #[serde(default)]
    mostly_lost: Vec<bool>,
}

/// A trial or a run gives up a bot that loses so many turns from the first on.
pub const TRIED_TURNS: u32 = 20;

fn turns_asked(played: &Played, seat: usize) -> u64 {
    played.turns[seat].into()
}

/// After how many turns the bot at this seat was given up, if it was.
pub(crate) fn stopped_after(played: &Played, seat: usize) -> Option<u32> {
    let tried = played.replay.settings().limits().give_up_after;
    let lost = played.replay.result().seat(seat)?.lost_turns;
    ((1..lost).contains(&tried) && u64::from(lost) == turns_asked(played, seat)).then_some(tried)
}

impl BotRecord {
    /// Whether it lost most of its turns in one game. An older result tells only of the whole match.
    pub fn lost_most_of(&self, game: usize) -> bool {
        let overall = || 2 * self.lost.values().sum::<u64>() > self.turns;
        self.mostly_lost.get(game).copied().unwrap_or_else(overall)
    }

    /// Nine turns in ten, which in a trial benches it.
    pub fn lost_nearly_all(&self) -> bool {
        self.turns > 0 && 10 * self.lost.values().sum::<u64>() >= 9 * self.turns
    }
}

impl MatchResult {
    pub fn new(bots: usize) -> Self {
        Self { bots: vec![BotRecord::default(); bots] }
    }

    /// For a void match: one game in which all are level, with no score.
    pub fn level(bots: usize) -> Self {
        let record = BotRecord { ranks: vec![1], scores: vec![0.0], ..BotRecord::default() };
        Self { bots: vec![record; bots] }
    }

    pub fn add_game(&mut self, lineup: &Lineup, played: &Played) {
        let outcome = played.replay.result();
        for (record, result) in self.bots.iter_mut().zip(outcome.by_bot(lineup)) {
            record.ranks.push(result.rank);
            record.scores.push(result.score);
        }
        for (bot, record) in self.bots.iter_mut().enumerate() {
            let seats = || (0..lineup.len()).filter(|&seat| lineup[seat] == Some(bot));
            let lost: u64 = seats()
                .filter_map(|seat| outcome.seat(seat))
                .map(|it| u64::from(it.lost_turns))
                .sum();
            record.mostly_lost.push(2 * lost > seats().map(|seat| turns_asked(played, seat)).sum());
        }
        for (seat, bot) in lineup.iter().enumerate() {
            let (Some(bot), Some(outcome)) = (*bot, outcome.seat(seat)) else { continue };
            let record = &mut self.bots[bot];
            record.turns += turns_asked(played, seat);
            record.stopped_after = record.stopped_after.or(stopped_after(played, seat));
            for (reason, &turns) in &outcome.lost_reasons {
                *record.lost.entry(reason.name().into()).or_default() += u64::from(turns);
            }
        }
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::new(self.bots.len());
        for game in 0..self.bots[0].ranks.len() {
            let placing =
                |bot: &BotRecord| Placing { rank: bot.ranks[game], score: bot.scores[game] };
            tally.add_game(&self.bots.iter().map(placing).collect::<Vec<_>>());
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::BotRecord;

    #[test]
    fn a_result_of_0_2_0_tells_of_lost_turns_only_for_its_whole_match() {
        let lost = |mut stored: Value| {
            let rest = json!({"ranks": [1, 1], "scores": [8, 8], "turns": 10});
            stored.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
            let record: BotRecord = serde_json::from_value(stored).unwrap();
            [0, 1].map(|game| record.lost_most_of(game))
        };
        assert_eq!(lost(json!({"mostly_lost": [true, false], "lost": {"trap": 6}})), [true, false]);
        assert_eq!(lost(json!({"lost": {"trap": 6}})), [true, true]);
        assert_eq!(lost(json!({"lost": {"trap": 5}})), [false, false]);
    }
}
