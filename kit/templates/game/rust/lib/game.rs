//! The rules. `stallmanite game check .` builds them into `game.wasm`, and tries them.

// A bot that searches with `mod game;` uses only a part of this file.
#![allow(dead_code)]

use serde::{Deserialize, Serialize};
use stallmanite_sdk::json::{Actions, Game, Model, Remarks, Shape};

#[derive(Clone)]
pub struct Stones {
    stones: u32,
    seat: usize,
}

#[derive(Deserialize)]
pub struct Settings {
    stones: u32,
}

#[derive(Serialize, Deserialize)]
pub struct View {
    pub you: usize,
    pub stones: u32,
}

impl Game for Stones {
    type Settings = Settings;
    type View = View;
    type Action = u32;

    fn new(_seats: usize, settings: Settings) -> Stones {
        Stones { stones: settings.stones + stallmanite_sdk::random(6) as u32, seat: 0 }
    }

    fn to_move(&self) -> Vec<usize> {
        if self.stones > 0 { vec![self.seat] } else { vec![] }
    }

    fn view(&self, seat: usize) -> View {
        View { you: seat, stones: self.stones }
    }

    /// Actions come from strangers. One of another type is refused before it gets here.
    fn check(&self, _seat: usize, taken: &u32) -> Result<(), String> {
        let is_legal = (1..=self.stones.min(3)).contains(taken);
        if is_legal { Ok(()) } else { Err(format!("{taken} stones cannot be taken")) }
    }

    /// A refused action, or a lost turn's, is `None`.
    fn step(&mut self, actions: Actions<u32>) -> Remarks {
        let seat = self.seat;
        let Some(taken) = actions[&seat] else {
            // Losing a turn must never help, so the other seat takes the whole pile.
            (self.stones, self.seat) = (0, 1 - seat);
            return [(seat, "you lose".into())].into();
        };
        self.stones -= taken;
        if self.stones > 0 {
            self.seat = 1 - seat;
        }
        Remarks::new()
    }

    fn scores(&self) -> Vec<i64> {
        (0..2).map(|seat| i64::from(self.stones == 0 && seat == self.seat)).collect()
    }

    fn draw(&self) -> Vec<Shape> {
        let label = Shape::text(400., 60., format!("{} left", self.stones), 40.);
        let stone = |n: u32| {
            let (x, y) = (50 + 50 * (n % 15), 160 + 70 * (n / 15));
            Shape::circle(x.into(), y.into(), 20.).fill("#9aa7b8")
        };
        (0..self.stones).map(stone).chain([label.fill(format!("seat:{}", self.seat))]).collect()
    }
}

/// This is optional. To do without it, take `Model` out of `src/lib.rs` too.
impl Model for Stones {
    /// Draw by chance whatever the view hides.
    fn from_view(view: &View) -> Stones {
        Stones { stones: view.stones, seat: view.you }
    }
}
