//! A game with its settings, and the bots that are loaded for it.

use std::ffi::OsString;

use pyo3::prelude::*;
use stallmanite::library;
use stallmanite_referee::{Entrant, Fixture, MAX_SEED, PlayError, Settings, Stepper};

use crate::playing::Match;
use crate::{failed, interruptibly, refused};

#[pyclass(frozen, module = "stallmanite._native")]
pub struct Rules(pub Settings);

#[pyclass(frozen, from_py_object, module = "stallmanite._native")]
#[derive(Clone)]
pub struct Bot(Entrant);

/// Who has a seat: a bot in the sandbox, or the caller, under a name.
#[derive(Clone, FromPyObject)]
pub enum Player {
    Sandboxed(Bot),
    Own(String),
}

/// All that starts a game but its seed.
pub struct Table {
    fixture: Fixture,
    own: Vec<Option<String>>,
}

impl Table {
    pub fn new(settings: &Settings, players: Vec<Option<Player>>, keep_journals: bool) -> Table {
        let split = |player| match player {
            Some(Player::Sandboxed(Bot(entrant))) => (Some(entrant), None),
            Some(Player::Own(name)) => (None, Some(name)),
            None => (None, None),
        };
        let (seats, own) = players.into_iter().map(split).unzip();
        Table {
            fixture: Fixture { settings: settings.clone(), seed: 0, seats, keep_journals },
            own,
        }
    }

    pub fn start(&self, seed: u64) -> Result<Stepper, PlayError> {
        Stepper::new(Fixture { seed, ..self.fixture.clone() }, self.own.clone())
    }
}

pub fn read_seed(seed: &Bound<PyAny>) -> PyResult<u64> {
    let read = seed.extract().ok().filter(|&seed| seed <= MAX_SEED);
    read.ok_or_else(|| {
        refused(format!("a seed is a whole number from 0 to {MAX_SEED}, not {seed:?}"))
    })
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python, game: OsString, settings: &str) -> PyResult<Rules> {
        let changes = serde_json::from_str(settings).map_err(refused)?;
        interruptibly(py, move || library::settings(game, &changes))?.map(Rules).map_err(refused)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.description().name()
    }

    #[getter]
    fn abi(&self) -> &str {
        self.0.description().abi()
    }

    #[getter]
    fn seats(&self) -> Vec<String> {
        self.0.description().seats().to_vec()
    }

    /// Whether each seat plays a game of its own.
    #[getter]
    fn is_for_one(&self) -> bool {
        self.0.description().manifest().is_some_and(|it| it.seats.len() == 1)
    }

    fn deal(&self, bots: usize) -> PyResult<Vec<Option<usize>>> {
        let (game, seats) = (self.0.description(), self.0.description().seats().len());
        match (1..=seats).contains(&bots) {
            true => Ok(game.deal(bots)),
            false => Err(refused(format!("{game} takes 1 to {seats} bots, not {bots}"))),
        }
    }

    /// The files that a package gives to every bot.
    fn library(&self) -> Vec<(&str, &[u8])> {
        self.0.description().package().map(|it| it.library().collect()).unwrap_or_default()
    }

    fn load(&self, py: Python, bot: OsString) -> PyResult<Bot> {
        let settings = self.0.clone();
        interruptibly(py, move || library::entrant(bot, &settings))?.map(Bot).map_err(refused)
    }

    fn start(
        &self,
        players: Vec<Option<Player>>,
        seed: &Bound<PyAny>,
        keep_logs: bool,
    ) -> PyResult<Match> {
        let (py, seed, table) =
            (seed.py(), read_seed(seed)?, Table::new(&self.0, players, keep_logs));
        py.detach(|| table.start(seed)).map(Match::from).map_err(failed)
    }
}
