use std::collections::BTreeMap;

use stallmanite_rules::diplomacy::{ByPower, Power, State};

use super::Turn;
use crate::Reason;
use crate::outcome::{Placing, Verdict};

/// What is counted for each occupied seat as a game goes on.
#[derive(Clone, Debug)]
pub struct Score(ByPower<Option<Tally>>);

#[derive(Clone, Debug, Default)]
struct Tally {
    illegal_orders: i64,
    lost_reasons: BTreeMap<Reason, u32>,
    /// The latest year played.
    year: u16,
}

impl Score {
    pub fn new(occupied: impl Fn(Power) -> bool) -> Score {
        Score(ByPower::from_fn(|power| occupied(power).then(Tally::default)))
    }

    /// The powers whose bots have a turn. An empty seat gives no orders.
    pub fn asked(&self, state: &State) -> impl Iterator<Item = Power> {
        Power::ALL
            .into_iter()
            .filter(|&power| self.0[power].is_some() && state.position().has_turn(power))
    }

    pub fn count(&mut self, turn: &Turn) {
        for power in Power::ALL {
            let Some(tally) = &mut self.0[power] else { continue };
            let own = turn.reports.iter().filter(|report| report.order.power() == power);
            tally.illegal_orders += own.filter(|report| report.verdict.is_illegal()).count() as i64;
            tally.year = turn.phase.year;
            if let Some(Err(reason)) = turn.plays[power] {
                *tally.lost_reasons.entry(reason).or_default() += 1;
            }
        }
    }

    pub fn verdict(&self, state: &State) -> Verdict {
        let (position, ranks) = (state.position(), state.ranks());
        let placing = |power: Power| {
            let tally = self.0[power].clone()?;
            let ahead = self
                .0
                .iter()
                .filter(|&(other, seat)| seat.is_some() && ranks[other] < ranks[power]);
            Some(Placing {
                rank: 1 + ahead.count() as u32,
                score: position.centres(power).len() as i64,
                tallies: vec![
                    ("illegal_orders", tally.illegal_orders),
                    ("lasted_until", state.eliminated(power).unwrap_or(tally.year).into()),
                ],
                lost_reasons: tally.lost_reasons,
            })
        };
        Verdict { tiebreak: false, placings: Power::ALL.map(placing).into() }
    }
}
