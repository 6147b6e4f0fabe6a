//! The beam's timetable.

use stallmanite_sdk::conveyor::{self, Action};
use stallmanite_sdk::{recover_tab, save_tab};

use super::cell::Cell;
use crate::conveyor::steering::step_towards;

const CAPACITY: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Flip {
    /// When, counting this turn as 1.
    pub time: u8,
    pub cell: Cell,
}

/// Flips in order of time, each within the beam's reach of the one before.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The first is no flip, but where the beam is at time 0.
    stops: [Flip; CAPACITY],
    len: usize,
}

impl Plan {
    /// What is left of last turn's plan.
    pub fn recover() -> Plan {
        let start = Flip { cell: Cell::at(conveyor::beam()), ..Flip::default() };
        let mut plan = Plan { stops: [start; CAPACITY], len: 1 };
        for saved in recover_tab("plan").unwrap_or_default() {
            let [cell, time, ..] = saved.to_le_bytes();
            if time > 1 {
                plan.push(Flip { time: time - 1, cell: Cell(cell) });
            }
        }
        plan
    }

    pub fn save(&self) {
        let packed = self.stops.map(|flip| i32::from_le_bytes([flip.cell.0, flip.time, 0, 0]));
        save_tab("plan", &packed[1..self.len]);
    }

    pub fn flips(&self) -> &[Flip] {
        &self.stops[1..self.len]
    }

    /// The turns without a flip until the beam has done them all and reached `cell`.
    pub fn travel_via_flips_to(&self, cell: Cell) -> i32 {
        let last = self.stops[self.len - 1];
        i32::from(last.time + last.cell.distance(cell)) - self.flips().len() as i32
    }

    /// The plan cut short after `count` flips.
    pub fn first(&self, count: usize) -> Plan {
        Plan { len: self.len.min(1 + count), ..*self }
    }

    /// The plan with only those flips for which `keep` says so.
    pub fn filter(&self, mut keep: impl FnMut() -> bool) -> Plan {
        let mut plan = self.first(0);
        for &flip in self.flips().iter().filter(|_| keep()) {
            plan.push(flip);
        }
        plan
    }

    /// Fits a flip of `cell` into the first gap that allows one later than `after` and no later
    /// than `by`: at the gap's start, or if `late` at its end. Returns whether there was a gap.
    pub fn book(&mut self, cell: Cell, after: u8, by: u8, late: bool) -> bool {
        if self.len == CAPACITY {
            return false;
        }
        for slot in 1..=self.len {
            let before = self.stops[slot - 1];
            let earliest = (before.time + before.cell.distance(cell)).max(after) + 1;
            if earliest > by {
                break;
            }
            let latest = self.stops[..self.len]
                .get(slot)
                .map_or(by, |next| by.min(next.time.saturating_sub(cell.distance(next.cell) + 1)));
            if earliest <= latest {
                self.stops.copy_within(slot..self.len, slot + 1);
                let time = if late { latest } else { earliest };
                self.stops[slot] = Flip { time, cell };
                self.len += 1;
                return true;
            }
        }
        false
    }

    /// This turn's part of the plan. With nothing to flip, the beam goes back to `post`.
    pub fn next_action(&self, post: Cell) -> Action {
        match self.flips().first() {
            Some(Flip { time: 1, .. }) => Action::Reverse,
            Some(flip) => step_towards(flip.cell.pos()),
            None => step_towards(post.pos()),
        }
    }

    fn push(&mut self, flip: Flip) {
        self.stops[self.len] = flip;
        self.len += 1;
    }
}
