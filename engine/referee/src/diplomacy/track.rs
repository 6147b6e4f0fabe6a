//! Orders in a replay: a track for each seat, with a record for each turn that it had.
//!
//! A record is one byte for a lost turn, or a count and that many orders. An order is its ABI bytes
//! without the ones it leaves unused: verb and kind in one, then its location, then the other
//! unit's power and kind in one and its location, then the destination.

use stallmanite_rules::diplomacy::{Order, Power, sheet, view};

use crate::Reason;
use crate::game::Track;

/// A power's orders, or why it lost the turn.
pub type Play = Result<Vec<Order>, Reason>;

/// The code of the first reason for a lost turn. Counts are below it.
const LOST: u8 = 128;

pub fn write(track: &mut Track, play: &Play) {
    let orders = match play {
        Ok(orders) => orders,
        Err(reason) => return track.push(LOST + *reason as u8),
    };
    track.push(orders.len() as u8);
    for &order in orders {
        let [verb, _, kind, at, other_power, other_kind, other_at, to] =
            view::encode_order(order).to_le_bytes();
        track.extend([verb << 1 | kind, at]);
        if order.other().is_some() {
            track.extend([other_power << 1 | other_kind, other_at]);
        }
        if order.destination().is_some() {
            track.push(to);
        }
    }
}

/// Takes the next record off the front of `track`.
pub fn read(track: &mut &[u8], power: Power) -> Option<Play> {
    let count = *track.split_off_first()?;
    if usize::from(count) > sheet::MAX_ORDERS {
        return Reason::ALL.get(usize::from(count.checked_sub(LOST)?)).copied().map(Err);
    }
    (0..count).map(|_| read_order(track, power)).collect::<Option<_>>().map(Ok)
}

fn read_order(track: &mut &[u8], power: Power) -> Option<Order> {
    let decode = |bytes| view::decode_order(u64::from_le_bytes(bytes));
    let mut next = || track.split_off_first().copied();
    let (head, at) = (next()?, next()?);
    let mut bytes = [head >> 1, power as u8, head & 1, at, 0, 0, 0, 0];
    let shape = decode(bytes)?;
    if shape.other().is_some() {
        let (other, other_at) = (next()?, next()?);
        bytes[4..7].copy_from_slice(&[other >> 1, other & 1, other_at]);
    }
    if shape.destination().is_some() {
        bytes[7] = next()?;
    }
    decode(bytes)
}
