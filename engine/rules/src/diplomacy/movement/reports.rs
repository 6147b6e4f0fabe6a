//! Each order's result, once the movement is settled.

use super::{Movement, Plan, Verb};
use crate::diplomacy::{Illegal, Order, Province, Provinces, Report, Verdict};

impl Movement<'_> {
    pub(super) fn report(&self, orders: &[Order], reports: &mut Vec<Report>) {
        let mut reported = Provinces::EMPTY;
        reports.extend(orders.iter().map(|&given| {
            let order = match self.position.check_movement(given) {
                Ok(order) => order,
                Err(cause) => return Report::illegal(given, cause),
            };
            let (unit, plan) = Plan::of(order);
            if self.conflicting.contains(unit) {
                return Report::illegal(given, Illegal::Conflicting);
            }
            if reported.contains(unit) {
                return Report::illegal(given, Illegal::Repeated);
            }
            reported.insert(unit);
            self.report_on(order, unit, plan)
        }));
        let unordered = self.position.units_in(self.position.occupied() - self.ordered);
        reports.extend(unordered.map(|unit| Report {
            given: false,
            ..self.report_on(unit.hold(), unit.province(), Plan::HOLD)
        }));
    }

    fn report_on(&self, order: Order, unit: Province, plan: Plan) -> Report {
        let dislodged = self.dislodged.contains(unit);
        let verdict = match plan.verb {
            Verb::Move | Verb::MoveVia => self.move_verdict(unit),
            _ if dislodged => Verdict::Dislodged,
            Verb::Hold => Verdict::Succeeded,
            _ if !(self.supporters | self.carriers).contains(unit) => Verdict::Void,
            Verb::Support if self.cut.contains(unit) => Verdict::Cut,
            Verb::Support => Verdict::Succeeded,
            Verb::Convoy => {
                self.crossing_failure(plan.other).unwrap_or(if self.embarked.contains(plan.other) {
                    Verdict::Succeeded
                } else {
                    Verdict::Void
                })
            }
        };
        Report { order, verdict, given: true, dislodged }
    }

    fn move_verdict(&self, unit: Province) -> Verdict {
        if self.arrived.contains(unit) {
            Verdict::Succeeded
        } else if let Some(failure) = self.crossing_failure(unit) {
            failure
        } else if (self.side(unit) - self.arrived - self.dislodged).contains(self.target(unit)) {
            Verdict::Blocked
        } else {
            Verdict::Bounced
        }
    }

    /// Why a mover never got to its target's border.
    fn crossing_failure(&self, army: Province) -> Option<Verdict> {
        if self.attackers.contains(army) {
            None
        } else if self.paradoxical.contains(army) {
            Some(Verdict::Paradox)
        } else if self.embarked.contains(army) {
            Some(Verdict::Disrupted)
        } else {
            Some(Verdict::NoConvoy)
        }
    }
}
