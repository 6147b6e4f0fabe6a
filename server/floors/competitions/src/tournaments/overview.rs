//! What follows from all of a tournament's matches, worked out once for each change.

use super::standings::Ranking;
use std::ops::Range;

use stallmanite_formats::{self as formats, Stage};
use stallmanite_ground::streaming::Spool;
use stallmanite_types::Tournament;
use tokio::sync::Mutex;

use super::history::History;

/// How far one round has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoundProgress {
    /// From 1.
    pub number: u32,
    pub stage: Stage,
    /// How many of its tables have their result.
    pub decided: usize,
    /// How many are still to be played.
    pub open: usize,
    /// How many are byes.
    pub byes: usize,
    pub(super) places: Range<usize>,
}

#[derive(Default)]
pub(super) struct Overview {
    /// How many of the history's pairings, from the first, it is about.
    pub shown: usize,
    pub ranking: Ranking,
    pub rounds: Vec<RoundProgress>,
    /// The places of the tables of a league or group stage, without the byes.
    pub league: Vec<usize>,
    /// The last whole answer, and the outline that it went with.
    pub json: Mutex<Option<(Tournament, Spool)>>,
}

pub(super) fn is_league(stage: Stage) -> bool {
    matches!(stage, Stage::League | Stage::Group)
}

impl Overview {
    /// Of the rounds up to `last_round`, or all of them, to which a `stored` ranking belongs.
    pub fn of(
        format: &formats::Tournament,
        history: &History,
        last_round: Option<i32>,
        stored: Option<Ranking>,
    ) -> Self {
        let last_round = last_round.map_or(u32::MAX, i32::cast_unsigned);
        let shown = history.meetings.partition_point(|each| each.pairing.round <= last_round);
        let meetings = &history.meetings[..shown];
        let (mut rounds, mut league, mut at) = (Vec::new(), Vec::new(), 0);
        for tables in meetings.chunk_by(|a, b| a.pairing.round == b.pairing.round) {
            let (number, stage) = (tables[0].pairing.round, tables[0].pairing.stage);
            let places = at..at + tables.len();
            let mut round = RoundProgress { number, stage, decided: 0, open: 0, byes: 0, places };
            for table in tables {
                if table.pairing.is_bye() {
                    round.byes += 1;
                } else {
                    let is_over = format.legs_due(table).is_empty();
                    *(if is_over { &mut round.decided } else { &mut round.open }) += 1;
                    round.stage = table.pairing.stage;
                    league.extend(is_league(round.stage).then_some(at));
                }
                at += 1;
            }
            rounds.push(round);
        }
        let stored = stored.filter(|_| shown == history.meetings.len());
        let ranking = stored.unwrap_or_else(|| Ranking::of(format, meetings));
        Self { shown, ranking, rounds, league, json: Mutex::default() }
    }
}
