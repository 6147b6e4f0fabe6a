//! The orders that a bot has given so far in its turn, as [encoded](view::encode_order) orders
//! end to end.

use std::fmt;

use super::{Order, Power, view};

/// The most orders that can stand in one turn. Only builds and waives can reach it.
pub const MAX_ORDERS: usize = 100;

/// A call that the sheet refuses, which costs the bot its turn. It prints as the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BadOrder {
    /// These bytes are no order.
    Unreadable(u64),
    /// The sheet is full.
    TooMany,
}

/// Adds an order. It takes the place of an earlier one for the same unit; builds and waives add up.
pub fn add(sheet: &mut Vec<u8>, code: u64) -> Result<(), BadOrder> {
    let unit = |order| match order {
        Order::Build { .. } => None,
        _ => order.unit().map(|unit| unit.province()),
    };
    let bytes = code.to_le_bytes();
    let ordered = unit(decode(bytes, Power::Austria).ok_or(BadOrder::Unreadable(code))?);
    let (earlier, _) = sheet.as_chunks_mut::<8>();
    let is_same_unit =
        |bytes| ordered.is_some() && decode(bytes, Power::Austria).and_then(unit) == ordered;
    if let Some(replaced) = earlier.iter_mut().find(|bytes| is_same_unit(**bytes)) {
        *replaced = bytes;
    } else if earlier.len() < MAX_ORDERS {
        sheet.extend(bytes);
    } else {
        return Err(BadOrder::TooMany);
    }
    Ok(())
}

/// The orders that stand, as `power`'s own, whichever power their bytes name.
pub fn read(sheet: &[u8], power: Power) -> Vec<Order> {
    sheet.as_chunks().0.iter().filter_map(|&bytes| decode(bytes, power)).collect()
}

fn decode(mut bytes: [u8; 8], power: Power) -> Option<Order> {
    bytes[1] = power as u8;
    view::decode_order(u64::from_le_bytes(bytes))
}

impl fmt::Display for BadOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BadOrder::Unreadable(code) => {
                write!(f, "the bytes {:?} are no order", code.to_le_bytes())
            }
            BadOrder::TooMany => write!(f, "a turn takes at most {MAX_ORDERS} orders"),
        }
    }
}

impl std::error::Error for BadOrder {}
