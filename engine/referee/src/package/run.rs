//! One game of a package's rules, which goes on when an action is refused or crashes them.

use std::collections::BTreeSet;

use super::blame::{Inquiry, Place, Turn, Verdict};
use super::instance::{Actions, Instance, Start};
use super::json::Integers;
use super::shapes::Shape;
use crate::error::quoted;
use crate::game::{Overruled, Play};
use crate::{GameFault, PlayError, Reason};

/// Each failure plays the game again from its start. So that a game's cost stays in proportion to its
/// length, a seat's actions, or the drawing, are given up after so many failures.
const MOST_FAILURES: usize = 64;
/// Or after so few, once they have cost [`FUEL_FOR_FAILURES`].
const FEWEST_FAILURES: usize = 3;
/// About two seconds' worth.
const FUEL_FOR_FAILURES: u64 = 4_000_000_000;

#[derive(Clone, Copy, Default)]
struct Failures {
    count: usize,
    fuel: u64,
}

impl Failures {
    fn add(&mut self, fuel: u64) {
        *self = Failures { count: self.count + 1, fuel: self.fuel + fuel };
    }

    fn are_too_many(self) -> bool {
        self.count >= if self.fuel > FUEL_FOR_FAILURES { FEWEST_FAILURES } else { MOST_FAILURES }
    }
}

/// An action that crashed the rules.
pub struct Blamed {
    pub turn: u32,
    pub seat: usize,
    pub action: String,
    pub fault: GameFault,
}

pub struct Run<'a> {
    start: Start<'a>,
    pub instance: Instance<'a>,
    /// Whether it goes on after a failure that an action caused.
    recovers: bool,
    history: Vec<Turn>,
    /// The actions that have been blamed. One that was only edited could be blamed again.
    lost: BTreeSet<Place>,
    /// By seat.
    crashes: Vec<Failures>,
    failed_drawings: Failures,
    /// What is shown for a position that cannot be drawn, and the last scores that could be.
    undrawn: (String, Vec<i64>),
    /// Of the last step.
    pub overruled: Vec<Overruled>,
    pub blamed: Vec<Blamed>,
}

impl<'a> Run<'a> {
    pub fn start(start: Start<'a>, recovers: bool) -> Result<Run<'a>, PlayError> {
        let (instance, crashes) =
            (Instance::start(&start)?, vec![Failures::default(); start.seats]);
        let (history, lost, failed_drawings, undrawn, overruled, blamed) = Default::default();
        Ok(Run {
            start,
            instance,
            recovers,
            history,
            lost,
            crashes,
            failed_drawings,
            undrawn,
            overruled,
            blamed,
        })
    }

    /// `plays` has one for each seat that acts. A game that is over stays as it is.
    pub fn step(&mut self, plays: &[Option<Play<String>>]) -> Result<(), PlayError> {
        self.overruled.clear();
        self.instance.remarks.clear();
        let (turn, mut actions) = (self.history.len() as u32, Actions::new());
        if self.instance.views.is_empty() {
            return Ok(());
        }
        for &seat in self.instance.views.keys() {
            let mut action = plays[seat].clone().and_then(Result::ok);
            if let Some(cause) = action.as_ref().and_then(|action| self.objection(seat, action)) {
                self.overruled.push(Overruled { seat, turn, reason: Reason::BadCall, cause });
                action = None;
            }
            actions.insert(seat, action);
        }
        let stepped = self.instance.step(&actions);
        self.history.push(Turn { actions, refused: BTreeSet::new() });
        match stepped {
            Err(PlayError::Game(_)) if self.recovers => self.recover()?,
            stepped => stepped?,
        }
        let Turn { actions, refused } = &mut self.history[turn as usize];
        for (&seat, remark) in self.instance.remarks.iter().filter(|(_, it)| it.is_refusal) {
            if actions.get(&seat).is_some_and(Option::is_some) {
                let cause = format!("the rules refused its action: {}", remark.text);
                self.overruled.push(Overruled { seat, turn, reason: Reason::Refused, cause });
                refused.insert(seat);
            }
        }
        self.instance.expect_in_time()
    }

    /// Why the rules are not given an action.
    fn objection(&self, seat: usize, action: &str) -> Option<String> {
        let crashes = self.crashes[seat];
        if crashes.are_too_many() {
            return Some(format!(
                "its actions have crashed the rules {} times, so no more are taken in this game",
                crashes.count
            ));
        }
        let integers = Integers::of_file(self.start.package.rules_file());
        let changed = integers.first_changed(action).filter(|_| self.start.strict)?;
        Some(format!(
            "its action holds {}, and this game's rules read integers of up to {}",
            quoted(changed, 40),
            integers.limit()
        ))
    }

    /// Plays the last turn of the history without the actions that made it fail.
    #[cold]
    fn recover(&mut self) -> Result<(), PlayError> {
        let (last, earlier) = self.history.split_last().expect("a turn has failed");
        let mut inquiry = Inquiry::new(&self.start, earlier);
        let Verdict { blamed, mut edits, fault, instance } = inquiry.judge(&last.actions)?;
        let fuel = inquiry.fuel;
        self.instance = instance;
        let mut told = BTreeSet::new();
        for (turn, seat) in blamed {
            let (is_new, edit) = (self.lost.insert((turn, seat)), edits.remove(&(turn, seat)));
            let action =
                self.history[turn].actions.insert(seat, edit).flatten().unwrap_or_default();
            let (turn, place) = (turn as u32, quoted(&fault.place.to_string(), 300));
            let cause = format!("its action {} crashed the rules: {place}", quoted(&action, 100));
            if is_new {
                self.overruled.push(Overruled { seat, turn, reason: Reason::BadCall, cause });
            }
            if told.insert(seat) {
                self.crashes[seat].add(fuel);
                self.blamed.push(Blamed { turn, seat, action, fault: fault.clone() });
            }
        }
        Ok(())
    }

    /// For a seat's log, about the last step.
    pub fn remarks(&self, seat: usize) -> Vec<String> {
        let first = self.overruled.iter().find(|it| it.seat == seat);
        let is_quoted = first.is_some_and(|it| it.reason == Reason::Refused);
        let own = self.instance.remarks.get(&seat).filter(|_| !is_quoted);
        first.map(|it| &it.cause).into_iter().chain(own.map(|it| &it.text)).cloned().collect()
    }

    /// The position's shapes, and each seat's score. The game was played without drawing, so a
    /// position that an action made undrawable shows the fault, and the rest can still be watched.
    pub fn draw(&mut self) -> Result<(Vec<Shape>, Vec<i64>), PlayError> {
        if !self.failed_drawings.are_too_many() {
            match self.instance.draw() {
                Ok((shapes, scores)) => {
                    self.undrawn.1.clone_from(&scores);
                    return Ok((shapes, scores));
                }
                Err(PlayError::Game(fault)) if self.recovers && !self.history.is_empty() => {
                    let mut inquiry = Inquiry::new(&self.start, &self.history);
                    let failed = std::mem::replace(&mut self.instance, inquiry.restore()?);
                    self.failed_drawings.add(inquiry.fuel + failed.fuel());
                    self.undrawn.0 = quoted(&fault.place.to_string(), 100);
                }
                Err(error) => return Err(error),
            }
        }
        let (fault, last_scores) = &self.undrawn;
        let scores =
            if self.instance.views.is_empty() { &self.instance.scores } else { last_scores };
        Ok((vec![Shape::notice(fault, self.start.package)], scores.clone()))
    }
}
