//! One game of a package's rules, running in the sandbox. Nothing that they answer is trusted.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use stallmanite_cause::{Cause, cause};

use super::manifest::integer;
use super::shapes::Shape;
use super::{Package, json, shapes};
use crate::error::quoted;
use crate::sandbox::{Explanation, Failure, Program, Setup};
use crate::{Bot, Diagnostic, GameFault, PlayError, Reason, Stream, TurnLog};

const MOST_VIEW_BYTES: usize = 1 << 20;
const MOST_REMARK_CHARS: usize = 500;
/// Of the actions, and of what was printed, in a fault's report. The latest are kept.
const MOST_REPORTED_BYTES: usize = 32 << 10;

/// What the rules are given in one turn: for each seat that acts, its action as JSON, unless it lost
/// the turn.
pub type Actions = BTreeMap<usize, Option<String>>;

/// All that starts a game.
#[derive(Clone)]
pub struct Start<'a> {
    pub package: &'a Package,
    pub rules: &'a Bot,
    pub setup: &'a Setup,
    pub seed: u64,
    pub seats: usize,
    pub settings: Map<String, Value>,
    /// Whether the runtime refuses a view that JSON would silently change.
    pub strict: bool,
}

pub struct Instance<'a> {
    package: &'a Package,
    program: Program<'a>,
    seats: usize,
    /// For a fault's report: how it began, and a line for each step.
    heading: String,
    actions: String,
    steps: u32,
    /// The seats that act now, with their views; none once the game is over.
    pub views: BTreeMap<usize, Box<RawValue>>,
    /// Of the last step.
    pub remarks: BTreeMap<usize, Remark>,
    /// The final ones, once the game is over.
    pub scores: Vec<i64>,
}

/// What the rules say to a seat of its action.
pub struct Remark {
    pub text: String,
    pub is_refusal: bool,
}

impl Remark {
    /// From a text, or from `{"refused": TEXT}`.
    fn read(given: &Value) -> Option<Remark> {
        let refusal = given.as_object().filter(|it| it.len() == 1).and_then(|it| it.get("refused"));
        let text = quoted(refusal.unwrap_or(given).as_str()?, MOST_REMARK_CHARS);
        Some(Remark { text, is_refusal: refusal.is_some() })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    to_move: Value,
    views: Vec<Box<RawValue>>,
    remarks: Value,
    scores: Value,
    shapes: Value,
    /// A function, and why what it returned is not JSON.
    fault: Option<(String, String)>,
}

impl<'a> Instance<'a> {
    pub fn start(start: &Start<'a>) -> Result<Instance<'a>, PlayError> {
        let &Start { package, rules, setup, seed, seats, ref settings, strict } = start;
        let stream =
            |name: &str| Stream::new(seed, if name == "bot" { "game" } else { "game/wasi" });
        let (actions, steps, views, remarks, scores) = Default::default();
        let mut instance = Instance {
            package,
            program: Program::new(rules, setup, stream),
            seats,
            heading: format!("Seed {seed}, seats {seats}, settings {}.", json!(settings)),
            actions,
            steps,
            views,
            remarks,
            scores,
        };
        let request = json!({"start": {"seats": seats, "settings": settings, "strict": strict}});
        instance.advance(&request.to_string())?;
        Ok(instance)
    }

    /// The fuel that the rules have used.
    pub fn fuel(&self) -> u64 {
        self.program.fuel
    }

    /// What they have printed, which can tell the game's secrets.
    pub fn take_log(&mut self) -> Vec<TurnLog> {
        self.program.take_log()
    }

    /// Whether just these seats act now.
    pub fn awaits(&self, actions: &Actions) -> bool {
        self.views.keys().eq(actions.keys())
    }

    pub fn refused(&self, seat: usize) -> bool {
        self.remarks.get(&seat).is_some_and(|remark| remark.is_refusal)
    }

    /// It must not be asked anything once this or [`Instance::draw`] has failed.
    pub fn step(&mut self, actions: &Actions) -> Result<(), PlayError> {
        let field = |(seat, action): (&usize, &Option<String>)| {
            format!("\"{seat}\":{}", action.as_deref().unwrap_or("null"))
        };
        let actions = actions.iter().map(field).collect::<Vec<_>>().join(",");
        let _ = writeln!(self.actions, "turn {}: {{{actions}}}", self.steps);
        self.program.turn = self.steps;
        self.steps += 1;
        self.advance(&format!("{{\"step\":{{{actions}}}}}"))
    }

    /// Fails a game that goes on past its last turn, which is no one action's doing.
    pub fn expect_in_time(&mut self) -> Result<(), PlayError> {
        let most_turns = self.package.manifest().most_turns;
        if self.views.is_empty() || self.steps < most_turns {
            return Ok(());
        }
        let problem = cause!(
            "game-endless",
            "the game goes on after {most_turns} turns, which is most_turns in game.toml",
            most_turns
        );
        Err(self.fault("to_move", problem))
    }

    /// The position's shapes, and each seat's score.
    pub fn draw(&mut self) -> Result<(Vec<Shape>, Vec<i64>), PlayError> {
        self.program.turn = self.steps;
        let reply = self.ask(r#"{"draw":true}"#)?;
        let shapes = shapes::read(reply.shapes, self.package);
        Ok((
            shapes.map_err(|problem| self.fault("draw", problem))?,
            self.read_scores(&reply.scores)?,
        ))
    }

    fn advance(&mut self, request: &str) -> Result<(), PlayError> {
        let reply = self.ask(request)?;
        let seats = self.seats;
        let seat =
            |value: &Value| integer(value)?.try_into().ok().filter(|&seat: &usize| seat < seats);
        let to_move = reply.to_move.as_array();
        let to_move: Option<Vec<_>> = to_move.and_then(|all| all.iter().map(seat).collect());
        let count = to_move.as_ref().map(Vec::len);
        self.views = to_move.into_iter().flatten().zip(reply.views).collect();
        if count != Some(self.views.len()) {
            let wanted = cause!(
                "wanted-seats",
                "a list of different seats, each from 0 to {last}",
                last = seats - 1
            );
            return Err(self.nonsense("to_move", wanted, &reply.to_move));
        }
        if let Some(bytes) =
            self.views.values().find_map(|view| json::size_past(view.get(), MOST_VIEW_BYTES))
        {
            let most = MOST_VIEW_BYTES >> 20;
            let problem = cause!(
                "view-large",
                "a view has {bytes} bytes, and the limit is {most} MiB",
                bytes,
                most
            );
            return Err(self.fault("view", problem));
        }

        let remark = |(key, given): (&String, &Value)| {
            Some((seat(&key.parse::<u32>().ok()?.into())?, Remark::read(given)?))
        };
        let remarks = match &reply.remarks {
            Value::Null => Some(BTreeMap::new()),
            remarks => remarks.as_object().and_then(|all| all.iter().map(remark).collect()),
        };
        let wanted = || {
            cause!(
                "wanted-remarks",
                "nothing, or for each of some seats a text or {refusal}",
                refusal = r#"{"refused": TEXT}"#
            )
        };
        self.remarks = remarks.ok_or_else(|| self.nonsense("step", wanted(), &reply.remarks))?;

        if self.views.is_empty() {
            self.scores = self.read_scores(&reply.scores)?;
        }
        Ok(())
    }

    fn read_scores(&mut self, scores: &Value) -> Result<Vec<i64>, PlayError> {
        let all = scores.as_array().filter(|all| all.len() == self.seats);
        all.and_then(|all| all.iter().map(integer).collect()).ok_or_else(|| {
            let wanted = cause!(
                "wanted-scores",
                "a list of {seats} integers, one for each seat that plays",
                seats = self.seats
            );
            self.nonsense("scores", wanted, scores)
        })
    }

    fn ask(&mut self, request: &str) -> Result<Reply, PlayError> {
        let reply = match self.program.ask(request.as_bytes()) {
            Ok(reply) => serde_json::from_slice::<Reply>(reply),
            Err(Failure::Host(fault)) => return Err(fault.into()),
            Err(Failure::Crash(reason, why)) => return Err(self.crash(reason, *why)),
        };
        match reply {
            Ok(Reply { fault: Some((function, problem)), .. }) => {
                let (function, problem) = (quoted(&function, 20), quoted(&problem, 300));
                let problem = cause!(
                    "reply-not-json",
                    "what {function} returns is not JSON: {problem}",
                    function = function.as_str(),
                    problem = Cause::said(problem)
                );
                Err(self.fault(&function, problem))
            }
            Ok(reply) => Ok(reply),
            Err(error) => {
                let problem = cause!(
                    "reply-unreadable",
                    "the rules' reply cannot be read: {error}",
                    error = error.to_string()
                );
                Err(self.report(Diagnostic::new(self.package.rules_file(), 0, problem).into()))
            }
        }
    }

    #[cold]
    fn crash(&mut self, reason: Reason, why: Explanation) -> PlayError {
        let message = match reason {
            Reason::OutOfFuel => cause!(
                "rules-fuel",
                "the rules ran out of fuel: look for an endless loop, or raise rules_fuel in \
                 game.toml"
            ),
            Reason::Exit => cause!("rules-exit", "the rules called exit"),
            _ => Cause::said(why.message),
        };
        let place = match why.frames.first() {
            Some(frame) => Diagnostic {
                column: frame.column,
                ..Diagnostic::new(&frame.file, frame.line, message)
            },
            None => Diagnostic::new(self.package.rules_file(), 0, message),
        };
        let calls = || why.backtrace.iter().map(|call| format!("  in {call}\n")).collect();
        let traceback =
            if why.traceback.is_empty() && why.frames.len() != 1 { calls() } else { why.traceback };
        self.report(GameFault { traceback, ..place.into() })
    }

    fn nonsense(&mut self, function: &str, wanted: Cause, given: &Value) -> PlayError {
        let given = quoted(&given.to_string(), 80);
        let problem = cause!(
            "must-return",
            "{function} must return {wanted}, not {given}",
            function,
            wanted,
            given
        );
        self.fault(function, problem)
    }

    /// A fault of one of the rules' functions.
    #[cold]
    pub fn fault(&mut self, function: &str, message: Cause) -> PlayError {
        self.report(self.package.fault_in(function, message).into())
    }

    fn report(&mut self, fault: GameFault) -> PlayError {
        let heading = if self.steps == 0 { "No turn was played." } else { "The actions, by seat:" };
        let game = format!("{} {heading}\n{}", self.heading, latest(&self.actions));
        GameFault { game, printed: latest(&self.program.printed()), ..fault }.into()
    }
}

pub fn latest(lines: &str) -> String {
    match lines.ceil_char_boundary(lines.len().saturating_sub(MOST_REPORTED_BYTES)) {
        0 => lines.to_owned(),
        cut => format!("...{}", &lines[cut..]),
    }
}
