//! Where a bot's fuel went.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use wasmparser::{KnownCustom, Name, Parser, Payload};

use crate::metering::Metering;
use crate::sandbox::{Profiler, Subject, plain_name};
use crate::{Entrant, HostFault, Mismatch, Referee, Replay, ScriptLanguage, VerifyError};

/// The fuel that one module was billed in one game, at all its seats, leaving out a tie-break.
///
/// Its names are the bot's own text: escape them before they reach a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// All of it, which is the sum of the functions' own.
    pub fuel: u64,
    /// The turns that it was asked to play.
    pub turns: u64,
    /// False for a module that does not name its functions.
    pub has_names: bool,
    /// Those that used most by themselves come first.
    pub functions: Vec<FunctionFuel>,
    /// Each stack of calls, the outermost first, and what its innermost used by itself.
    #[serde(skip)]
    pub stacks: BTreeMap<Vec<String>, u64>,
}

/// One line of a [`Profile`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionFuel {
    /// The function's, or in brackets what else the fuel went to.
    pub name: String,
    /// What it used by itself, with its host calls, and in a script with its library calls.
    #[serde(rename = "self")]
    pub own: u64,
    /// That, and what the functions that it called used.
    pub total: u64,
}

impl Referee {
    /// Plays a replay's game again with one of its modules, and counts that one's fuel by function.
    /// The other seats repeat their recorded actions. It blocks while compiling.
    pub fn profile(&self, replay: &Replay, module: &[u8]) -> Result<Profile, VerifyError> {
        if replay.versions().metering != Metering::CURRENT.version {
            return Err(
                Mismatch("the game was metered by another release: play it again".into()).into()
            );
        }
        let bot = self
            .check_for_replay(module, replay)
            .and_then(|_| self.loader.compile_profiled(module));
        let bot = bot.map_err(|error| HostFault::during("compiling for a profile", error))?;
        let record = self.play_again(replay, &[Entrant { name: String::new(), bot }], false)?;
        Ok(Profile::of(&record.profilers, module))
    }

    /// Compiles the runtime that [`Referee::profile`] needs for a language, unless that is done.
    pub fn prepare_to_profile(&self, language: ScriptLanguage) -> Result<(), HostFault> {
        match self.is_prepared_to_profile(language) {
            true => Ok(()),
            false => self.loader.profiled_runtimes().load(language.runtime()).map(drop),
        }
    }

    /// Whether [`Referee::profile`] has the runtime that it needs for a script. That is not the one
    /// of ordinary games, and takes as long to compile.
    pub fn is_prepared_to_profile(&self, language: ScriptLanguage) -> bool {
        self.loader.profiled_runtimes().has(language.runtime())
    }
}

impl Profile {
    fn of(seats: &[Profiler], module: &[u8]) -> Profile {
        let names = function_names(module);
        let name = |subject: &Subject| match subject {
            Subject::Turn => "(the turn)".to_owned(),
            Subject::LostTurn => "(unused in lost turns)".to_owned(),
            Subject::Function(index) => {
                names.get(index).map_or_else(|| format!("function {index}"), |it| plain_name(it))
            }
            Subject::Named(name) => name.clone(),
        };
        let has_names = !names.is_empty() || ScriptLanguage::of_module(module).is_some();
        let mut profile = Profile { has_names, ..Profile::default() };
        let mut functions = HashMap::<&Subject, FunctionFuel>::new();
        for seat in seats {
            (profile.fuel, profile.turns) = (profile.fuel + seat.spent, profile.turns + seat.turns);
            let names: Vec<_> = seat.counts.iter().map(|count| name(&count.subject)).collect();
            for (count, name) in seat.counts.iter().zip(&names) {
                let line = functions.entry(&count.subject).or_default();
                *line = FunctionFuel {
                    name: name.clone(),
                    own: line.own + count.own,
                    total: line.total + count.total,
                };
            }
            for stack in seat.stacks.iter().filter(|stack| stack.fuel > 0) {
                let outwards = std::iter::successors(Some(stack), |it| {
                    (it.subject != 0).then(|| &seat.stacks[it.parent])
                });
                let mut calls: Vec<_> = outwards.map(|it| names[it.subject].clone()).collect();
                calls.reverse();
                *profile.stacks.entry(calls).or_default() += stack.fuel;
            }
        }
        profile.functions.extend(functions.into_values().filter(|line| line.total > 0));
        profile.functions.sort_by(|a, b| (b.own, b.total, &a.name).cmp(&(a.own, a.total, &b.name)));
        profile
    }
}

fn function_names(module: &[u8]) -> HashMap<u32, &str> {
    let mut found = HashMap::new();
    for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
        let Payload::CustomSection(section) = payload else { continue };
        let KnownCustom::Name(parts) = section.as_known() else { continue };
        for part in parts.map_while(Result::ok) {
            let Name::Function(names) = part else { continue };
            found.extend(names.into_iter().map_while(Result::ok).map(|it| (it.index, it.name)));
        }
    }
    found
}
