//! One run of a forecast: what happens to a packet on each kind of belt, and what that costs.

use stallmanite_sdk::conveyor::{Direction, Pos};

use super::cell::{Cell, step};
use super::dice::Dice;
use super::plan::Plan;
use super::quarter::{Ground, Parcel, Quarter, Tile, VETERAN_WORTH};

/// Chances in 100 of trying to flip a belt under a helped packet: one that is harmful, one that
/// only picks its row, and one that is fine as it is.
const FLIP_HARMFUL: i32 = 91;
const FLIP_NEUTRAL: i32 = 21;
const FLIP_HELPFUL: i32 = 8;
/// Chances in 100 that a run books its flips as late as it can.
const BOOK_LATE: i32 = 26;
/// Each turn before a packet scores costs its worth divided by this, since forecasts age badly.
const PATIENCE: i32 = 60;
/// The share in 100 of its worth that a packet keeps when its entrance is a guess.
const GUESS_TRUST: i32 = 56;

pub struct Run<'a> {
    pub plan: &'a mut Plan,
    pub dice: &'a mut Dice,
    /// The turn being foreseen, counting this one as 1.
    pub time: u8,
    /// How many of the plan's flips are done.
    pub flipped: usize,
    pub cost: i32,
    quarter: &'a Quarter,
    late: bool,
    /// When a packet takes the entrance, after which nobody knows where the next one is.
    redrawn: u8,
    /// Bit t is set if a packet reaches the neighbour's origin lane at time t.
    downstream: u64,
}

impl<'a> Run<'a> {
    pub fn new(quarter: &'a Quarter, plan: &'a mut Plan, dice: &'a mut Dice) -> Run<'a> {
        let (late, downstream) = (dice.percent(BOOK_LATE), quarter.throws);
        Run {
            plan,
            dice,
            time: 0,
            flipped: 0,
            cost: 0,
            quarter,
            late,
            redrawn: u8::MAX,
            downstream,
        }
    }

    /// Lands a packet on `tile`, and returns whether to follow it further.
    #[inline]
    pub fn land(&mut self, parcel: &mut Parcel, tile: &mut Tile) -> bool {
        match tile.ground {
            Ground::Zone => self.ride_zone(parcel, tile),
            Ground::Origin => self.ride_origin(parcel),
            Ground::Destination => self.ride_destination(parcel, tile),
            Ground::Void => self.lose(parcel),
        }
    }

    fn ride_zone(&mut self, parcel: &mut Parcel, tile: &mut Tile) -> bool {
        let chance = || match tile.harmful {
            0 => FLIP_NEUTRAL,
            harmful if harmful == tile.step => FLIP_HARMFUL,
            _ => FLIP_HELPFUL,
        };
        if parcel.helped
            && self.dice.percent(chance())
            && self.plan.book(parcel.cell, tile.ridden, self.time, self.late)
        {
            tile.flip();
            self.flipped += 1;
        }
        parcel.step = tile.step;
        tile.flip();
        let falls_back = parcel.step == step(Direction::Bottom) && parcel.step == tile.harmful;
        if falls_back && parcel.worth > VETERAN_WORTH {
            // Back on the origin lane, it may already be past the entrance.
            let links = self.quarter.size - 1;
            let passed = (links - 1 - parcel.cell.pos().x).max(0);
            self.discount(parcel, parcel.worth - parcel.worth * passed / links / 2);
        }
        true
    }

    fn ride_origin(&mut self, parcel: &mut Parcel) -> bool {
        parcel.step = step(Direction::Left);
        if self.time <= self.redrawn {
            if parcel.cell == self.quarter.entrance {
                parcel.step = step(Direction::Top);
                self.redrawn = self.time;
            }
        } else if parcel.worth <= VETERAN_WORTH {
            return self.lose(parcel);
        } else if parcel.cell == Cell::at(Pos::new(0, self.quarter.size)) {
            // Only a veteran is worth planning for blind. Assume the worst entrance.
            parcel.step = step(Direction::Top);
            self.discount(parcel, parcel.worth / 100 * GUESS_TRUST);
        }
        true
    }

    fn ride_destination(&mut self, parcel: &mut Parcel, tile: &Tile) -> bool {
        if !parcel.scored {
            parcel.scored = true;
            self.cost += parcel.worth * i32::from(self.time) / PATIENCE;
        }
        parcel.step = tile.step;
        if tile.step != step(Direction::Right) {
            return true;
        }
        // A veteran pays again next time round, unless it is passed on so close behind another
        // packet that this one moves the neighbour's entrance to a belt it has already left.
        let due = self.time + 1;
        let three_cells_ahead = (self.downstream << 3 >> due) & 0b111;
        let risk = [0, 1, 3, 3, 6, 6, 6, 6][three_cells_ahead as usize];
        self.cost += (parcel.worth - VETERAN_WORTH).max(0) / 8 * risk * 9 / 8;
        self.downstream |= 1 << due;
        false
    }

    /// Writes part of a packet's worth off, for a risk that the run cannot play out.
    fn discount(&mut self, parcel: &mut Parcel, worth: i32) {
        self.cost += parcel.worth - worth;
        parcel.worth = worth;
    }

    fn lose(&mut self, parcel: &Parcel) -> bool {
        if !parcel.scored {
            self.cost += parcel.worth;
        }
        false
    }
}
