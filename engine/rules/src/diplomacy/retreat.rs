//! Dislodged units, and the phase in which they retreat.

use super::check::{landing, require};
use super::{Illegal, Misplaced, Order, Position, Province, Provinces, Report, Unit, Verdict};

/// The dislodged units, by province, each with a bit for each province it reaches and may enter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Retreats([Option<(Unit, u16)>; Retreats::MOST]);

impl Retreats {
    /// Each dislodged unit takes an attacker and a supporter, which stay.
    pub const MOST: usize = Province::COUNT / 3;
    pub const NONE: Retreats = Retreats([None; Retreats::MOST]);

    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    /// There must be room.
    pub fn add(&mut self, unit: Unit, open: Provinces) {
        let steps = unit.reach().iter().enumerate();
        let bits = steps.fold(0, |bits, (i, to)| bits | u16::from(open.contains(to)) << i);
        let count = self.iter().count();
        let at = self.iter().take_while(|(other, _)| other.province() < unit.province()).count();
        self.0.copy_within(at..count, at + 1);
        self.0[at] = Some((unit, bits));
    }

    fn iter(&self) -> impl Iterator<Item = (Unit, u16)> + Clone {
        self.0.iter().map_while(|&entry| entry)
    }

    /// The unit dislodged from `province`, and its place in the list.
    fn find(&self, province: Province) -> Option<(usize, (Unit, u16))> {
        self.iter().enumerate().find(|(_, (unit, _))| unit.province() == province)
    }
}

impl Position {
    /// The units that must retreat or disband in this phase, by province.
    pub fn dislodged(&self) -> impl Iterator<Item = Unit> + Clone {
        self.retreats.iter().map(|(unit, _)| unit)
    }

    /// Where a dislodged unit may retreat to.
    pub fn retreats(&self, unit: Unit) -> Provinces {
        let Some((_, (unit, bits))) = self.retreats.find(unit.province()) else {
            return Provinces::EMPTY;
        };
        let steps = unit.reach().iter().enumerate();
        steps.filter(|(i, _)| bits >> i & 1 != 0).map(|(_, to)| to).collect()
    }

    /// Adds a dislodged unit with the provinces open to it. Place the other units first.
    pub fn place_dislodged(&mut self, unit: Unit, retreats: Provinces) -> Result<(), Misplaced> {
        if !self.phase().is_retreat() {
            Err(Misplaced::NoRetreatPhase)
        } else if !unit.kind.fits(unit.location) {
            Err(Misplaced::Terrain(unit))
        } else if self.retreats.find(unit.province()).is_some() {
            Err(Misplaced::Occupied(unit.province()))
        } else if let Some(to) = (retreats - (unit.reach() - self.occupied())).iter().next() {
            Err(Misplaced::Retreat(unit, to))
        } else if self.dislodged().count() == Retreats::MOST {
            Err(Misplaced::TooManyDislodged)
        } else {
            self.retreats.add(unit, retreats);
            Ok(())
        }
    }

    pub(super) fn check_retreat(&self, order: Order) -> Result<Order, Illegal> {
        self.check_retreat_of(order).map(|(_, order)| order)
    }

    /// Also gives the unit's place among the dislodged.
    fn check_retreat_of(&self, order: Order) -> Result<(usize, Order), Illegal> {
        let (Order::Retreat { unit: named, .. } | Order::Disband { unit: named }) = order else {
            return Err(Illegal::WrongPhase);
        };
        let (index, (unit, _)) =
            self.retreats.find(named.province()).ok_or(Illegal::NotDislodged)?;
        require(unit.power == named.power, Illegal::NotOwnUnit)?;
        let Some(to) = order.destination() else { return Ok((index, unit.disband())) };
        require(unit.reach().contains(to.province()), Illegal::Unreachable)?;
        let open = self.retreats(unit) - self.occupied();
        require(open.contains(to.province()), Illegal::RetreatBarred)?;
        Ok((index, unit.retreat_to(landing(unit, to)?)))
    }
}

pub(super) fn play(position: &mut Position, orders: &[Order], reports: Option<&mut Vec<Report>>) {
    let mut chosen = [None::<Order>; Retreats::MOST];
    let mut conflicting = [false; Retreats::MOST];
    for (index, order) in orders.iter().filter_map(|&order| position.check_retreat_of(order).ok()) {
        conflicting[index] |= *chosen[index].get_or_insert(order) != order;
    }
    let chosen = &mut chosen[..position.dislodged().count()];
    let (mut wanted, mut contested) = (Provinces::EMPTY, Provinces::EMPTY);
    for (order, conflicting) in chosen.iter_mut().zip(conflicting) {
        order.take_if(|_| conflicting);
        if let Some(to) = order.and_then(Order::destination) {
            contested |= wanted & to.province().into();
            wanted |= to.province();
        }
    }
    let bounces =
        |order: Order| order.destination().is_some_and(|to| contested.contains(to.province()));

    if let Some(reports) = reports {
        let mut reported = [false; Retreats::MOST];
        reports.extend(orders.iter().map(|&given| match position.check_retreat_of(given) {
            Err(cause) => Report::illegal(given, cause),
            Ok((index, _)) if conflicting[index] => Report::illegal(given, Illegal::Conflicting),
            Ok((index, _)) if std::mem::replace(&mut reported[index], true) => {
                Report::illegal(given, Illegal::Repeated)
            }
            Ok((_, order)) if bounces(order) => Report::given(order, Verdict::Bounced),
            Ok((_, order)) => Report::given(order, Verdict::Succeeded),
        }));
        let unordered = position.dislodged().zip(&*chosen).filter(|(_, order)| order.is_none());
        reports.extend(unordered.map(|(unit, _)| Report::implied(unit.disband())));
    }

    for &order in chosen.iter().flatten() {
        if let Order::Retreat { unit, to } = order
            && !bounces(order)
        {
            position.put(Unit { location: to, ..unit });
        }
    }
    position.retreats = Retreats::NONE;
}
