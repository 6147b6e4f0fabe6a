//! A package's own way to turn views into numbers. Like its rules, it runs in the sandbox.

use self_cell::self_cell;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use serde_json::value::RawValue;
use stallmanite_cause::Cause;
use stallmanite_scripts::{Script, ScriptLanguage};

use super::check::own_settings;
use crate::sandbox::{Failure, Program, Setup};
use crate::{Bot, Diagnostic, GameFault, PlayError, Settings, Stream};

const MAIN: &str = "stallmanite_encoder.py";

self_cell! {
    struct Running {
        owner: (Bot, Setup),
        #[not_covariant]
        dependent: Program,
    }
}

/// It answers for every game that has the same settings.
pub struct Encoder {
    running: Running,
    /// The JSON of each action, by its number.
    pub actions: Vec<Box<RawValue>>,
}

// SAFETY: every clone of its `Rc`s is inside it, and no call into the sandbox outlasts a request.
unsafe impl Send for Encoder {}

/// A view as numbers.
pub struct Encoded {
    /// Little-endian `f32`s.
    pub bytes: Vec<u8>,
    /// As numpy has it.
    pub shape: Vec<usize>,
    /// The numbers of the actions that are allowed; `None` if all are.
    pub legal: Option<Vec<usize>>,
}

impl Encoder {
    /// `None` unless the game is a package with an `encode`.
    pub fn of(settings: &Settings) -> Result<Option<Encoder>, PlayError> {
        let game = settings.description();
        let Some((package, rules)) = game.package().zip(game.rules().as_package()) else {
            return Ok(None);
        };
        let python = ScriptLanguage::of_file(MAIN).expect("it is Python");
        if !package.library().any(|(path, _)| ["game.py", "lib/encoding.py"].contains(&path)) {
            return Ok(None);
        }
        let files = package.library().map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
        let files = files.chain([(MAIN.to_owned(), include_bytes!("encoder.py").to_vec())]);
        let (bot, setup) = rules.beside_rules(&Script::new(python, MAIN, files).to_module())?;
        let mut running = Running::new((bot, setup.clone()), |(bot, setup)| {
            Program::new(bot, setup, |name| Stream::new(0, name))
        });
        let start = json!({"start": {"seats": 1, "settings": own_settings(settings)}});
        let actions: Option<_> = ask(&mut running, start.to_string().as_bytes())?;
        Ok(actions.map(|actions| Encoder { running, actions }))
    }

    /// `view` is JSON. After an error it must not be asked again.
    pub fn encode(&mut self, view: &[u8]) -> Result<Encoded, PlayError> {
        let request = [br#"{"step":{"0":"#, view, b"}}"].concat();
        let (digits, shape, legal): (String, _, Option<Vec<usize>>) =
            ask(&mut self.running, &request)?;
        if let Some(stray) = legal.iter().flatten().find(|&&it| it >= self.actions.len()) {
            return Err(fault(
                MAIN,
                0,
                format!("legal gives {stray}, which is no action's number"),
            ));
        }
        let bytes = hex::decode(digits).map_err(|error| fault(MAIN, 0, error.to_string()))?;
        Ok(Encoded { bytes, shape, legal })
    }
}

fn ask<T: DeserializeOwned>(running: &mut Running, request: &[u8]) -> Result<T, PlayError> {
    #[derive(Deserialize)]
    struct Reply<T> {
        views: Option<(T,)>,
        fault: Option<(String, String)>,
    }
    running.with_dependent_mut(|_, program| {
        match program.ask(request).map(serde_json::from_slice) {
            Ok(Ok(Reply { views: Some((answer,)), .. })) => Ok(answer),
            Ok(Ok(Reply { fault: problem, .. })) => {
                Err(fault(MAIN, 0, problem.unwrap_or_default().1))
            }
            Ok(Err(_)) => Err(fault(MAIN, 0, "legal must give a list of actions' numbers".into())),
            Err(Failure::Host(fault)) => Err(fault.into()),
            Err(Failure::Crash(_, why)) => {
                let place = why.frames.iter().find(|frame| frame.file != MAIN);
                let (file, line) = place.map_or((MAIN, 0), |frame| (&frame.file, frame.line));
                Err(fault(file, line, why.message.clone()))
            }
        }
    })
}

fn fault(file: &str, line: u32, problem: String) -> PlayError {
    let file = if file == MAIN { "the game's encoding" } else { file };
    GameFault::from(Diagnostic::new(file, line, Cause::verbatim(problem))).into()
}
