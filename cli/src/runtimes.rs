//! Compiling a script's runtime in front of the user.

use std::sync::{Mutex, PoisonError};

use stallmanite_referee::{HostFault, Referee, ScriptLanguage};

use crate::terminal;

/// If the module is the first script of its language on this machine, explains the wait.
pub fn prepare_for(module: &[u8], referee: &Referee) -> Result<(), HostFault> {
    ScriptLanguage::of_module(module).map_or(Ok(()), |language| prepare(language, referee))
}

pub fn prepare(language: ScriptLanguage, referee: &Referee) -> Result<(), HostFault> {
    // Of threads that check hand-ins, only the first speaks.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    if referee.is_prepared(language) {
        return Ok(());
    }
    terminal::remark(format!(
        "Compiling the {language} runtime for this machine. This happens once."
    ));
    let spinner = terminal::spinner("It can take a minute".into());
    let prepared = referee.prepare(language);
    spinner.finish_and_clear();
    prepared
}
