//! Sorts a seat's lost turns by the error that lost them, for its journal.

use super::runner::Explanation;
use crate::{Loss, Reason};
use stallmanite_cause::cause;

/// Past so many different errors, the others are not told apart.
const MOST_ERRORS: usize = 20;
/// What explaining may cost in a game, besides the fuel that its lost turns were billed.
const FREE_FUEL: u64 = 200_000_000;

#[derive(Default)]
pub struct Losses {
    pub found: Vec<Loss>,
    /// Which of them lost the latest turn.
    latest: usize,
    billed: u64,
    spent: u64,
}

impl Losses {
    /// Notes a turn that was billed `fuel`. Its error is explained if it is the first for that
    /// reason, or if it may be another and explaining has not become too costly.
    pub fn note(
        &mut self,
        turn: u32,
        reason: Reason,
        fuel: u64,
        explain: impl FnOnce() -> Explanation,
    ) {
        self.billed = self.billed.saturating_add(fuel);
        let is_first = self.found.iter().all(|loss| loss.reason != reason);
        let can_explain =
            self.found.len() < MOST_ERRORS && self.spent < self.billed.saturating_add(FREE_FUEL);
        let why = match () {
            () if is_first || (has_kinds(reason) && can_explain) => explain(),
            () => {
                let message = cause!(
                    "said-unexplained",
                    "so many turns were lost that this one was not looked into: mend the other errors first"
                );
                Explanation { message: message.to_string(), ..Explanation::default() }
            }
        };
        self.spent += why.fuel;
        let kind = if has_kinds(reason) { kind(reason, &why) } else { String::new() };
        let known = self.found.iter().position(|it| it.reason == reason && it.kind == kind);
        self.latest = known.unwrap_or(self.found.len());
        if known.is_some() {
            return self.repeat(turn);
        }
        let Explanation { message, traceback, backtrace, .. } = why;
        let message = if traceback.is_empty() { message } else { traceback };
        self.found.push(Loss { turn, reason, message, backtrace, kind, again: Vec::new() });
    }

    /// Notes a turn that was lost as the one before it was.
    pub fn repeat(&mut self, turn: u32) {
        if let Some(loss) = self.found.get_mut(self.latest) {
            loss.again.push(turn);
        }
    }
}

/// Where fuel, stack or time runs out is chance, so each of those is one error.
fn has_kinds(reason: Reason) -> bool {
    !matches!(reason, Reason::OutOfFuel | Reason::Stack | Reason::TooSlow)
}

/// The error's name and its line, without the values that change from turn to turn.
fn kind(reason: Reason, why: &Explanation) -> String {
    let name = why.message.split(": ").next().unwrap_or_default().lines().next();
    // A panic's name holds its line.
    let is_kept = |c: &char| reason == Reason::Trap || !(c.is_ascii_digit() || *c == '-');
    let name: String = name.unwrap_or_default().chars().filter(is_kept).take(200).collect();
    let has_line = |call: &&String| {
        call.strip_suffix(')').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()))
    };
    match why.backtrace.iter().find(has_line).or(why.backtrace.first()) {
        Some(place) => format!("{name} in {place}"),
        None => name,
    }
}
