//! `stallmanite._native`. `python/stallmanite/_native.pyi` has its types.

mod encoding;
mod game;
mod playing;
mod sdk;
mod values;
mod vector;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use stallmanite::library;
use stallmanite_referee::Compiler;

/// How long a call goes on without looking for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

pyo3::create_exception!(
    stallmanite,
    Error,
    PyRuntimeError,
    "A game or a command could not be finished."
);
pyo3::create_exception!(stallmanite, IllegalAction, PyValueError, "An action is not allowed now.");

fn failed(error: impl Display) -> PyErr {
    Error::new_err(format!("{error:#}"))
}

fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

/// Does work that may compile for a minute. After Ctrl-C, it goes on by itself into the cache.
fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (done, answer) = mpsc::channel();
    std::thread::Builder::new().stack_size(8 << 20).spawn(move || done.send(work()).ok())?;
    py.detach(move || {
        loop {
            match answer.recv_timeout(GLANCE) {
                Ok(made) => return Ok(made),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(RecvTimeoutError::Disconnected) => return Err(failed("the referee panicked")),
            }
        }
    })
}

/// The program, on a thread with as much stack as a program has on Linux.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    interruptibly(py, || stallmanite::stallmanite(arguments))
}

#[pyfunction]
fn native_play(arguments: Vec<OsString>) -> Option<String> {
    library::native_play(arguments).map(|request| request.to_string())
}

#[pyfunction]
fn set_compiler(program: PathBuf, arguments: Vec<OsString>) {
    Compiler::set_this_program(program, arguments);
}

#[pyfunction]
fn python_source(bot: OsString) -> PyResult<(String, PathBuf)> {
    library::python_source(bot).map_err(refused)
}

#[pyfunction]
fn files_of(bot: PathBuf) -> PyResult<Vec<(String, Vec<u8>)>> {
    library::files_of(&bot).map_err(refused)
}

#[pyfunction]
fn is_a_bot(file: PathBuf) -> bool {
    library::is_a_bot(&file)
}

#[pyfunction]
fn random_seed() -> u64 {
    library::random_seed()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error, IllegalAction, encoding::Encoding, files_of, game::Bot, game::Rules, is_a_bot, main,
        native_play, playing::Match, playing::Outcome, python_source, random_seed, sdk::Guest,
        sdk::call, sdk::describe, set_compiler, values::Native, values::set_types, vector::Batch,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
