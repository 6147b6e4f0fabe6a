//! One game that is being played, and what comes of it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use stallmanite::library;
use stallmanite_referee::{Played, Reason, Stepper};

use crate::game::Rules;
use crate::sdk::Guest;
use crate::{GLANCE, failed, interruptibly, refused};

/// Python's borrow keeps threads apart, so the mutex is never locked.
#[pyclass(module = "stallmanite._native")]
pub struct Match(Mutex<Stepper>);

#[pyclass(frozen, module = "stallmanite._native")]
pub struct Outcome {
    played: Played,
    #[pyo3(get)]
    is_unfinished: bool,
}

impl From<Stepper> for Match {
    fn from(stepper: Stepper) -> Match {
        Match(Mutex::new(stepper))
    }
}

impl Match {
    pub fn game(&mut self) -> &mut Stepper {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The caller's seats that act now; `None` once there is nothing more to play.
pub fn to_move(game: &Stepper, plays_tiebreak: bool) -> Option<impl Iterator<Item = usize>> {
    game.to_move().filter(|_| plays_tiebreak || !game.is_tiebreak())
}

#[pymethods]
impl Match {
    #[staticmethod]
    fn replaying(py: Python, file: PathBuf, game: Option<OsString>) -> PyResult<Match> {
        let start = move || anyhow::Ok(Stepper::replaying(&library::replay(&file, game)?)?);
        interruptibly(py, start)?.map(Match::from).map_err(refused)
    }

    #[getter]
    fn rules(&mut self) -> Rules {
        Rules(self.game().fixture().settings.clone())
    }

    #[getter]
    fn turn(&mut self) -> u32 {
        self.game().turn()
    }

    #[getter]
    fn is_tiebreak(&mut self) -> bool {
        self.game().is_tiebreak()
    }

    /// Plays on until some of the caller's seats are to act, and gives them; none at the end.
    fn advance(&mut self, py: Python, plays_tiebreak: bool) -> PyResult<Vec<usize>> {
        let game = self.game();
        let waits_for_bots =
            |game: &Stepper| to_move(game, plays_tiebreak).is_some_and(|it| it.count() == 0);
        while waits_for_bots(game) {
            let began = Instant::now();
            py.detach(|| {
                while waits_for_bots(game) && began.elapsed() < GLANCE {
                    game.step(&[]).map_err(failed)?;
                }
                PyResult::Ok(())
            })?;
            py.check_signals()?;
        }
        Ok(to_move(game, plays_tiebreak).into_iter().flatten().collect())
    }

    fn step(&mut self, py: Python, answers: HashMap<usize, Bound<PyBytes>>) -> PyResult<()> {
        let given: [_; 8] = std::array::from_fn(|seat| Some(Ok(answers.get(&seat)?.as_bytes())));
        let game = self.game();
        py.detach(|| game.step(&given)).map_err(failed)
    }

    fn view<'py>(&mut self, py: Python<'py>, seat: usize) -> Bound<'py, PyBytes> {
        self.game().view(seat, |view| PyBytes::new(py, view))
    }

    fn objection(&mut self, seat: usize) -> Option<String> {
        self.game().objection(seat)
    }

    fn score(&mut self, seat: usize) -> i64 {
        self.game().score(seat)
    }

    fn position(&mut self) -> String {
        Box::<str>::from(self.game().position()).into()
    }

    fn guest(&mut self, seat: usize) -> Guest {
        let game = self.game();
        Guest::new(game.chance(seat), &game.fixture().settings)
    }

    /// In a recorded game: why a seat lost its next turn, if it did.
    fn recorded_loss(&mut self, seat: usize) -> PyResult<Option<&'static str>> {
        Ok(self.game().is_recorded(seat, &[]).map_err(failed)?.err().map(Reason::name))
    }

    fn is_recorded(&mut self, seat: usize, answer: &[u8]) -> PyResult<bool> {
        Ok(self.game().is_recorded(seat, answer).map_err(failed)? == Ok(true))
    }

    fn outcome(&mut self) -> Outcome {
        let game = self.game();
        Outcome { played: game.played(), is_unfinished: game.to_move().is_some() }
    }
}

#[pymethods]
impl Outcome {
    /// As `play --json` prints it.
    fn result(&self) -> PyResult<String> {
        let mut result = serde_json::to_value(self.played.replay.result()).map_err(failed)?;
        if !self.played.crashes.is_empty() {
            result["crashes"] = serde_json::to_value(&self.played.crashes).map_err(failed)?;
        }
        Ok(result.to_string())
    }

    fn journals(&self) -> PyResult<String> {
        serde_json::to_string(&self.played.journals).map_err(failed)
    }

    fn replay(&self) -> Vec<u8> {
        self.played.replay.to_bytes()
    }

    fn report(&self) -> PyResult<String> {
        library::plain_report(&self.played).map_err(failed)
    }

    fn page(&self, py: Python) -> PyResult<String> {
        py.detach(|| stallmanite_viewer::standalone(&self.played, self.is_unfinished))
            .map_err(failed)
    }
}
