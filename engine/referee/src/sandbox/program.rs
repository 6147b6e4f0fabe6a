//! A module that runs by itself, at no table.

use std::cell::RefCell;
use std::rc::Rc;

use super::runner::{Explanation, Runner, Stop};
use super::{Bot, Host, Setup, fuel, on_bot_stack};
use crate::{Diagnostic, HostFault, Reason, Stream, TurnLog};

/// A module that answers requests, each on a turn's fuel. It must not be asked again once it has
/// failed.
pub struct Program<'a> {
    runner: Runner<'a>,
    /// Over all its requests, with one that failed.
    pub fuel: u64,
    /// The turn under which what it prints is logged.
    pub turn: u32,
}

/// Why a request has no answer.
pub enum Failure {
    Crash(Reason, Box<Explanation>),
    Host(HostFault),
}

impl<'a> Program<'a> {
    /// `stream` gives the streams that a seat would have as `bot` and `wasi`.
    pub fn new(bot: &'a Bot, setup: &'a Setup, stream: impl Fn(&str) -> Stream) -> Program<'a> {
        let view = Rc::new(RefCell::new(setup.opening_view.clone()));
        let host = Host::new(0, &bot.limits(&setup.limits), stream, view, true);
        Program { runner: Runner::new(bot, setup, host), fuel: 0, turn: 0 }
    }

    /// The module gets `request` as its view.
    pub fn ask(&mut self, request: &[u8]) -> Result<&[u8], Failure> {
        request.clone_into(&mut self.runner.host().view.borrow_mut());
        self.fuel += self.run(|runner| runner.play(0..0))?;
        Ok(&self.runner.host().answer)
    }

    /// All that it has printed.
    pub fn printed(&mut self) -> String {
        self.runner.host().log.turns.iter().map(|log| log.text.as_str()).collect()
    }

    pub fn take_log(&mut self) -> Vec<TurnLog> {
        std::mem::take(&mut self.runner.host().log.turns)
    }

    /// How far it has drawn from its two streams.
    pub fn chance(&mut self) -> [Stream; 2] {
        let host = self.runner.host();
        [host.random.clone(), host.wasi_random.clone()]
    }

    /// Goes back to an earlier [`Program::chance`].
    pub fn rewind(&mut self, to: [Stream; 2]) {
        let host = self.runner.host();
        [host.random, host.wasi_random] = to;
    }

    fn run<T>(&mut self, work: impl FnOnce(&mut Runner) -> Result<T, Stop>) -> Result<T, Failure> {
        let (runner, used) = (&mut self.runner, &mut self.fuel);
        let result = on_bot_stack(|| {
            work(runner).map_err(|stop| match stop {
                Stop::Host(fault) => Failure::Host(fault),
                Stop::Bot(crash) => {
                    let left = match crash.fault.reason {
                        Reason::OutOfFuel => 0,
                        _ => fuel::left(&mut runner.store).unwrap_or(0),
                    };
                    *used += runner.limits.fuel.saturating_sub(left);
                    Failure::Crash(crash.fault.reason, Box::new(runner.explain_crash(&crash)))
                }
            })
        });
        self.runner.host().log.end_turn(self.turn);
        result.map_err(Failure::Host)?
    }
}

/// What came of trying a bot's start-up.
pub struct StartUp {
    pub output: String,
    pub failure: Option<(Reason, Explanation)>,
    pub warnings: Vec<Diagnostic>,
}

pub fn try_start_up(bot: &Bot, setup: &Setup) -> Result<StartUp, HostFault> {
    let mut program = Program::new(bot, setup, |name| Stream::new(0, name));
    let failure = match program.run(|runner| runner.start_up()) {
        Ok(()) => None,
        Err(Failure::Host(fault)) => return Err(fault),
        Err(Failure::Crash(reason, why)) => Some((reason, *why)),
    };
    let output = program.printed();
    let warn = || on_bot_stack(|| program.runner.script_warnings());
    let warnings = failure.is_none().then(warn).transpose()?.unwrap_or_default();
    Ok(StartUp { output, failure, warnings })
}
