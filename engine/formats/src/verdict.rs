//! Who goes on from a meeting or a group.

use std::fmt::Display;

use crate::Standing;
use crate::lot::Lot;
use crate::standings::{Record, ranked};
use serde::{Deserialize, Serialize};

/// The most extra seeds on which a level meeting is played before lots are drawn.
pub(crate) const MAX_TIE_BREAKS: u32 = 3;

/// How a meeting or a group stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// In finishing order.
    pub standings: Vec<Standing>,
    /// The bots that go on, or the winner of a final. Empty until it is finished.
    pub advanced: Vec<usize>,
    /// Whether a lot chose who goes on.
    pub by_lot: bool,
    /// The extra seeds played because it was level.
    pub tie_breaks: u32,
    pub finished: bool,
}

impl Verdict {
    pub(crate) fn unfinished(records: Vec<Record>) -> Self {
        let standings = ranked(records, Record::compare);
        Self { standings, advanced: Vec::new(), by_lot: false, tie_breaks: 0, finished: false }
    }

    /// Sends on the best `advance`, drawing the lot named `lot` if the last place is shared.
    pub(crate) fn finished(
        mut records: Vec<Record>,
        advance: usize,
        seed: u64,
        lot: impl Display,
    ) -> Self {
        records.sort_by(Record::compare);
        let by_lot = level_at(&records, advance);
        if by_lot {
            Lot::new(seed, lot).shuffle(&mut records);
            records.sort_by(Record::compare);
        }
        let advanced: Vec<usize> = records.iter().take(advance).map(|record| record.bot).collect();
        let out = |record: &Record| !advanced.contains(&record.bot);
        let standings = ranked(records, |a, b| a.compare(b).then_with(|| out(a).cmp(&out(b))));
        Self { standings, advanced, by_lot, tie_breaks: 0, finished: true }
    }

    /// The lines of the bots that did not go on, once that is known.
    pub(crate) fn beaten(&self) -> &[Standing] {
        if self.finished { &self.standings[self.advanced.len()..] } else { &[] }
    }
}

/// Whether, in sorted records, the last bot to go on is level with the first one out.
pub(crate) fn level_at(sorted: &[Record], advance: usize) -> bool {
    (1..sorted.len()).contains(&advance) && sorted[advance - 1].compare(&sorted[advance]).is_eq()
}

/// When and how a bot went out. The greater exit ranks higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Out { round: u32, place: std::cmp::Reverse<u32> },
    StillIn,
}

impl Exit {
    pub fn at(round: u32, line: &Standing) -> Self {
        Self::Out { round, place: std::cmp::Reverse(line.rank) }
    }
}
