//! Rules in the sandbox that keep a model beside their game, and answer the probes of docs/json-abi.md.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::{Script, ScriptLanguage};

use crate::error::quoted;
use crate::package::Package;
use crate::sandbox::{Explanation, Failure, Program, Setup};
use crate::{Bot, Diagnostic, GameFault, PlayError, Reason, Stream};

/// No file of a package is likely to start so.
const PREFIX: &str = "stallmanite_";

/// The rules' module with what answers probes. Compiled rules have that in themselves, or lack it.
pub fn module(package: &Package) -> Vec<u8> {
    let Some(language) = ScriptLanguage::of_file(package.rules_file()) else {
        return package.rules_module();
    };
    let wrappers = [
        ("probe.py", include_str!("probe.py")),
        ("probe.js", include_str!("probe.js")),
        ("chance.js", include_str!("chance.js")),
    ];
    let wrappers = wrappers.map(|(name, text)| (format!("{PREFIX}{name}"), text.into()));
    let own = package.library().map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
    let main = format!("{PREFIX}probe.{}", language.extension());
    Script::new(language, &main, own.chain(wrappers)).to_module()
}

/// One of the two functions of a forward model.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    Copy,
    FromView,
}

impl Function {
    /// As the package's language spells it.
    pub fn name(self, package: &Package) -> &'static str {
        let extension = ScriptLanguage::of_file(package.rules_file()).map(|it| it.extension());
        match (self, extension) {
            (Function::Copy, None) => "clone",
            (Function::Copy, _) => "copy",
            (Function::FromView, Some("js")) => "fromView",
            (Function::FromView, _) => "from_view",
        }
    }
}

/// All that can be seen of a game or a model.
#[derive(Deserialize)]
pub struct Look {
    pub to_move: Vec<usize>,
    pub views: Vec<Box<RawValue>>,
    pub scores: Value,
    /// Whether the probe drew on chance.
    #[serde(default)]
    pub drew: bool,
    /// In a script, what has become of the view that `from_view` was last given.
    pub given: Option<Box<RawValue>>,
}

impl Look {
    pub fn view(&self, seat: usize) -> Option<&RawValue> {
        Some(self.views.get(self.to_move.iter().position(|&it| it == seat)?)?)
    }
}

pub struct Probe<'a> {
    package: &'a Package,
    program: Program<'a>,
    is_script: bool,
    /// What is being tested, and so is blamed for a crash.
    function: Function,
    /// The functions that the rules have.
    pub has: Vec<Function>,
}

impl<'a> Probe<'a> {
    /// With no `settings`, a script starts no game, as in a bot.
    pub fn start(
        package: &'a Package,
        (rules, setup): (&'a Bot, &'a Setup),
        function: Function,
        (seed, seats, settings): (u64, usize, Option<&Map<String, Value>>),
    ) -> Result<Probe<'a>, PlayError> {
        let stream =
            |name: &str| Stream::new(seed, if name == "bot" { "game" } else { "game/wasi" });
        let (program, is_script) = (Program::new(rules, setup, stream), rules.script.is_some());
        let mut probe = Probe { package, program, is_script, function, has: Vec::new() };
        let request = json!({"start": {"seats": seats, "settings": settings}}).to_string();
        if is_script {
            probe.has = probe.ask(&request)?;
        } else if probe.ask::<Value>(&request)?["takes_probes"] == true {
            probe.has = vec![Function::Copy, Function::FromView];
        }
        Ok(probe)
    }

    pub fn fuel(&self) -> u64 {
        self.program.fuel
    }

    /// Only `step` uses chance up: what any other probe draws is drawn again.
    pub fn probe(&mut self, what: &str, with: Option<&str>) -> Result<Look, PlayError> {
        let with = with.map(|json| format!(r#","with":{json}"#)).unwrap_or_default();
        let request = match self.is_script {
            true => format!(r#"{{"step":{{"0":{{"do":"{what}"{with}}}}}}}"#),
            false => format!(r#"{{"probe":{{"do":"{what}"{with}}}}}"#),
        };
        let before = self.program.chance();
        let look: Look = self.ask(&request)?;
        let drew = look.drew || self.program.chance() != before;
        if what != "step" {
            self.program.rewind(before);
        }
        Ok(Look { drew, ..look })
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &str) -> Result<T, PlayError> {
        #[derive(Deserialize)]
        struct Wrapped<T> {
            views: Option<(T,)>,
            fault: Option<(String, String)>,
        }
        let answer = match self.program.ask(request.as_bytes()) {
            Ok(reply) if self.is_script => match serde_json::from_slice(reply) {
                Ok(Wrapped { views: Some((answer,)), .. }) => Ok(answer),
                Ok(Wrapped { fault, .. }) => Err(fault.unwrap_or_default().1),
                Err(error) => Err(error.to_string()),
            },
            Ok(reply) => serde_json::from_slice(reply).map_err(|error| error.to_string()),
            Err(Failure::Host(fault)) => return Err(fault.into()),
            Err(Failure::Crash(reason, why)) => return Err(self.crash(reason, *why)),
        };
        answer.map_err(|problem| self.failure(&problem).into())
    }

    fn crash(&mut self, reason: Reason, why: Explanation) -> PlayError {
        let is_endless = reason == Reason::OutOfFuel;
        let mut fault = self.failure(if is_endless {
            "it ran out of fuel: look for an endless loop, or search less"
        } else {
            &why.message
        });
        if let Some(frame) = why.frames.iter().find(|frame| !frame.file.contains(PREFIX)) {
            fault.place = Diagnostic::new(&frame.file, frame.line, fault.place.message);
        }
        fault.into()
    }

    fn failure(&mut self, problem: &str) -> GameFault {
        let function = self.function.name(self.package);
        self.fault(cause!(
            "model-fails",
            "{function}, or the game that it returns, fails: {problem}. Only bots that search use it, \
             so mend it or delete it",
            function,
            problem = Cause::said(quoted(problem, 300))
        ))
    }

    /// A fault of the function that is being tested.
    pub fn fault(&mut self, problem: Cause) -> GameFault {
        let place = self.package.fault_in(self.function.name(self.package), problem);
        GameFault {
            printed: crate::package::instance::latest(&self.program.printed()),
            ..place.into()
        }
    }
}
