//! Movement from 1902: the six steps, and the three short ones in full.

use stallmanite_sdk::diplomacy::{Location, Order, Provinces, Unit};

use super::{Board, cooperation, give, priorities};
use crate::diplomacy::lot::{draw, shuffled};

pub fn play(board: &Board) {
    let mut plan = Plan::new(board);
    plan.absolute_priorities();
    plan.movement_bans();
    let pairs = cooperation::match_units(&plan);
    let waiting_defenders = cooperation::order_pairs(&mut plan, pairs);
    priorities::order_the_rest(&mut plan);
    plan.use_waiting_defenders(waiting_defenders);
    for unit in board.position.units_in(plan.unordered) {
        plan.order(unit.hold(), "step 2, pinned");
    }
}

/// The orders so far. Units are known by the province they stand in.
pub struct Plan<'a> {
    pub board: &'a Board,
    pub unordered: Provinces,
    /// Units that may not move.
    pub pinned: Provinces,
    /// Provinces in which no own unit stands, and which no order has claimed.
    pub open: Provinces,
    moves: Vec<(Unit, Location)>,
}

impl<'a> Plan<'a> {
    fn new(board: &'a Board) -> Plan<'a> {
        let own = board.position.occupied_by(board.me);
        let open = Provinces::ALL - own;
        Plan { board, unordered: own, pinned: Provinces::EMPTY, open, moves: Vec::new() }
    }

    pub fn order(&mut self, order: Order, rule: &str) {
        if let Some(unit) = order.unit() {
            self.unordered.remove(unit.province());
        }
        if let Order::Move { unit, to, .. } = order {
            self.open.remove(to.province());
            self.moves.push((unit, to));
        }
        give(order, rule);
    }

    /// The unit's moves into the open ones among `provinces`. Two coasts are two moves.
    pub fn moves_into(
        &self,
        unit: Unit,
        provinces: Provinces,
    ) -> impl Iterator<Item = Order> + use<> {
        let wanted = provinces & self.open;
        unit.steps()
            .filter(move |to| wanted.contains(to.province()))
            .map(move |to| unit.move_to(to))
    }

    /// Step 1.
    fn absolute_priorities(&mut self) {
        let board = self.board;
        for (centres, rule) in [
            (board.enemy_centres, "step 1, a free and unthreatened enemy centre"),
            (board.neutral_centres, "step 1, a free and unthreatened neutral centre"),
        ] {
            let prizes = (centres & board.free) - board.threatened;
            while let Some(order) = draw(
                board
                    .position
                    .units_in(self.unordered)
                    .flat_map(|unit| self.moves_into(unit, prizes)),
            ) {
                self.order(order, rule);
            }
        }
    }

    /// Step 2.
    fn movement_bans(&mut self) {
        let board = self.board;
        for unit in shuffled(board.position.units_in(self.unordered & Provinces::CENTRES)) {
            let centre = unit.province();
            if (board.foreign_centres() | board.doubly_threatened).contains(centre) {
                self.pinned.insert(centre);
            } else if board.threatened.contains(centre) {
                let enemies = board.position.units_in(board.enemies);
                let threats = enemies.filter(|enemy| enemy.reach().contains(centre));
                match draw(self.moves_into(unit, threats.map(Unit::province).collect())) {
                    Some(attack) => self.order(attack, "step 2, attacking a single threat"),
                    None => self.pinned.insert(centre),
                }
            }
        }
    }

    /// Step 6.
    fn use_waiting_defenders(&mut self, defenders: Vec<Unit>) {
        let moving: Provinces = self.moves.iter().map(|(unit, _)| unit.province()).collect();
        let unmoving = self.board.position.occupied_by(self.board.me) - moving;
        for defender in defenders {
            let reach = defender.reach();
            let moves = self.moves.iter().filter(|(_, to)| reach.contains(to.province()));
            if let Some(&(other, to)) = draw(moves) {
                self.order(
                    defender.support_move(other, to.province()),
                    "step 6, supporting a move",
                );
            } else if let Some(other) = draw(self.board.position.units_in(unmoving & reach)) {
                self.order(defender.support_hold(other), "step 6, supporting a hold");
            } else {
                self.order(defender.hold(), "step 6, nothing to support");
            }
        }
    }
}
