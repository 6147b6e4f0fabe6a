//! The bot's quarter of the board as the turn starts, and the packets on their way to it.

use stallmanite_sdk::conveyor::model::{self, State};
use stallmanite_sdk::conveyor::{self, Direction, PACKET_VALUE, Pos};

use super::cell::{Cell, Step, step};
use crate::conveyor::steering::is_harmful;

/// A point of score, in the units of worths and costs.
const POINT: i32 = 16;
/// Past this a packet is a veteran. Every seat looks after those, so they tend to come round
/// again, and their further points count nearly double.
pub const VETERAN_WORTH: i32 = 20 * POINT;

/// A packet, as a forecast follows it.
#[derive(Clone, Copy)]
pub struct Parcel {
    pub cell: Cell,
    pub step: Step,
    /// Whether this forecast books flips for it.
    pub helped: bool,
    /// Whether it has reached the destination lane.
    pub scored: bool,
    pub worth: i32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ground {
    #[default]
    Void,
    Zone,
    Origin,
    Destination,
}

#[derive(Clone, Copy, Default)]
pub struct Tile {
    pub ground: Ground,
    pub step: Step,
    /// The worse of a zone belt's two directions, or 0 if neither is.
    pub harmful: Step,
    /// The last time a packet rode it, aimed at it, and aimed at it along with another.
    pub ridden: u8,
    pub aimed: u8,
    pub contested: u8,
}

impl Tile {
    pub fn flip(&mut self) {
        self.step = -self.step;
    }
}

pub struct Quarter {
    pub size: i32,
    /// How many turns a forecast covers.
    pub horizon: u8,
    pub tiles: [Tile; 256],
    /// The zone belts that can be harmful, each with the cost of leaving it so.
    pub hazards: Vec<(Cell, i32)>,
    pub parcels: Vec<Parcel>,
    /// Packets yet to reach the origin lane, each with the time at which it does, soonest first.
    pub arrivals: Vec<(u8, Parcel)>,
    /// Bit t is set if the factory throws at time t.
    pub throws: u64,
    pub entrance: Cell,
    /// Where the beam waits for work.
    pub post: Cell,
    /// The worth of the best packet that can still score.
    pub best_worth: i32,
}

impl Quarter {
    pub fn observe() -> Quarter {
        let state = model::now();
        let size = conveyor::local_size();
        let horizon = 4 * (size as u8 + 2);
        let mut quarter = Quarter {
            size,
            horizon,
            tiles: [Tile::default(); 256],
            hazards: Vec::with_capacity(32),
            parcels: Vec::with_capacity(16),
            arrivals: Vec::with_capacity(8),
            throws: throws(&state, horizon),
            entrance: Cell::at(conveyor::entrance()),
            post: Cell::at(Pos::new(size / 2, size - 1)),
            best_worth: 1,
        };
        for y in 0..=size {
            for x in 0..=size {
                quarter.lay(Pos::new(x, y));
            }
        }
        for packet in conveyor::packets() {
            let parcel = quarter.follow(packet.pos, packet.direction, packet.value);
            quarter.parcels.push(parcel);
        }
        for (time, value) in arrivals(&state) {
            // It steps onto the lane's head from the factory's corner.
            let parcel = quarter.follow(Pos::new(size, size), Direction::Left, value);
            quarter.arrivals.push((time, parcel));
        }
        quarter
    }

    fn lay(&mut self, pos: Pos) {
        let Some(direction) = conveyor::belt(pos) else { return };
        let (cell, size) = (Cell::at(pos), self.size);
        let tile = &mut self.tiles[cell.index()];
        tile.step = step(direction);
        tile.ground = match pos {
            _ if pos.x == size => Ground::Destination,
            _ if pos.y == size => Ground::Origin,
            _ => Ground::Zone,
        };
        let harmful =
            [direction, direction.opposite()].into_iter().find(|&way| is_harmful(pos, way));
        if let (Ground::Zone, Some(harmful)) = (tile.ground, harmful) {
            tile.harmful = step(harmful);
            // A belt that sends packets back matters more the nearer it is to the exit.
            let cost = if harmful == Direction::Left { 4 + 20 * pos.x / (size - 1) } else { 11 };
            self.hazards.push((cell, cost));
        }
    }

    fn follow(&mut self, pos: Pos, direction: Direction, value: u32) -> Parcel {
        // The cap keeps a forecast's sums inside an `i32`.
        let points = POINT * value.min(2_000) as i32;
        let worth = points + (points - VETERAN_WORTH).max(0) * 9 / 10;
        let cell = Cell::at(pos);
        let scored = self.tiles[cell.index()].ground == Ground::Destination;
        if !scored {
            self.best_worth = self.best_worth.max(worth);
        }
        Parcel { cell, step: step(direction), helped: false, scored, worth }
    }
}

/// The factory's throws within `horizon` turns, as [`Quarter::throws`] holds them.
fn throws(state: &State, horizon: u8) -> u64 {
    let (mut throws, mut wait) = (0, state.schedule().next_throw);
    while wait < horizon.into() {
        throws |= 2 << wait;
        wait += 1 + state.settings().schedule(state.turn() + wait + 1).next_throw;
    }
    throws
}

/// The time and value of each packet that upstream has delivered or is about to, and of the
/// factory's next one, soonest first.
fn arrivals(state: &State) -> impl Iterator<Item = (u8, u32)> + use<> {
    const FORESIGHT: usize = 16;
    let (size, own) = (state.board().local_size(), conveyor::seat());
    let (upstream, mut values) = (own.previous(), [0; FORESIGHT]);
    for packet in state.packets() {
        let Some(pos) = state.board().frame(upstream).to_local(packet.pos()) else { continue };
        let next = pos.step(packet.direction().to_local(upstream));
        if pos.x == size {
            values[(size - pos.y) as usize] = packet.value();
        } else if next.x == size {
            values[(size - pos.y + 1) as usize] = packet.value() + PACKET_VALUE;
        }
    }
    let owed = state.player(own).is_some_and(|player| player.owed > 0);
    let wait = if owed { 0 } else { state.schedule().next_throw as usize };
    if let Some(free) = values.iter_mut().skip(wait + 1).find(|value| **value == 0) {
        *free = PACKET_VALUE;
    }
    (0..).zip(values).filter(|&(_, value)| value > 0)
}
