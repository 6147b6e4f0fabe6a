//! What the referee adds to a bot's log: why an order was ignored, and which units had none.

use stallmanite_rules::diplomacy::{ByPower, Power, Report};

use super::Turn;
use crate::{Journal, Limits, TurnLog};

/// They have an allowance of their own, as large as the log's, so they never change what a bot's
/// own logging costs.
pub struct Remarks {
    per_turn: usize,
    game_left: ByPower<usize>,
    turns: ByPower<Vec<(u32, String)>>,
}

impl Remarks {
    pub fn new(limits: &Limits) -> Remarks {
        let game_left = ByPower([limits.log_per_game; 7]);
        Remarks { per_turn: limits.log_per_turn, game_left, turns: ByPower::default() }
    }

    pub fn note(&mut self, number: u32, turn: &Turn) {
        // The journal already explains a lost turn.
        for (power, _) in turn.plays.iter().filter(|(_, play)| matches!(play, Some(Ok(_)))) {
            let room = self.per_turn.min(self.game_left[power]);
            let mut text = String::new();
            for line in lines(&turn.reports, power) {
                if text.len() + line.len() <= room {
                    text += &line;
                }
            }
            if !text.is_empty() {
                self.game_left[power] -= text.len();
                self.turns[power].push((number, text));
            }
        }
    }

    /// Puts each remark after what the bot logged in that turn.
    pub fn file(self, journals: &mut [Option<Journal>]) {
        for (journal, remarks) in journals.iter_mut().zip(self.turns.0) {
            let Some(Journal { logs, .. }) = journal else { continue };
            for (turn, remark) in remarks {
                let at = logs.binary_search_by_key(&turn, |log| log.turn).unwrap_or_else(|at| {
                    logs.insert(at, TurnLog { turn, ..TurnLog::default() });
                    at
                });
                let text = &mut logs[at].text;
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                *text += &remark;
            }
        }
    }
}

fn lines(reports: &[Report], power: Power) -> Vec<String> {
    let own = reports.iter().filter(|report| report.order.power() == power);
    let illegal = own.clone().filter(|report| report.verdict.is_illegal());
    let mut lines: Vec<_> = illegal
        .map(|report| format!("[illegal order {}: {}]\n", report.order, report.verdict))
        .collect();
    let implied: Vec<_> =
        own.filter(|report| !report.given).map(|report| report.order.to_string()).collect();
    if !implied.is_empty() {
        lines.push(format!("[for want of a legal order: {}]\n", implied.join(", ")));
    }
    lines
}
