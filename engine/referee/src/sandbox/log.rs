//! A seat's log and marks, within their limits.

use crate::{Limits, Mark, TurnLog};

/// What a mark takes from the limits, besides its text.
const MARK_BYTES: usize = 16;

/// Counts what a bot writes even when nothing is kept, so that fuel is the same either way.
pub struct Log {
    per_turn: usize,
    turn_left: usize,
    game_left: usize,
    keep: bool,
    text: Vec<u8>,
    marks: Vec<Mark>,
    cut: bool,
    /// Whether the game's limit has had its one mention.
    closed: bool,
    touched: bool,
    pub turns: Vec<TurnLog>,
}

impl Log {
    pub fn new(limits: &Limits, keep: bool) -> Log {
        Log {
            per_turn: limits.log_per_turn,
            turn_left: limits.log_per_turn,
            game_left: limits.log_per_game,
            keep,
            text: Vec::new(),
            marks: Vec::new(),
            cut: false,
            closed: false,
            touched: false,
            turns: Vec::new(),
        }
    }

    /// Takes up to `wanted` bytes from both limits, and returns how many there were.
    fn take(&mut self, wanted: usize) -> usize {
        let taken = wanted.min(self.turn_left).min(self.game_left);
        self.turn_left -= taken;
        self.game_left -= taken;
        self.cut |= taken < wanted;
        self.touched = true;
        taken
    }

    /// Returns how many bytes fitted.
    pub fn write(&mut self, text: &[u8]) -> usize {
        let taken = self.take(text.len());
        if self.keep {
            self.text.extend_from_slice(&text[..taken]);
        }
        taken
    }

    /// Draws a mark if all of it fits. Returns how many bytes it took.
    pub fn mark(&mut self, x: i32, y: i32, colour: u32, text: &[u8]) -> usize {
        let taken = self.take(MARK_BYTES + text.len());
        if self.keep && taken == MARK_BYTES + text.len() {
            self.marks.push(Mark { x, y, colour: colour & 0xff_ffff, text: decode(text) });
        }
        taken
    }

    /// The bytes of the turn so far.
    pub fn take_text(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.text)
    }

    #[inline]
    pub fn end_turn(&mut self, turn: u32) {
        if self.touched {
            self.file(turn);
        }
    }

    fn file(&mut self, turn: u32) {
        if self.keep {
            let mut text =
                decode(if self.cut { without_split_character(&self.text) } else { &self.text });
            if self.cut && !self.closed {
                self.closed = self.game_left == 0;
                let limit = if self.closed { "game" } else { "turn" };
                text += &format!("\n[log cut: the limit for one {limit} is reached]\n");
            }
            if !text.is_empty() || !self.marks.is_empty() {
                self.turns.push(TurnLog { turn, text, marks: std::mem::take(&mut self.marks) });
            }
            self.text.clear();
        }
        (self.turn_left, self.cut, self.touched) = (self.per_turn, false, false);
    }
}

/// UTF-8, with any other byte read as Latin-1, which is how 2005 sources print.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

fn without_split_character(bytes: &[u8]) -> &[u8] {
    match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    }
}
