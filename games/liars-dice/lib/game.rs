//! Liar's dice: an example of rules in Rust, and of hidden information. See `../rules.md`.

// A bot uses only a part of this file.
#![allow(dead_code)]

#[path = "drawing.rs"]
mod drawing;

use serde::{Deserialize, Serialize};
use stallmanite_sdk::json::{Actions, Game, Model, Remarks, Shape};

#[derive(Clone)]
pub struct LiarsDice {
    wild_ones: bool,
    /// Each seat's, in rising order.
    dice: Vec<Vec<u8>>,
    seat: usize,
    bids: Vec<Bid>,
    last_round: Option<Round>,
    /// The seats that have no dice, in the order that they ran out.
    out: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Settings {
    dice: usize,
    wild_ones: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bid {
    pub seat: usize,
    pub count: usize,
    pub face: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Round {
    pub bids: Vec<Bid>,
    pub dice: Vec<Vec<u8>>,
    /// Nobody, if the round ended in a forfeit.
    pub caller: Option<usize>,
    pub loser: usize,
}

#[derive(Serialize, Deserialize)]
pub struct View {
    pub you: usize,
    pub dice: Vec<u8>,
    pub counts: Vec<usize>,
    pub wild_ones: bool,
    pub bids: Vec<Bid>,
    pub last_round: Option<Round>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "give {\"count\": N, \"face\": N} or \"call\"")]
pub enum Action {
    Bid { count: usize, face: u8 },
    Word(String),
}

impl LiarsDice {
    fn roll(&mut self) {
        for hand in &mut self.dice {
            hand.fill_with(|| 1 + stallmanite_sdk::random(6) as u8);
            hand.sort();
        }
    }

    fn counts_as(&self, die: u8, face: u8) -> bool {
        die == face || die == 1 && self.wild_ones
    }

    fn showing(&self, dice: &[Vec<u8>], face: u8) -> usize {
        dice.iter().flatten().filter(|&&die| self.counts_as(die, face)).count()
    }

    fn may_bid(&self, count: usize, face: u8) -> bool {
        let faces = 1 + u8::from(self.wild_ones)..=6;
        let is_higher = self.bids.last().is_none_or(|last| (count, face) > (last.count, last.face));
        (1..=self.dice.concat().len()).contains(&count) && faces.contains(&face) && is_higher
    }

    /// The first seat with dice, from this one on.
    fn in_play_from(&self, first: usize) -> usize {
        let mut seats = (0..self.dice.len()).map(|step| (first + step) % self.dice.len());
        seats.find(|&seat| !self.dice[seat].is_empty()).expect("the winner keeps a die")
    }

    fn end_round(&mut self, caller: Option<usize>, loser: usize) {
        let (bids, dice) = (std::mem::take(&mut self.bids), self.dice.clone());
        self.last_round = Some(Round { bids, dice, caller, loser });
        self.dice[loser].pop();
        if self.dice[loser].is_empty() {
            self.out.push(loser);
        }
        self.seat = self.in_play_from(loser);
        self.roll();
    }
}

impl Game for LiarsDice {
    type Settings = Settings;
    type View = View;
    type Action = Action;

    fn new(seats: usize, Settings { dice, wild_ones }: Settings) -> LiarsDice {
        let (dice, bids, out) = (vec![vec![0; dice]; seats], Vec::new(), Vec::new());
        let mut game = LiarsDice { wild_ones, dice, seat: 0, bids, last_round: None, out };
        game.roll();
        game
    }

    fn to_move(&self) -> Vec<usize> {
        if self.out.len() + 1 < self.dice.len() { vec![self.seat] } else { vec![] }
    }

    fn view(&self, seat: usize) -> View {
        View {
            you: seat,
            dice: self.dice[seat].clone(),
            counts: self.dice.iter().map(Vec::len).collect(),
            wild_ones: self.wild_ones,
            bids: self.bids.clone(),
            last_round: self.last_round.clone(),
        }
    }

    fn check(&self, _seat: usize, action: &Action) -> Result<(), String> {
        match action {
            &Action::Bid { count, face } if self.may_bid(count, face) => Ok(()),
            Action::Word(word) if word == "call" && !self.bids.is_empty() => Ok(()),
            _ => Err("that is neither a higher bid nor a call of one".into()),
        }
    }

    fn step(&mut self, actions: Actions<Action>) -> Remarks {
        let seat = self.seat;
        match (&actions[&seat], self.bids.last().copied()) {
            (&Some(Action::Bid { count, face }), _) => {
                self.bids.push(Bid { seat, count, face });
                self.seat = self.in_play_from(seat + 1);
            }
            (Some(Action::Word(_)), Some(bid)) => {
                let is_true = self.showing(&self.dice, bid.face) >= bid.count;
                self.end_round(Some(seat), if is_true { seat } else { bid.seat });
            }
            _ => {
                self.end_round(None, seat);
                return [(seat, "you lose a die".into())].into();
            }
        }
        Remarks::new()
    }

    fn scores(&self) -> Vec<i64> {
        let before = |seat| self.out.iter().position(|&out| out == seat).unwrap_or(self.out.len());
        (0..self.dice.len()).map(|seat| before(seat) as i64).collect()
    }

    fn draw(&self) -> Vec<Shape> {
        drawing::table(self)
    }
}

impl Model for LiarsDice {
    /// The others' dice are rolled. A view does not say who ran out first, which changes the score
    /// of no seat that still plays.
    fn from_view(view: &View) -> LiarsDice {
        let mut game = LiarsDice {
            wild_ones: view.wild_ones,
            dice: view.counts.iter().map(|&count| vec![0; count]).collect(),
            seat: view.you,
            bids: view.bids.clone(),
            last_round: view.last_round.clone(),
            out: (0..view.counts.len()).filter(|&seat| view.counts[seat] == 0).collect(),
        };
        game.roll();
        game.dice[view.you].clone_from(&view.dice);
        game
    }
}
