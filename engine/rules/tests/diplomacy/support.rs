use std::path::Path;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use stallmanite_rules::diplomacy::{Location, Order, Phase, Position, Power, Unit, UnitKind};

/// A file that is not distributed with the project. A test that needs one is ignored, and has a name
/// that ends in `_from_shared`, by which `scripts/test` runs it.
pub fn shared(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/diplomacy");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// Splits `france: x, y; italy: z` into each item with its power.
fn items(text: &str) -> impl Iterator<Item = (Power, &str)> {
    text.split(';').filter(|part| !part.trim().is_empty()).flat_map(|part| {
        let (power, items) = part.split_once(':').unwrap();
        items.split(',').map(|item| (power.parse().unwrap(), item.trim()))
    })
}

/// A board from `france: A PAR, F BRE; italy: A ROM`. Longer items are read as orders, for their
/// unit alone. Every power owns its home centres.
pub fn board(phase: &str, units: &str) -> Position {
    let mut position = Position::empty(phase.parse().unwrap());
    for (power, item) in items(units) {
        let unit = item.split(' ').take(2).collect::<Vec<_>>().join(" ");
        position.place(Unit::parse(&unit, power).unwrap()).unwrap();
    }
    for power in Power::ALL {
        power.homes().iter().for_each(|home| position.set_owner(home, Some(power)).unwrap());
    }
    position
}

pub fn orders(position: &Position, text: &str) -> Vec<Order> {
    items(text).map(|(power, order)| Order::parse(order, power, position).unwrap()).collect()
}

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)))
    }

    pub fn below(&mut self, max: usize) -> usize {
        self.0.random_range(0..max)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|i| items.swap(i, self.below(i + 1)));
    }

    fn location(&mut self) -> Location {
        Location::from_index(self.below(Location::COUNT)).unwrap()
    }

    /// A unit that may not even fit its province.
    fn unit(&mut self) -> Unit {
        let kind = self.pick(&[UnitKind::Army, UnitKind::Fleet]);
        Unit { power: self.pick(&Power::ALL), kind, location: self.location() }
    }

    /// A movement phase with up to about 60 units.
    pub fn crowded_board(&mut self) -> Position {
        let mut position = Position::empty(Phase::FIRST);
        for _ in 0..self.below(250) {
            let _ = position.place(self.unit());
        }
        position
    }

    /// Any order at all, most often about units that are on the board.
    pub fn wild_order(&mut self, position: &Position) -> Order {
        let [unit, other] = [(); 2].map(|()| {
            let unit = self.unit();
            position.unit_at(unit.province()).filter(|_| self.below(8) > 0).unwrap_or(unit)
        });
        let near: Vec<_> = unit.province().neighbours().iter().map(Location::from).collect();
        let to = if self.below(2) == 0 { self.location() } else { self.pick(&near) };
        self.pick(&[
            unit.hold(),
            unit.move_to(to),
            unit.move_via_convoy(to),
            unit.support_hold(other),
            unit.support_move(other, to),
            unit.convoy(other, to),
            unit.retreat_to(to),
            unit.disband(),
            unit.build(),
            Order::Waive { power: unit.power },
        ])
    }

    /// Legal orders in which most supports and convoys fit a move, and then a few wild ones.
    pub fn lively_orders(&mut self, position: &Position) -> Vec<Order> {
        let mut units: Vec<Unit> = position.units().chain(position.dislodged()).collect();
        self.shuffle(&mut units);
        let mut orders = Vec::<Order>::new();
        for unit in units {
            let legal = position.legal_orders(unit);
            let fits = |help: &Order| {
                let to = |order: Order| order.destination().map(Location::province);
                orders.iter().any(|&order| {
                    order.other().is_none()
                        && order.unit() == help.other()
                        && to(order) == to(*help)
                })
            };
            let helpful: Vec<_> = legal.iter().copied().filter(fits).collect();
            let own: Vec<_> =
                legal.iter().copied().filter(|order| order.other().is_none()).collect();
            if !helpful.is_empty() && self.below(4) > 0 {
                orders.push(self.pick(&helpful));
            } else if !own.is_empty() {
                orders.push(self.pick(&own));
            }
        }
        orders.extend(Power::ALL.into_iter().flat_map(|power| position.legal_builds(power)));
        orders.extend((0..self.below(8)).map(|_| self.wild_order(position)));
        self.shuffle(&mut orders);
        orders
    }
}
