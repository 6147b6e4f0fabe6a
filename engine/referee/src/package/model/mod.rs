//! Tests that a package's forward model, `copy` and `from_view`, agrees with its real game.

mod difference;
mod probe;

use serde_json::{Map, Value};
use stallmanite_cause::{Cause, cause};

use self::difference::{between_looks, between_movers, between_views};
pub use self::probe::module;
use self::probe::{Function, Look, Probe};
use super::Package;
use super::check::{own_settings, recorded};
use crate::sandbox::Setup;
use crate::{Bot, GameFault, PlayError, Replay};

/// About how many turns of a game are probed. The last ones always are.
const PROBED_TURNS: usize = 30;

/// A game as the real rules played it.
struct Trial<'a> {
    package: &'a Package,
    rules: (&'a Bot, &'a Setup),
    seed: u64,
    seats: usize,
    settings: Map<String, Value>,
    /// Each turn's actions as JSON, and the position before each and after the last.
    actions: Vec<String>,
    looks: Vec<Look>,
}

/// Probes the game of a replay with the rules' [`module`], and returns the fuel that this took;
/// `None` if they have no forward model.
pub fn test(
    package: &Package,
    rules: (&Bot, &Setup),
    replay: &Replay,
) -> Result<Option<u64>, PlayError> {
    let (seed, settings) = (replay.seed(), own_settings(replay.settings()));
    let seats = replay.result().seats.len().min(package.manifest().seats.len());
    let game = format!("Seed {seed}, seats {seats}, settings {}.", Value::from(settings.clone()));
    let (actions, looks) = Default::default();
    let mut trial = Trial { package, rules, seed, seats, settings, actions, looks };
    trial.run(replay).map_err(|error| match error {
        PlayError::Game(fault) => GameFault { game, ..*fault }.into(),
        other => other,
    })
}

impl<'a> Trial<'a> {
    fn run(&mut self, replay: &Replay) -> Result<Option<u64>, PlayError> {
        let mut real = self.start(Function::Copy)?;
        if real.has.is_empty() {
            return Ok(None);
        }
        let (mut play, mut look) = (recorded(replay), real.probe("look", None)?);
        while !look.to_move.is_empty()
            && self.actions.len() < replay.settings().most_turns() as usize
        {
            let field = |&seat: &usize| {
                let action = (seat < self.seats).then(|| play(seat, 0).ok()).flatten();
                format!("\"{seat}\":{}", action.as_deref().unwrap_or("null"))
            };
            let actions =
                format!("{{{}}}", Vec::from_iter(look.to_move.iter().map(field)).join(","));
            real.probe("step", Some(&actions))?;
            self.actions.push(actions);
            self.looks.push(std::mem::replace(&mut look, real.probe("look", None)?));
        }
        self.looks.push(look);

        let mut fuel = real.fuel();
        if real.has.contains(&Function::Copy) {
            fuel += self.test_copies(false)? + self.test_copies(true)?;
        }
        if real.has.contains(&Function::FromView) {
            fuel += self.test_views()?;
        }
        Ok(Some(fuel))
    }

    fn start(&self, function: Function) -> Result<Probe<'a>, PlayError> {
        let has_game = function == Function::Copy || self.rules.0.script.is_none();
        let opening = (self.seed, self.seats, has_game.then_some(&self.settings));
        Probe::start(self.package, self.rules, function, opening)
    }

    fn is_probed(&self, turn: usize) -> bool {
        let turns = self.actions.len();
        // An odd stride meets both of two seats that take turns.
        turn.is_multiple_of((turns / PROBED_TURNS) | 1) || turn + 2 >= turns
    }

    /// What a view does not show comes out later. So the game goes on either as the original, which
    /// shows what a copy shares with it, or as the copy, which shows what that lacks.
    fn test_copies(&self, goes_on_as_copy: bool) -> Result<u64, PlayError> {
        let function = Function::Copy.name(self.package);
        let differs = |turn: usize, difference: Cause| {
            cause!(
                "model-copy-differs",
                "{function} gives a game that differs from its original. Before turn {turn}, {difference}",
                function,
                turn,
                difference
            )
        };
        let shares = |turn: usize, difference: Cause| {
            cause!(
                "model-copy-shares",
                "a step of a copy changes its original, so {function} must copy all that step \
                 changes. Before turn {turn}, {difference}",
                function,
                turn,
                difference
            )
        };
        let mut probe = self.start(Function::Copy)?;
        for (turn, actions) in self.actions.iter().enumerate() {
            if !self.is_probed(turn) {
                probe.probe("step", Some(actions))?;
                continue;
            }
            let (now, next) = (&self.looks[turn], &self.looks[turn + 1]);
            let copied = between_looks(&probe.probe("copy", None)?, now);
            let spoilt =
                between_looks(&probe.probe("look", None)?, now).is_some() && !goes_on_as_copy;
            expect(
                &mut probe,
                copied.map(|it| if spoilt { shares(turn, it) } else { differs(turn, it) }),
            )?;

            let tried = probe.probe("try", Some(actions))?;
            let original = between_looks(&probe.probe("look", None)?, now);
            expect(&mut probe, original.map(|it| shares(turn, it)))?;
            let stepped = probe.probe("step", Some(actions))?;
            let original = between_looks(&probe.probe("look", None)?, next);
            let late = if goes_on_as_copy { &differs as &dyn Fn(_, _) -> _ } else { &shares };
            expect(&mut probe, original.map(|it| late(turn + 1, it)))?;
            expect(&mut probe, between_looks(&tried, &stepped).map(|it| differs(turn + 1, it)))?;
            if goes_on_as_copy {
                probe.probe("adopt", None)?;
            }
        }
        Ok(probe.fuel())
    }

    fn test_views(&self) -> Result<u64, PlayError> {
        let function = Function::FromView.name(self.package);
        let mut probe = self.start(Function::FromView)?;
        for (turn, actions) in self.actions.iter().enumerate().filter(|(it, _)| self.is_probed(*it))
        {
            let (now, next) = (&self.looks[turn], &self.looks[turn + 1]);
            for (&seat, view) in now.to_move.iter().zip(&now.views) {
                let made = probe.probe("from_view", Some(view.get()))?;
                let movers = between_movers(&made, now);
                let difference = match made.view(seat) {
                    // A view with noise in it is another each time.
                    Some(again) => (between_views(seat, again, view).filter(|_| !now.drew))
                        .or(movers.clone().filter(|_| !made.drew)),
                    None => movers.clone(),
                };
                let disagrees = |difference| {
                    cause!(
                        "model-view-differs",
                        "{function} gives a game that does not agree with the view. Before turn {turn}, {difference}",
                        function,
                        turn,
                        difference
                    )
                };
                expect(&mut probe, difference.map(disagrees))?;
                if movers.is_some() {
                    continue;
                }

                let tried = probe.probe("try", Some(actions))?;
                let spoils = |difference| {
                    cause!(
                        "model-view-shares",
                        "a step changes the view that the game was made from, so {function} must \
                         copy its lists: {difference}",
                        function,
                        difference
                    )
                };
                let given = tried.given.as_ref().and_then(|given| between_views(seat, given, view));
                expect(&mut probe, given.map(spoils))?;
                let strays = |difference| {
                    cause!(
                        "model-view-steps",
                        "{function} gives a game that steps otherwise than the real one. After turn \
                         {turn}, {difference}. What it lacks must be in the view, or be drawn by chance",
                        function,
                        turn,
                        difference
                    )
                };
                let difference = between_looks(&tried, next).filter(|_| !made.drew && !tried.drew);
                expect(&mut probe, difference.map(strays))?;
            }
        }
        Ok(probe.fuel())
    }
}

fn expect(probe: &mut Probe, problem: Option<Cause>) -> Result<(), PlayError> {
    problem.map_or(Ok(()), |problem| Err(probe.fault(problem).into()))
}
