//! What an upload's check found, for its author.

use stallmanite_cause::{Cause, cause};

use crate::error::quoted;
use crate::sandbox::{Explanation, StartUp};
use crate::{Bot, CheckError, Diagnostic, Limits, Reason, Refusal};

/// The result of [`Referee::examine`](crate::Referee::examine).
///
/// All its text but the verdict's is the bot's own: escape it before it reaches a page or a terminal.
#[derive(Debug)]
pub struct Examined {
    /// The bot, or why there is none.
    pub verdict: Result<Bot, CheckError>,
    /// Where in a script its start-up failed.
    pub diagnostics: Vec<Diagnostic>,
    /// What does not stop it from starting, and may still lose its turns.
    pub warnings: Vec<Diagnostic>,
    /// What the start-up printed.
    pub output: String,
    /// The language's own traceback, if an error ended a script's start-up.
    pub traceback: String,
}

impl Examined {
    pub(crate) fn failed(error: CheckError) -> Examined {
        let (diagnostics, warnings, output, traceback) = Default::default();
        Examined { verdict: Err(error), diagnostics, warnings, output, traceback }
    }

    /// Refuses a bot that could never play a turn, since its start-up fails.
    pub(crate) fn after(start_up: StartUp, bot: Bot, limits: &Limits) -> Examined {
        let StartUp { output, failure, warnings } = start_up;
        let Some((reason, why)) = failure else {
            let (diagnostics, traceback) = Default::default();
            return Examined { verdict: Ok(bot), diagnostics, warnings, output, traceback };
        };
        let cause = match bot.script {
            Some(_) => script_refusal(reason, &why, limits),
            None => module_refusal(reason, &why, limits),
        };
        let diagnostic = why.frames.into_iter().next().map(|frame| Diagnostic {
            file: frame.file,
            line: frame.line,
            column: frame.column,
            message: Cause::said(why.message),
        });
        let (verdict, diagnostics) = (Err(Refusal(cause).into()), Vec::from_iter(diagnostic));
        Examined { verdict, diagnostics, warnings, output, traceback: why.traceback }
    }
}

fn module_refusal(reason: Reason, why: &Explanation, limits: &Limits) -> Cause {
    let problem = match reason {
        Reason::OutOfFuel => cause!(
            "start-up-fuel",
            "runs out of fuel (it has {fuel}, as a turn does: the setting turn_ms or fuel)",
            fuel = limits.fuel
        ),
        reason => cause!(
            "start-up-fault",
            "fails ({reason}: {message})",
            reason = reason.to_string(),
            message = Cause::said(quoted(&why.message, 300))
        ),
    };
    cause!(
        "start-up",
        "the module's start-up {problem}. Start-up is its start function, _initialize and global \
         constructors",
        problem
    )
}

fn script_refusal(reason: Reason, why: &Explanation, limits: &Limits) -> Cause {
    let problem = match reason {
        Reason::OutOfFuel => cause!(
            "script-start-up-fuel",
            "the script's start-up runs out of fuel (it has {fuel}, and a contest gives more with \
             the setting turn_ms or fuel). Look for an endless loop outside play, which the referee \
             itself calls once a turn, or work out large tables beforehand and load them from a file",
            fuel = limits.script_start_up_fuel()
        ),
        _ => Cause::said(quoted(&why.message.replace('\n', ". "), 1000)),
    };
    let Some(frame) = why.frames.first() else { return problem };
    let file = quoted(&frame.file, 200);
    match frame.line {
        0 => cause!("script-file", "{file}: {problem}", file, problem),
        line => cause!("script-line", "{file}, line {line}: {problem}", file, line, problem),
    }
}
