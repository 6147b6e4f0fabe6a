use std::fmt;

use super::{Location, Power, Unit};

/// What a power tells a unit to do. It prints in the usual notation.
///
/// `unit.power` is the power that gives the order. Units are found by their province, so a wrong
/// kind or coast on one is corrected and does not void the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each variant's example shows its fields")]
pub enum Order {
    /// `A PAR H`
    Hold { unit: Unit },
    /// `A PAR - BUR`, or with `via_convoy`, `A LON - BEL VIA`
    Move { unit: Unit, to: Location, via_convoy: bool },
    /// `A MAR S A BUR`
    SupportHold { unit: Unit, other: Unit },
    /// `A MAR S A PAR - BUR`
    SupportMove { unit: Unit, other: Unit, to: Location },
    /// `F NTH C A LON - BEL`
    Convoy { unit: Unit, other: Unit, to: Location },
    /// `A PAR R GAS`
    Retreat { unit: Unit, to: Location },
    /// `A PAR D`, in place of a retreat or as a removal in winter
    Disband { unit: Unit },
    /// `F STP/NC B`
    Build { unit: Unit },
    /// `WAIVE`, which gives up one build
    Waive { power: Power },
}

impl Order {
    /// The power that gives it.
    #[inline]
    pub fn power(self) -> Power {
        match self {
            Order::Waive { power } => power,
            Order::Hold { unit }
            | Order::Move { unit, .. }
            | Order::SupportHold { unit, .. }
            | Order::SupportMove { unit, .. }
            | Order::Convoy { unit, .. }
            | Order::Retreat { unit, .. }
            | Order::Disband { unit }
            | Order::Build { unit } => unit.power,
        }
    }

    /// The unit that is ordered or built; `None` for a waive.
    #[inline]
    pub fn unit(self) -> Option<Unit> {
        match self {
            Order::Waive { .. } => None,
            Order::Hold { unit }
            | Order::Move { unit, .. }
            | Order::SupportHold { unit, .. }
            | Order::SupportMove { unit, .. }
            | Order::Convoy { unit, .. }
            | Order::Retreat { unit, .. }
            | Order::Disband { unit }
            | Order::Build { unit } => Some(unit),
        }
    }

    /// The unit that is supported or convoyed.
    #[inline]
    pub fn other(self) -> Option<Unit> {
        match self {
            Order::SupportHold { other, .. }
            | Order::SupportMove { other, .. }
            | Order::Convoy { other, .. } => Some(other),
            _ => None,
        }
    }

    /// Where the unit, or the one it supports or convoys, is to go.
    #[inline]
    pub fn destination(self) -> Option<Location> {
        match self {
            Order::Move { to, .. }
            | Order::SupportMove { to, .. }
            | Order::Convoy { to, .. }
            | Order::Retreat { to, .. } => Some(to),
            _ => None,
        }
    }
}

/// Orders for this unit. None is checked until it is given.
impl Unit {
    /// Stay.
    #[inline]
    pub fn hold(self) -> Order {
        Order::Hold { unit: self }
    }

    /// Move; by convoy if `to` is not adjacent.
    #[inline]
    pub fn move_to(self, to: impl Into<Location>) -> Order {
        Order::Move { unit: self, to: to.into(), via_convoy: false }
    }

    /// Move by convoy, even to an adjacent province.
    #[inline]
    pub fn move_via_convoy(self, to: impl Into<Location>) -> Order {
        Order::Move { unit: self, to: to.into(), via_convoy: true }
    }

    /// Support a unit that does not move.
    #[inline]
    pub fn support_hold(self, other: Unit) -> Order {
        Order::SupportHold { unit: self, other }
    }

    /// Support another unit's move.
    #[inline]
    pub fn support_move(self, other: Unit, to: impl Into<Location>) -> Order {
        Order::SupportMove { unit: self, other, to: to.into() }
    }

    /// Carry an army across this sea.
    #[inline]
    pub fn convoy(self, army: Unit, to: impl Into<Location>) -> Order {
        Order::Convoy { unit: self, other: army, to: to.into() }
    }

    /// Retreat, once dislodged.
    #[inline]
    pub fn retreat_to(self, to: impl Into<Location>) -> Order {
        Order::Retreat { unit: self, to: to.into() }
    }

    /// Leave the board.
    #[inline]
    pub fn disband(self) -> Order {
        Order::Disband { unit: self }
    }

    /// Enter the board, in winter.
    #[inline]
    pub fn build(self) -> Order {
        Order::Build { unit: self }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(unit) = self.unit() else { return f.write_str("WAIVE") };
        unit.fmt(f)?;
        f.write_str(match self {
            Order::Move { .. } => " - ",
            Order::SupportHold { .. } | Order::SupportMove { .. } => " S ",
            Order::Convoy { .. } => " C ",
            Order::Retreat { .. } => " R ",
            Order::Disband { .. } => " D",
            Order::Build { .. } => " B",
            Order::Hold { .. } | Order::Waive { .. } => " H",
        })?;
        if let Some(other) = self.other() {
            other.fmt(f)?;
            if self.destination().is_some() {
                f.write_str(" - ")?;
            }
        }
        if let Some(to) = self.destination() {
            f.write_str(to.code())?;
        }
        if let Order::Move { via_convoy: true, .. } = self {
            f.write_str(" VIA")?;
        }
        Ok(())
    }
}
