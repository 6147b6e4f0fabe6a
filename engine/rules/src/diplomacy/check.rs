//! Whether an order is legal, judged from the board alone.

use super::{Illegal, Location, Order, Position, Province, Provinces, Unit, UnitKind, convoy};

impl Position {
    /// The order as it would be understood in this phase, with coasts and kinds filled in, or why
    /// it would be ignored.
    #[inline]
    pub fn check(&self, order: Order) -> Result<Order, Illegal> {
        if self.phase().is_movement() {
            self.check_movement(order)
        } else if self.phase().is_retreat() {
            self.check_retreat(order)
        } else {
            self.check_winter(order)
        }
    }

    #[inline]
    pub(super) fn check_movement(&self, order: Order) -> Result<Order, Illegal> {
        match order {
            Order::Hold { unit } => Ok(self.own(unit)?.hold()),
            Order::Move { unit, to, via_convoy } => {
                self.check_move(self.own(unit)?, to, via_convoy)
            }
            Order::SupportHold { unit, other } => {
                let unit = self.own(unit)?;
                let other = self.other(unit, other)?;
                require(unit.reach().contains(other.province()), Illegal::Unreachable)?;
                Ok(unit.support_hold(other))
            }
            Order::SupportMove { unit, other, to } => {
                let unit = self.own(unit)?;
                self.check_support(unit, self.other(unit, other)?, to)
            }
            Order::Convoy { unit, other, to } => {
                let unit = self.own(unit)?;
                self.check_convoy(unit, self.other(unit, other)?, to.province())
            }
            _ => Err(Illegal::WrongPhase),
        }
    }

    /// The unit on the board that an order is meant for.
    #[inline]
    pub(super) fn own(&self, named: Unit) -> Result<Unit, Illegal> {
        let unit = self.unit_at(named.province()).ok_or(Illegal::NoUnit)?;
        require(unit.power == named.power, Illegal::NotOwnUnit)?;
        Ok(unit)
    }

    #[inline]
    fn other(&self, unit: Unit, named: Unit) -> Result<Unit, Illegal> {
        require(named.province() != unit.province(), Illegal::NoOtherUnit)?;
        self.unit_at(named.province()).ok_or(Illegal::NoOtherUnit)
    }

    #[inline]
    fn check_move(&self, unit: Unit, to: Location, via_convoy: bool) -> Result<Order, Illegal> {
        let province = to.province();
        if unit.reach().contains(province) {
            let via_convoy = via_convoy && self.convoy_reach(unit).contains(province);
            return Ok(Order::Move { unit, to: landing(unit, to)?, via_convoy });
        }
        require(province != unit.province(), Illegal::SameProvince)?;
        let overseas = unit.kind == UnitKind::Army
            && Provinces::COASTAL.contains(unit.province())
            && Provinces::COASTAL.contains(province);
        require(overseas, Illegal::Unreachable)?;
        require(self.convoy_reach(unit).contains(province), Illegal::NoRoute)?;
        Ok(unit.move_via_convoy(province))
    }

    fn check_support(&self, unit: Unit, other: Unit, to: Location) -> Result<Order, Illegal> {
        let province = to.province();
        require(unit.reach().contains(province), Illegal::Unreachable)?;
        let arrives = other.reach().contains(province)
            || self.convoy_reach_without(other, unit).contains(province);
        require(arrives, Illegal::OtherUnreachable)?;
        if other.kind == UnitKind::Army || to.coast().is_none() {
            return Ok(unit.support_move(other, province));
        }
        let to = landing(other, to).map_err(|_| Illegal::OtherUnreachable)?;
        Ok(unit.support_move(other, to))
    }

    /// A fleet cannot both carry an army and support its landing.
    pub(super) fn convoy_reach_without(&self, army: Unit, supporter: Unit) -> Provinces {
        match army.kind {
            UnitKind::Army => {
                convoy::shores(army.province(), self.fleets_at_sea() - supporter.province())
            }
            UnitKind::Fleet => Provinces::EMPTY,
        }
    }

    fn check_convoy(&self, unit: Unit, army: Unit, to: Province) -> Result<Order, Illegal> {
        require(Provinces::SEAS.contains(unit.province()), Illegal::NotAtSea)?;
        require(army.kind == UnitKind::Army, Illegal::NotAnArmy)?;
        let needed = convoy::needs(unit.province(), army.province(), to, self.fleets_at_sea());
        require(needed, Illegal::NotOnRoute)?;
        Ok(unit.convoy(army, to))
    }
}

/// Where `unit` ends up when sent to `to`, a province that it reaches.
#[inline]
pub(super) fn landing(unit: Unit, to: Location) -> Result<Location, Illegal> {
    if unit.kind == UnitKind::Army || Location::coasts_of(to.province()).is_none() {
        return Ok(to.province().into());
    }
    let landings = unit.landings(to.province());
    match (to.coast(), landings) {
        (None, [Some(only), None] | [None, Some(only)]) => Ok(only),
        (None, _) => Err(Illegal::CoastNeeded),
        (Some(_), _) if landings.contains(&Some(to)) => Ok(to),
        (Some(_), _) => Err(Illegal::WrongCoast),
    }
}

#[inline]
pub(super) fn require(condition: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
