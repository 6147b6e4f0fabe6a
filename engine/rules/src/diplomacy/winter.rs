//! Builds and removals.

use std::cmp::Reverse;

use super::ByPower;
use super::check::require;
use super::{
    Illegal, Location, Order, Position, Power, Provinces, Report, Terrain, Unit, UnitKind, Verdict,
};

impl Position {
    /// The home centres that `power` owns and no unit stands in.
    pub fn build_sites(&self, power: Power) -> Provinces {
        (power.homes() & self.centres(power)) - self.occupied()
    }

    /// How many units `power` may build in this phase: its spare centres, as far as it has sites.
    pub fn builds_due(&self, power: Power) -> usize {
        self.surplus(power).clamp(0, self.build_sites(power).len() as isize) as usize
    }

    /// How many units `power` must remove in this phase.
    pub fn removals_due(&self, power: Power) -> usize {
        (-self.surplus(power)).max(0) as usize
    }

    /// Centres less units, in winter.
    fn surplus(&self, power: Power) -> isize {
        if !self.phase().is_winter() {
            return 0;
        }
        self.centres(power).len() as isize - self.occupied_by(power).len() as isize
    }

    pub(super) fn check_winter(&self, order: Order) -> Result<Order, Illegal> {
        self.check_adjustment(order, self.surplus(order.power()))
    }

    fn check_adjustment(&self, order: Order, surplus: isize) -> Result<Order, Illegal> {
        match order {
            Order::Build { unit } => {
                let unit = self.check_build(unit)?;
                require(surplus > 0, Illegal::NoBuildDue).map(|()| unit.build())
            }
            Order::Waive { .. } => require(surplus > 0, Illegal::NoBuildDue).map(|()| order),
            Order::Disband { unit } => {
                let unit = self.own(unit)?;
                require(surplus < 0, Illegal::NoRemovalDue).map(|()| unit.disband())
            }
            _ => Err(Illegal::WrongPhase),
        }
    }

    fn check_build(&self, unit: Unit) -> Result<Unit, Illegal> {
        let site = unit.province();
        require(unit.power.homes().contains(site), Illegal::NotHome)?;
        require(self.centres(unit.power).contains(site), Illegal::NotOwned)?;
        require(!self.occupied().contains(site), Illegal::Occupied)?;
        if unit.kind == UnitKind::Army {
            return Ok(Unit::army(unit.power, site));
        }
        require(site.terrain() == Terrain::Coast, Illegal::Inland)?;
        let has_coast = unit.location.coast().is_some() || Location::coasts_of(site).is_none();
        require(has_coast, Illegal::CoastNeeded).map(|()| unit)
    }
}

pub(super) fn play(
    position: &mut Position,
    orders: &[Order],
    mut reports: Option<&mut Vec<Report>>,
) {
    let mut report = |report| {
        if let Some(reports) = &mut reports {
            reports.push(report);
        }
    };
    let mut surplus = ByPower::from_fn(|power| position.surplus(power));
    // A removal must not clear a site for another power's build, or sequence would matter.
    let before = position.occupied();
    for &given in orders {
        let surplus = &mut surplus[given.power()];
        match position.check_adjustment(given, *surplus) {
            Err(cause) => report(Report::illegal(given, cause)),
            Ok(Order::Build { unit }) if before.contains(unit.province()) => {
                report(Report::illegal(given, Illegal::Occupied));
            }
            Ok(order) => {
                *surplus -= surplus.signum();
                match order {
                    Order::Build { unit } => position.put(unit),
                    Order::Disband { unit } => _ = position.remove(unit.province()),
                    _ => {}
                }
                report(Report::given(order, Verdict::Succeeded));
            }
        }
    }
    for (power, &surplus) in surplus.iter() {
        for _ in surplus..0 {
            let first_to_go = position.units_of(power).min_by_key(|&unit| {
                (Reverse(distance_from_home(unit)), Reverse(unit.kind), unit.province())
            });
            if let Some(unit) = first_to_go {
                position.remove(unit.province());
                report(Report::implied(unit.disband()));
            }
        }
    }
}

/// For removals that nobody ordered. An army counts a sea as a step.
fn distance_from_home(unit: Unit) -> u32 {
    let homes = unit.power.homes();
    if unit.kind == UnitKind::Fleet {
        return unit.distance(homes).unwrap_or(u32::MAX);
    }
    let (mut within, mut distance) = (homes, 0);
    while !within.contains(unit.province()) {
        within |= within.neighbours();
        distance += 1;
    }
    distance
}
