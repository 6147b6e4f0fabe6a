//! Asks a runtime where its script was when a turn ended.

use std::fmt;

use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::fields;

use crate::module::rewrite::export;
use crate::sandbox::fault::Fault;
use crate::sandbox::runner::{Explanation, Runner, Stop};
use crate::sandbox::{Host, fuel};
use crate::{Diagnostic, Limits, Reason, Stream};

/// Enough to format a traceback of 1,000 frames.
const FUEL: u64 = 1_000_000_000;
/// The script may have used all of its own.
const SPARE_MEMORY: usize = 16 << 20;
/// Enough to parse all the source that a bot may have.
const WARNINGS_FUEL: u64 = 30_000_000_000;
const WARNINGS_MEMORY: usize = 512 << 20;
const MOST_FRAMES: usize = 24;
const MOST_FIELD_BYTES: usize = 16 << 10;

/// A place in one of the script's own files. A line or column of 0 is unknown.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Empty where no code was running, as at a syntax error.
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Frame { function, file, line, .. } if function.is_empty() => write!(f, "{file}:{line}"),
            Frame { function, file, line, .. } => write!(f, "{function} ({file}:{line})"),
        }
    }
}

impl Runner<'_> {
    pub(in crate::sandbox) fn explain_script(&mut self, fault: &Fault) -> Explanation {
        // Explaining can run the script's code, and a game must be the same without it.
        let limits = Limits { memory: self.limits.memory + SPARE_MEMORY, ..self.limits };
        let view = self.host().view.clone();
        let mut stand_in =
            Host::new(self.host().seat, &limits, |name| Stream::new(0, name), view, false);
        stand_in.metering = self.bot.metering;
        (stand_in.memory, stand_in.fuel) = (self.host().memory, self.host().fuel);
        stand_in.files.clone_from(&self.host().files);
        let host = std::mem::replace(self.host(), stand_in);
        let report = self.report().ok();
        // A call that traps does not leave its count of fuel behind.
        let left = report.as_ref().and_then(|_| fuel::left(&mut self.store).ok()).unwrap_or(0);
        let (report, fuel) = (report.unwrap_or_default(), FUEL.saturating_sub(left));
        *self.host() = host;

        let (headline, traceback, frames) = match &report[..] {
            [headline, traceback, frames @ ..] => (&headline[..], &traceback[..], frames),
            _ => ("", "", &[][..]),
        };
        let frame = |[function, file, line, column]: &[String; 4]| Frame {
            function: function.clone(),
            file: file.clone(),
            line: line.parse().unwrap_or(0),
            column: column.parse().unwrap_or(0),
        };
        let frames: Vec<_> = frames.as_chunks().0.iter().map(frame).collect();
        let (message, traceback) = match fault.reason {
            Reason::Exit => (cause!("said-exit", "it called exit; return from play instead"), ""),
            Reason::Trap if !headline.is_empty() => (Cause::said(headline), traceback),
            _ if fault.message == Cause::default() => {
                (cause!("said-unprintable", "it raised an error that could not be printed"), "")
            }
            _ => (fault.message.clone(), ""),
        };
        let message = message.to_string();
        let backtrace = frames.iter().map(Frame::to_string).collect();
        Explanation { message, traceback: traceback.into(), backtrace, frames, fuel }
    }

    /// What a script that has started may still fail to import. Asking spoils the instance.
    pub(in crate::sandbox) fn script_warnings(&mut self) -> Vec<Diagnostic> {
        if self.bot.script.is_none() || !self.bot.has_folder() {
            return Vec::new();
        }
        self.host().limiter.memory_limit += WARNINGS_MEMORY;
        let fields = self.refuel(WARNINGS_FUEL).and_then(|()| self.fields_from("script_warnings"));
        let warning = |[message, file, line]: &[String; 3]| {
            Diagnostic::new(file, line.parse().unwrap_or(0), Cause::said(message.clone()))
        };
        fields.unwrap_or_default().as_chunks().0.iter().map(warning).collect()
    }

    fn report(&mut self) -> Result<Vec<String>, Stop> {
        self.refuel(FUEL)?;
        let spare_stack = self.call("script_spare_stack", ())?;
        self.set_global(export::STACK_POINTER, spare_stack)?;
        self.fields_from("script_explain")
    }

    fn fields_from(&mut self, export: &str) -> Result<Vec<String>, Stop> {
        let reply = self.call(export, ())?;
        let fields = fields::split(self.reply(reply)?).unwrap_or_default();
        let text = |field: &[u8]| {
            String::from_utf8_lossy(&field[..field.len().min(MOST_FIELD_BYTES)]).into_owned()
        };
        Ok(fields.into_iter().take(2 + 4 * MOST_FRAMES).map(text).collect())
    }
}
