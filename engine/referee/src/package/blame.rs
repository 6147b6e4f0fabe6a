//! Finds whose action crashed the rules. They are deterministic, so it plays the game again from its
//! start, with some actions left out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::instance::{Actions, Instance, Start};
use super::parts;
use crate::{GameFault, HostFault, PlayError};

/// The search through earlier turns gives up after this much fuel, about four seconds' worth.
const FUEL_FOR_LOOKING_BACK: u64 = 8_000_000_000;

/// How many of a seat's latest parts of actions are tried, and how many values of each.
const MOST_PARTS: usize = 16;
/// How many accepted actions are tried in the place of one that seems to crash the rules.
const MOST_STAND_INS: usize = 4;

/// A turn that the rules have played.
#[derive(Clone)]
pub struct Turn {
    pub actions: Actions,
    pub refused: BTreeSet<usize>,
}

impl Turn {
    /// A seat's action, if it gave one and the rules took it.
    fn accepted(&self, seat: usize) -> Option<&String> {
        self.actions.get(&seat)?.as_ref().filter(|_| !self.refused.contains(&seat))
    }
}

/// One action, by its turn and seat.
pub type Place = (usize, usize);

/// Actions without the part of them that does harm.
pub type Edits = BTreeMap<Place, String>;

/// How the game can go on.
pub struct Verdict<'a> {
    /// The actions to leave out. There are none if the rules had only been spoilt by drawing.
    pub blamed: Vec<Place>,
    /// What the rules get for some of those, instead of a lost turn.
    pub edits: Edits,
    pub fault: GameFault,
    /// The rules after the turn, played without those.
    pub instance: Instance<'a>,
}

pub struct Inquiry<'a, 'b> {
    start: &'b Start<'a>,
    history: &'b [Turn],
    /// All that the rules have used in it.
    pub fuel: u64,
}

/// The rules after a trial, or how they failed: with no fault if the game went another way.
type Trial<'a> = Result<Instance<'a>, Option<Box<GameFault>>>;

impl<'a, 'b> Inquiry<'a, 'b> {
    pub fn new(start: &'b Start<'a>, history: &'b [Turn]) -> Self {
        Inquiry { start, history, fuel: 0 }
    }

    /// The rules as they were after the history.
    pub fn restore(&mut self) -> Result<Instance<'a>, PlayError> {
        let changed = || HostFault("a package's rules played one game in two ways".into());
        self.replay(&[], None)?.map_err(|_| changed().into())
    }

    /// Of the `actions` on which the rules have just failed. It fails if they fail whatever is played.
    pub fn judge(&mut self, actions: &Actions) -> Result<Verdict<'a>, PlayError> {
        let fault = match self.replay(&[], Some(actions))? {
            Ok(instance) => {
                let (blamed, edits, fault) = Default::default();
                return Ok(Verdict { blamed, edits, fault, instance });
            }
            Err(fault) => *fault.unwrap_or_default(),
        };
        let found = match self.blame_this_turn(actions)? {
            None => self.blame_earlier_turns(actions)?,
            found => found,
        };
        let is_in_doubt = match &found {
            Some((blamed, _)) => self.would_fail_for_any(blamed, actions)?,
            None => true,
        };
        if is_in_doubt && let Some((edits, instance)) = self.blame_a_part(actions)? {
            return Ok(Verdict { blamed: edits.keys().copied().collect(), edits, fault, instance });
        }
        match found {
            Some((blamed, instance)) => {
                Ok(Verdict { blamed, edits: Edits::new(), fault, instance })
            }
            None => Err(fault.into()),
        }
    }

    /// Whether the rules also fail when sound actions stand in for this turn's blamed ones. Then an
    /// earlier action may have spoilt them, so that another seat takes the blame.
    fn would_fail_for_any(
        &mut self,
        blamed: &[Place],
        actions: &Actions,
    ) -> Result<bool, HostFault> {
        let (history, seats) = (self.history, 0..self.start.seats);
        let accepted = || {
            history
                .iter()
                .rev()
                .flat_map(|turn| seats.clone().filter_map(|seat| turn.accepted(seat)))
        };
        if blamed.iter().any(|&(turn, _)| turn < history.len())
            || !accepted().any(|it| it.starts_with(['{', '[']))
        {
            return Ok(false);
        }
        let mut seen =
            BTreeSet::from_iter(blamed.iter().filter_map(|(_, seat)| actions[seat].as_ref()));
        let mut failed = false;
        for stand_in in accepted().filter(|&action| seen.insert(action)).take(MOST_STAND_INS) {
            let mut changed = actions.clone();
            changed.extend(blamed.iter().map(|&(_, seat)| (seat, Some(stand_in.clone()))));
            match self.replay(&[], Some(&changed))? {
                Ok(instance) if blamed.iter().all(|&(_, seat)| instance.refused(seat)) => {}
                Ok(_) => return Ok(false),
                Err(_) => failed = true,
            }
        }
        Ok(failed)
    }

    /// Where a lost turn changes or ends the game, leaving an earlier action out proves nothing. So
    /// this takes out only a part of one seat's actions, such as a message beside a move.
    fn blame_a_part(
        &mut self,
        actions: &Actions,
    ) -> Result<Option<(Edits, Instance<'a>)>, HostFault> {
        let (enough, mut found) = (self.fuel + FUEL_FOR_LOOKING_BACK, Vec::new());
        for seat in 0..self.start.seats {
            found.extend(self.harmful_part(seat, actions, enough)?);
        }
        Ok(if found.len() == 1 && self.fuel <= enough { found.pop() } else { None })
    }

    fn harmful_part(
        &mut self,
        seat: usize,
        actions: &Actions,
        enough: u64,
    ) -> Result<Option<(Edits, Instance<'a>)>, HostFault> {
        let mut by_name: Vec<(String, Vec<(usize, Value)>)> = Vec::new();
        let history = self.history;
        for (number, turn) in history.iter().enumerate().rev() {
            for (name, value) in
                turn.accepted(seat).map(|action| parts::of(action)).unwrap_or_default()
            {
                match by_name.iter().position(|(known, _)| *known == name) {
                    Some(at) => by_name[at].1.push((number, value)),
                    None if by_name.len() < MOST_PARTS => {
                        by_name.push((name, vec![(number, value)]))
                    }
                    None => {}
                }
            }
        }
        for (name, uses) in &by_name {
            for with in parts::harmless() {
                let edits = |only: Option<&Value>| -> Edits {
                    let uses =
                        uses.iter().filter(|(_, value)| only.is_none_or(|only| only == value));
                    let edit = |turn: usize| {
                        parts::replaced(history[turn].accepted(seat)?, name, with.as_ref())
                    };
                    uses.filter_map(|&(turn, _)| Some(((turn, seat), edit(turn)?))).collect()
                };
                if self.fuel > enough {
                    return Ok(None);
                }
                let Some(all) = self.replay_edited(edits(None), actions)? else { continue };
                let mut seen = BTreeSet::new();
                let values =
                    uses.iter().map(|(_, value)| value).filter(|it| seen.insert(it.to_string()));
                for value in values.take(MOST_PARTS) {
                    if self.fuel <= enough
                        && let Some(fewer) = self.replay_edited(edits(Some(value)), actions)?
                    {
                        return Ok(Some(fewer));
                    }
                }
                return Ok(Some(all));
            }
        }
        Ok(None)
    }

    /// The rules after `last`, if with these edits they keep their course and do not fail.
    fn replay_edited(
        &mut self,
        edits: Edits,
        last: &Actions,
    ) -> Result<Option<(Edits, Instance<'a>)>, HostFault> {
        if edits.is_empty() {
            return Ok(None);
        }
        let mut history = self.history.to_vec();
        for (&(turn, seat), action) in &edits {
            history[turn].actions.insert(seat, Some(action.clone()));
        }
        let mut inquiry = Inquiry::new(self.start, &history);
        let trial = inquiry.replay(&[], Some(last))?;
        self.fuel += inquiry.fuel;
        Ok(trial.ok().map(|instance| (edits, instance)))
    }

    fn blame_this_turn(&mut self, actions: &Actions) -> Result<Found<'a>, HostFault> {
        let now = self.history.len();
        let given = actions.iter().filter(|(_, action)| action.is_some());
        let all = Vec::from_iter(given.map(|(&seat, _)| (now, seat)));
        if all.len() > 1 {
            let mut suspects = Vec::new();
            for &place in &all {
                suspects.extend(self.passes(&[place], actions)?.then_some(place));
            }
            let suspects = self.narrow(suspects, actions)?;
            if !suspects.is_empty()
                && let Ok(instance) = self.replay(&suspects, Some(actions))?
            {
                return Ok(Some((suspects, instance)));
            }
        }
        // There may be several culprits: leave everyone out, and let in each that does no harm.
        let Ok(instance) = self.replay(&all, Some(actions))? else { return Ok(None) };
        let mut found = (all.clone(), instance);
        for place in all {
            let others = Vec::from_iter(found.0.iter().copied().filter(|&other| other != place));
            if !others.is_empty()
                && let Ok(instance) = self.replay(&others, Some(actions))?
            {
                found = (others, instance);
            }
        }
        Ok(Some(found))
    }

    /// Rules that compare two actions are calmed by the loss of either. But they still crash when
    /// the sound one is replaced: by its seat's last accepted action, or by the other's.
    fn narrow(&mut self, suspects: Vec<Place>, actions: &Actions) -> Result<Vec<Place>, HostFault> {
        if suspects.len() < 2 {
            return Ok(suspects);
        }
        let (history, mut guilty) = (self.history, Vec::new());
        for (index, &(turn, seat)) in suspects.iter().enumerate() {
            let own = history.iter().rev().find_map(|turn| turn.accepted(seat));
            let (_, other) = suspects[(index + 1) % suspects.len()];
            let mut is_guilty = true;
            for stand_in in own.into_iter().chain(&actions[&other]) {
                let mut changed = actions.clone();
                changed.insert(seat, Some(stand_in.clone()));
                is_guilty = is_guilty && self.passes(&[], &changed)?;
            }
            guilty.extend(is_guilty.then_some((turn, seat)));
        }
        Ok(if guilty.is_empty() { suspects } else { guilty })
    }

    /// An action may be stored, and do its harm later. Leaving out an earlier action changes what
    /// followed, so a seat is blamed only if the game keeps its course, and no other seat would do.
    fn blame_earlier_turns(&mut self, actions: &Actions) -> Result<Found<'a>, HostFault> {
        let (enough, mut found) = (self.fuel + FUEL_FOR_LOOKING_BACK, Vec::new());
        for seat in 0..self.start.seats {
            let turns = self.history.iter().enumerate();
            let turns = turns.filter_map(|(number, turn)| turn.accepted(seat).map(|_| number));
            let last = actions.get(&seat).and_then(Option::as_ref).map(|_| self.history.len());
            let own = Vec::from_iter(turns.chain(last).map(|turn| (turn, seat)));
            found.extend(self.fewest_of(&own, actions, enough)?);
        }
        let ([blamed], true) = (&found[..], self.fuel <= enough) else { return Ok(None) };
        Ok(self.replay(blamed, Some(actions))?.ok().map(|instance| (blamed.clone(), instance)))
    }

    /// As few as can be found of a seat's latest actions, without which the rules do not fail.
    fn fewest_of(
        &mut self,
        own: &[Place],
        actions: &Actions,
        enough: u64,
    ) -> Result<Option<Vec<Place>>, HostFault> {
        let latest = |count: usize| &own[own.len() - count..];
        let (mut too_few, mut count) = (0, own.len().min(1));
        while count > too_few && !self.passes(latest(count), actions)? {
            if self.fuel > enough {
                return Ok(None);
            }
            (too_few, count) = (count, own.len().min(2 * count));
        }
        if count == too_few {
            return Ok(None);
        }
        while count - too_few > 1 {
            let middle = too_few.midpoint(count);
            *if self.passes(latest(middle), actions)? { &mut count } else { &mut too_few } = middle;
        }
        let (all, first) = (latest(count), &latest(count)[..1]);
        let blamed = if count > 1 && self.passes(first, actions)? { first } else { all };
        // If they still fail on a lost turn, the fault was never in those actions.
        let lost = actions.keys().map(|&seat| (seat, None)).collect();
        Ok(self.passes(blamed, &lost)?.then(|| blamed.to_vec()))
    }

    fn passes(&mut self, left_out: &[Place], actions: &Actions) -> Result<bool, HostFault> {
        Ok(self.replay(left_out, Some(actions))?.is_ok())
    }

    /// Plays the history and then `last`, with some actions as lost turns.
    fn replay(
        &mut self,
        left_out: &[Place],
        last: Option<&Actions>,
    ) -> Result<Trial<'a>, HostFault> {
        let mut instance = match Instance::start(self.start) {
            Ok(instance) => instance,
            Err(error) => return failed(error),
        };
        let turns = self.history.iter().map(|turn| (&turn.actions, Some(turn)));
        let mut kept_its_course = Ok(true);
        for (number, (actions, played)) in turns.chain(last.map(|it| (it, None))).enumerate() {
            let mut actions = actions.clone();
            let from = left_out.partition_point(|&(turn, _)| turn < number);
            for &(_, seat) in left_out[from..].iter().take_while(|&&(turn, _)| turn == number) {
                actions.insert(seat, None);
            }
            kept_its_course = match instance.awaits(&actions) {
                false => Ok(false),
                true => instance.step(&actions).map(|()| {
                    let mut given = actions.iter().filter(|(_, action)| action.is_some());
                    played.is_none_or(|turn| {
                        given.all(|(&seat, _)| {
                            instance.refused(seat) == turn.refused.contains(&seat)
                        })
                    })
                }),
            };
            if kept_its_course != Ok(true) {
                break;
            }
        }
        self.fuel += instance.fuel();
        kept_its_course.map_or_else(failed, |kept| Ok(if kept { Ok(instance) } else { Err(None) }))
    }
}

/// The actions to blame, in order, and the rules without them.
type Found<'a> = Option<(Vec<Place>, Instance<'a>)>;

fn failed<'a>(error: PlayError) -> Result<Trial<'a>, HostFault> {
    match error {
        PlayError::Host(fault) => Err(fault),
        PlayError::Game(fault) => Ok(Err(Some(fault))),
    }
}
