//! A bot's emblem: a small face drawn from its name, which makes it easy to spot on a board.

use std::fmt::Write;

use sha2::{Digest, Sha256};

const COLOURS: [&str; 7] = ["red", "blue", "green", "yellow", "violet", "sky", "pink"];

/// The choices for the left three cells of each row, which the right two mirror.
const ROWS: [&[u8]; 5] = [
    &[0b100, 0b010, 0b001, 0b101, 0b011],
    &[0b111, 0b011],
    &[0b101],
    &[0b111, 0b011, 0b110],
    &[0b101, 0b010, 0b011, 0b100, 0b110],
];

/// A pattern of 5 by 5 cells, inside a margin of 1.
pub struct Emblem {
    pub colour: &'static str,
    pub path: String,
}

impl Emblem {
    pub fn of(name: &str) -> Self {
        let digest = Sha256::digest(name);
        let mut path = String::new();
        for (y, (choices, &byte)) in ROWS.iter().zip(&digest).enumerate() {
            let half = choices[usize::from(byte) % choices.len()];
            for x in (0..5_usize).filter(|x| half >> x.abs_diff(2) & 1 == 1) {
                let _ = write!(path, "M{} {}h1v1h-1z", x + 1, y + 1);
            }
        }
        Self { colour: COLOURS[usize::from(digest[5]) % COLOURS.len()], path }
    }
}
