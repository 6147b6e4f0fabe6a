use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Reason;

/// One seat's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatOutcome {
    /// The seat's name.
    pub seat: String,
    /// The bot's name.
    pub bot: String,
    /// One more than the number of seats ahead of it.
    pub rank: u32,
    /// Its score.
    pub score: i64,
    /// The game's own figures, such as `delivered` and `dropped`.
    #[serde(flatten)]
    pub tallies: BTreeMap<String, i64>,
    /// Fuel billed over all turns. A lost turn is billed its whole budget, and what it drew from
    /// the bank; start-up is not billed.
    pub fuel: u64,
    /// How many turns it lost.
    pub lost_turns: u32,
    /// The same, by reason.
    pub lost_reasons: BTreeMap<Reason, u32>,
}

/// How a bot did in one game, over all the seats it had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BotResult {
    /// One more than the number of bots ahead of it.
    pub rank: u32,
    /// Its mean score.
    pub score: f64,
}

impl SeatOutcome {
    pub(crate) fn was_too_slow(&self) -> bool {
        self.lost_reasons.contains_key(&Reason::TooSlow)
    }
}
