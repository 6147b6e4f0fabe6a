//! Plays a plan out on the bot's quarter alone.
//!
//! The SDK's `model` is exact, but it steps four quarters and needs each action before its turn.
//! Here a flip is booked in hindsight, when a packet reaches a belt that should have been turned,
//! so one run finds a whole route.

use super::cell::ROW;
use super::dice::Dice;
use super::plan::Plan;
use super::quarter::{Ground, Parcel, Quarter, Tile};
use super::run::Run;

/// Chances in 100 that a run helps a worthless packet, and the most valuable one.
const HELP_LEAST: i32 = 50;
const HELP_MOST: i32 = 95;
/// The cost of each turn that the beam spends travelling or waiting.
const TRAVEL_COST: i32 = 8;
/// The share in 100 of its worth that a packet costs if it has not scored when the run ends.
const UNFINISHED: i32 = 56;

/// Buffers that every run reuses.
pub struct Forecast<'a> {
    quarter: &'a Quarter,
    tiles: [Tile; 256],
    parcels: Vec<Parcel>,
    moves: u32,
}

impl<'a> Forecast<'a> {
    pub fn new(quarter: &'a Quarter) -> Forecast<'a> {
        Forecast { quarter, tiles: quarter.tiles, parcels: Vec::with_capacity(16), moves: 0 }
    }

    /// The moves of packets foreseen so far, as a measure of work.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// The cost of `plan` as it is: mostly the worth of the packets that it loses.
    pub fn judge(&mut self, mut plan: Plan) -> i32 {
        self.run(&mut plan, false, i32::MAX, &mut Dice::new(0)).unwrap_or(i32::MAX)
    }

    /// Adds flips to `plan` for some of the packets, and returns its cost unless that is over
    /// `limit`.
    pub fn complete(&mut self, plan: &mut Plan, limit: i32, dice: &mut Dice) -> Option<i32> {
        self.run(plan, true, limit, dice)
    }

    fn run(&mut self, plan: &mut Plan, helping: bool, limit: i32, dice: &mut Dice) -> Option<i32> {
        let quarter = self.quarter;
        let pick = |parcel: &Parcel, dice: &mut Dice| {
            let worth = parcel.worth.min(quarter.best_worth);
            let chance = HELP_LEAST + (HELP_MOST - HELP_LEAST) * worth / quarter.best_worth;
            Parcel { helped: helping && dice.percent(chance), ..*parcel }
        };
        self.reset_tiles();
        self.parcels.clear();
        self.parcels.extend(quarter.parcels.iter().map(|parcel| pick(parcel, dice)));
        let mut arrivals = quarter.arrivals.as_slice();

        let mut run = Run::new(quarter, plan, dice);
        while run.time < quarter.horizon && !(self.parcels.is_empty() && arrivals.is_empty()) {
            run.time += 1;
            if let Some(flip) = run.plan.flips().get(run.flipped)
                && flip.time == run.time
            {
                self.tiles[flip.cell.index()].flip();
                run.flipped += 1;
            }
            if let [(time, parcel), later @ ..] = arrivals
                && *time == run.time
            {
                self.parcels.push(pick(parcel, run.dice));
                arrivals = later;
            }
            self.move_parcels(&mut run);
            if run.cost > limit {
                return None;
            }
        }
        let cost = run.cost + self.closing_cost(run.plan);
        (cost <= limit).then_some(cost)
    }

    /// Copies only the cells in use, since a copy costs fuel by the byte.
    fn reset_tiles(&mut self) {
        let width = self.quarter.size as usize + 2;
        let rows = self.tiles.chunks_exact_mut(ROW.into());
        for (row, fresh) in rows.zip(self.quarter.tiles.chunks_exact(ROW.into())).take(width) {
            row[..width].copy_from_slice(&fresh[..width]);
        }
    }

    /// One turn's moves, with the bounces and merges of the real rules.
    fn move_parcels(&mut self, run: &mut Run) {
        self.moves += self.parcels.len() as u32;
        for parcel in &self.parcels {
            let target = &mut self.tiles[parcel.cell.after(parcel.step).index()];
            if target.aimed == run.time && target.ground != Ground::Void {
                target.contested = run.time;
            }
            target.aimed = run.time;
        }
        let mut moved = 0;
        while let Some((earlier, [parcel, ..])) = self.parcels.split_at_mut_checked(moved) {
            let target = parcel.cell.after(parcel.step);
            if self.tiles[target.index()].contested != run.time {
                parcel.cell = target;
            }
            let tile = &mut self.tiles[parcel.cell.index()];
            if tile.ridden == run.time
                && let Some(other) = earlier.iter_mut().find(|other| other.cell == parcel.cell)
            {
                other.worth += parcel.worth;
            } else if run.land(parcel, tile) {
                tile.ridden = run.time;
                moved += 1;
                continue;
            }
            self.parcels.swap_remove(moved);
        }
    }

    /// The cost of what a run leaves behind: packets still on their way, harmful belts, and a beam
    /// far from its post.
    fn closing_cost(&self, plan: &Plan) -> i32 {
        let on_their_way = self.parcels.iter().filter(|parcel| !parcel.scored);
        let harmful = self.quarter.hazards.iter().filter(|(cell, _)| {
            let tile = &self.tiles[cell.index()];
            tile.step == tile.harmful
        });
        on_their_way.map(|parcel| parcel.worth * UNFINISHED / 100).sum::<i32>()
            + harmful.map(|(_, cost)| cost).sum::<i32>()
            + TRAVEL_COST * plan.travel_via_flips_to(self.quarter.post)
    }
}
