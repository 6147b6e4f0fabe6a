use std::fmt;

use super::{Order, Phase, Power, view};

/// The orders that a bot has given so far in its turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrderSheet {
    power: Power,
    phase: Phase,
    orders: Vec<Order>,
}

/// A call that the sheet refuses, which costs the bot its turn. It prints as the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BadOrder {
    /// These bytes are no order.
    Unreadable(u64),
    /// The sheet is full.
    TooMany,
}

impl OrderSheet {
    /// The most orders in one turn. Only a winter can reach it.
    pub const MAX_ORDERS: usize = 100;

    /// An empty sheet for `power`'s turn in `phase`.
    pub fn new(power: Power, phase: Phase) -> OrderSheet {
        OrderSheet { power, phase, orders: Vec::new() }
    }

    /// Adds an [encoded](view::encode_order) order as the sheet's own power's, whichever it
    /// names. Except in winter, it replaces an earlier order for the same province.
    pub fn give(&mut self, code: u64) -> Result<(), BadOrder> {
        let mut bytes = code.to_le_bytes();
        bytes[1] = self.power as u8;
        let order =
            view::decode_order(u64::from_le_bytes(bytes)).ok_or(BadOrder::Unreadable(code))?;
        if !self.phase.is_winter() {
            let province = |order: Order| order.unit().map(|unit| unit.province());
            self.orders.retain(|&earlier| province(earlier) != province(order));
        }
        if self.orders.len() == OrderSheet::MAX_ORDERS {
            return Err(BadOrder::TooMany);
        }
        self.orders.push(order);
        Ok(())
    }

    /// The orders that stand, in the sequence given.
    pub fn into_orders(self) -> Vec<Order> {
        self.orders
    }
}

impl fmt::Display for BadOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BadOrder::Unreadable(code) => {
                write!(f, "the bytes {:?} are no order", code.to_le_bytes())
            }
            BadOrder::TooMany => {
                write!(f, "a turn takes at most {} orders", OrderSheet::MAX_ORDERS)
            }
        }
    }
}

impl std::error::Error for BadOrder {}
