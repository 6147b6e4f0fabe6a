//! Positions and orders as numbers, for a net. docs/training.md gives the layout.
//!
//! An action has one number for each province. A number always means the same order there, and 0
//! means to hold, or to give no order.

use super::{FIRST_YEAR, Location, Order, Position, Power, Province, Provinces, Terrain, UnitKind};

const PER_PROVINCE: usize = 20;
/// How many numbers an observation has.
pub const SIZE: usize = Province::COUNT * PER_PROVINCE + 13;
/// Holding, disbanding and three builds come before the moves.
const MOVES: usize = 5;

/// Fills `out`, which has the [`SIZE`] and holds zeros. Powers are counted from `power`.
pub fn observe(position: &Position, power: Power, last_year: u16, out: &mut [f32]) {
    let from_own = |other: Power| (other as usize + 7 - power as usize) % 7;
    let mut set = |province: Province, at: usize| out[province as usize * PER_PROVINCE + at] = 1.;
    for unit in position.units() {
        set(unit.province(), from_own(unit.power));
        if unit.kind == UnitKind::Fleet {
            set(unit.province(), 7 + second_coast(unit.location));
        }
    }
    for unit in position.dislodged() {
        set(unit.province(), 9 + usize::from(unit.power != power));
        if unit.kind == UnitKind::Fleet {
            set(unit.province(), 11);
        }
    }
    for centre in Provinces::CENTRES {
        set(centre, position.owner(centre).map_or(19, |owner| 12 + from_own(owner)));
    }
    let (rest, phase) = (&mut out[Province::COUNT * PER_PROVINCE..], position.phase());
    (rest[phase.stage as usize], rest[5 + power as usize]) = (1., 1.);
    rest[12] = (f32::from(phase.year - FIRST_YEAR) / f32::from(last_year - FIRST_YEAR + 1)).min(1.);
}

fn second_coast(location: Location) -> usize {
    usize::from(Location::coasts_of(location.province()).is_some_and(|it| it[1] == location))
}

/// Where a unit could ever move in one phase. It is also where one could come from.
fn span(province: Province) -> Provinces {
    let is_coastal = province.terrain() == Terrain::Coast;
    province.neighbours() | if is_coastal { Provinces::COASTAL } else { Provinces::EMPTY }
}

/// Its place among some provinces.
fn rank(province: Province, among: Provinces) -> usize {
    (among.to_bits() & ((1 << province as u32) - 1)).count_ones() as usize
}

/// Where the supports into the neighbours before `to` end. Each has one for holding, and one for
/// each origin.
fn supports_before(from: Province, to: Option<Province>) -> usize {
    let before = from.neighbours().iter().take_while(|&other| Some(other) != to);
    MOVES + 2 * span(from).len() + before.map(|other| 1 + span(other).len()).sum::<usize>()
}

/// How many numbers a province has.
pub fn choices(province: Province) -> usize {
    let convoys =
        if province.terrain() == Terrain::Sea { Provinces::COASTAL.len().pow(2) } else { 0 };
    supports_before(province, None) + convoys
}

/// The number of a legal order, in its unit's province.
fn number(from: Province, order: Order) -> usize {
    let movement = |to: Location, via_convoy: bool| {
        MOVES + 2 * rank(to.province(), span(from)) + second_coast(to) + usize::from(via_convoy)
    };
    match order {
        Order::Hold { .. } | Order::Waive { .. } => 0,
        Order::Disband { .. } => 1,
        Order::Build { unit } if unit.kind == UnitKind::Army => 2,
        Order::Build { unit } => 3 + second_coast(unit.location),
        Order::Move { to, via_convoy, .. } => movement(to, via_convoy),
        Order::Retreat { to, .. } => movement(to, false),
        Order::SupportHold { other, .. } => supports_before(from, Some(other.province())),
        Order::SupportMove { other, to, .. } => {
            supports_before(from, Some(to.province()))
                + 1
                + rank(other.province(), span(to.province()))
        }
        Order::Convoy { other, to, .. } => {
            let [start, end] =
                [other.province(), to.province()].map(|it| rank(it, Provinces::COASTAL));
            supports_before(from, None) + start * Provinces::COASTAL.len() + end
        }
    }
}

/// Every order that a power may give, with its province and its number there.
pub fn legal(position: &Position, power: Power) -> impl Iterator<Item = (Province, usize, Order)> {
    let dislodged = position.dislodged().filter(move |unit| unit.power == power);
    let orders = position.units_of(power).chain(dislodged).flat_map(|it| position.legal_orders(it));
    orders.chain(position.legal_builds(power)).filter_map(|order| {
        let province = order.unit()?.province();
        Some((province, number(province, order), order))
    })
}

/// The orders that an action stands for, or a province whose number is not legal now.
pub fn orders(
    position: &Position,
    power: Power,
    action: &[usize; Province::COUNT],
) -> Result<Vec<Order>, Province> {
    let mut unmet = Provinces::ALL.filter(|province| action[province as usize] != 0);
    let chosen = legal(position, power).filter(|&(at, number, _)| action[at as usize] == number);
    let orders = chosen.inspect(|&(at, ..)| unmet.remove(at)).map(|(.., order)| order).collect();
    unmet.iter().next().map_or(Ok(orders), Err)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::diplomacy::{Settings, State};

    #[test]
    fn a_number_stands_for_one_order_through_whole_random_games() {
        let (mut meanings, mut lot) = (HashMap::new(), 1_usize);
        for _ in 0..10 {
            let mut state = State::new(Settings::new(1930).unwrap());
            while !state.is_over() {
                let mut given = Vec::new();
                for power in Power::ALL {
                    let all = Vec::from_iter(legal(state.position(), power));
                    let mut action = [0; Province::COUNT];
                    for here in all.chunk_by(|a, b| a.0 == b.0) {
                        lot = lot.wrapping_mul(1_103_515_245).wrapping_add(12_345);
                        let (province, number, order) = here[(lot >> 16) % here.len()];
                        action[province as usize] = number;
                        assert_eq!(here.iter().filter(|it| it.1 == number).count(), 1, "{order}");
                        given.push(order);
                    }
                    assert!(given.ends_with(&orders(state.position(), power, &action).unwrap()));
                    for (province, number, order) in all {
                        assert!(number < choices(province), "{order}");
                        let places = (
                            order.other().map(|it| it.province()),
                            order.destination().map(Location::province),
                        );
                        assert_eq!(*meanings.entry((province, number)).or_insert(places), places);
                    }
                }
                state.step(&given);
            }
        }
        assert!(meanings.len() > 3000, "{}", meanings.len());
    }

    #[test]
    fn a_number_that_is_not_legal_names_its_province() {
        let mut action = [0; Province::COUNT];
        action[Province::Par as usize] = 1;
        assert_eq!(orders(&Position::opening(), Power::France, &action), Err(Province::Par));
    }
}
