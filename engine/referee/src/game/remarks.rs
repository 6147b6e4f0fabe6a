//! What the rules add to a bot's log, such as why an action was ignored.

use super::MOST_SEATS;
use crate::{Journal, Limits, TurnLog};

/// They have an allowance of their own, as large as the log's, so they never change what a bot's
/// own logging costs.
pub struct Remarks {
    per_turn: usize,
    game_left: [usize; MOST_SEATS],
    turns: [Vec<(u32, String)>; MOST_SEATS],
}

impl Remarks {
    pub fn new(limits: &Limits) -> Remarks {
        let game_left = [limits.log_per_game; MOST_SEATS];
        Remarks { per_turn: limits.log_per_turn, game_left, turns: Default::default() }
    }

    #[inline]
    pub fn note(&mut self, seat: usize, turn: u32, lines: &[String]) {
        if !lines.is_empty() {
            self.keep(seat, turn, lines);
        }
    }

    fn keep(&mut self, seat: usize, turn: u32, lines: &[String]) {
        let room = self.per_turn.min(self.game_left[seat]);
        let mut text = String::new();
        for line in lines {
            let line = format!("[{line}]\n");
            if text.len() + line.len() <= room {
                text += &line;
            }
        }
        if !text.is_empty() {
            self.game_left[seat] -= text.len();
            self.turns[seat].push((turn, text));
        }
    }

    /// Puts each remark after what the bot logged in that turn.
    pub fn file<'a>(self, journals: impl Iterator<Item = &'a mut Option<Journal>>) {
        for (journal, remarks) in journals.zip(self.turns) {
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
