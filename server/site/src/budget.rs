//! A bot's fuel in real terms, and what it can cost.

use std::time::Duration;

use stallmanite_referee::{Roughly, Settings};

use crate::context::Context;

impl Context {
    pub fn roughly(&self, time: Duration) -> String {
        let Roughly { value, decimals, unit } = time.into();
        format!("{}\u{a0}{unit}", self.language.number(value, decimals))
    }

    /// What a bot has to think with, in a few sentences.
    pub fn budget(&self, settings: &Settings) -> String {
        let limits = settings.limits();
        let turn = (self.t("budget-turn").with("ms", self.n(limits.turn_ms)))
            .with("python", self.roughly(limits.turn_in_python()))
            .with("cpp", self.roughly(limits.turn_in_cpp()));
        let fuel = (self.t("budget-fuel").with("fuel", self.n(limits.fuel)))
            .with("script", self.n(limits.script_fuel()));
        let bank = (self.t("budget-bank").with("ms", self.n(limits.bank_ms)))
            .with("most", self.n(limits.most_drawn_ms()));
        if limits.bank_ms == 0 { format!("{turn} {fuel}") } else { format!("{turn} {fuel} {bank}") }
    }

    /// The most CPU time that a game takes, and an upload's `games` on the ladder.
    pub fn cost_of_budget(&self, settings: &Settings, games: u32) -> String {
        let game = settings.most_cpu();
        (self.t("budget-cost").with("turns", self.n(settings.most_turns())))
            .with("game", self.roughly(game))
            .with("games", self.n(games))
            .with("ladder", self.roughly(game.saturating_mul(games)))
            .to_string()
    }
}
