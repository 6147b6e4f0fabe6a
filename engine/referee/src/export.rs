//! A game as JSON Lines, as docs/export.md describes.

use serde_json::{Value, json};

use crate::{Mismatch, Replay, VerifyError};

const FORMAT: u32 = 1;
const MOST_BYTES: usize = 64 << 20;

impl Replay {
    /// The game as JSON Lines: what was played, each turn's position and actions, and the result.
    /// It is [verified](Replay::verify) first, and refused if it would take over 64 MiB.
    pub fn export(&self) -> Result<Vec<u8>, VerifyError> {
        self.verify()?;
        let (game, mut out) = (self.description(), Vec::new());
        let mut write = |line: &str| {
            out.extend(format!("{line}\n").into_bytes());
            out.len() <= MOST_BYTES
        };
        let seat = |(index, module)| {
            let seat = self.result.seat(index)?;
            let params = self.params.get(&seat.seat).cloned().unwrap_or_default();
            Some(json!({"seat": seat.seat, "bot": seat.bot, "sha256": module, "params": params}))
        };
        write(
            &json!({
                "type": "game",
                "format": FORMAT,
                "game": game,
                "package": game.sha256(),
                "seed": self.seed(),
                "settings": self.settings.to_json(),
                "seats": self.modules.iter().enumerate().filter_map(seat).collect::<Value>(),
            })
            .to_string(),
        );
        self.start()?.export(game.seats(), &self.tracks, &mut write)?;
        if !write(&json!({"type": "result", "result": self.result}).to_string()) {
            return Err(Mismatch(format!(
                "the game's export would take over {} MiB",
                MOST_BYTES >> 20
            ))
            .into());
        }
        Ok(out)
    }
}
