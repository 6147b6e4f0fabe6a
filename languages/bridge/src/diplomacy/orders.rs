//! Orders as texts.

use stallmanite_sdk::diplomacy::{Order, Position, Power, Province};

use super::values::Board;
use crate::value::{Error, Value};

pub fn parse(text: &str, power: Power, position: &Position) -> Result<Order, Error> {
    Order::parse(text, power, position).map_err(|cause| Error::Value(format!("{text:?}: {cause}")))
}

/// Reads a map from powers to lists of orders.
pub fn read_all(by_power: Value, position: Board) -> Result<Vec<Order>, Error> {
    let mut orders = Vec::new();
    let wanted = Error::Wanted("a map from each power to a list of its orders");
    for &[power, texts] in by_power.pairs().ok_or(wanted)? {
        let power = power.argument("each key")?;
        // Reading a list may run the script, which must not find the position borrowed.
        for text in texts.argument::<Vec<&str>>("a power's orders")? {
            orders.push(parse(text, power, &position.borrow())?);
        }
    }
    Ok(orders)
}

/// Each province in which `power` has something to order, with the orders it may give there.
pub fn legal_orders(position: &Position, power: Power) -> Value {
    let units = position.units_of(power).chain(position.dislodged().filter(|u| u.power == power));
    let orders = units.flat_map(|unit| position.legal_orders(unit));
    let orders: Vec<_> = orders.chain(position.legal_builds(power)).collect();
    let place = |order: &Order| order.unit().map(|unit| unit.province());
    let by_place = orders.chunk_by(|a, b| place(a) == place(b));
    Value::map(by_place.filter_map(|orders| -> Option<(Province, Value)> {
        Some((place(&orders[0])?, Value::list(orders.iter().copied())))
    }))
}
