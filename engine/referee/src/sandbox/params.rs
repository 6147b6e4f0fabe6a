//! Numbers that a bot's author tunes from the command line.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Number;

/// The values of a bot's parameters, by name.
pub type Params = BTreeMap<String, Number>;

const MOST_NAME_BYTES: usize = 64;
const MOST_NOTED: usize = 256;

/// A bot's parameters, and the names that it has asked for in all its games.
#[derive(Default)]
pub struct Tuning {
    pub given: Params,
    asked: Mutex<BTreeSet<String>>,
}

impl Tuning {
    pub fn new(given: Params) -> Tuning {
        Tuning { given, ..Tuning::default() }
    }

    pub fn ask(&self, name: &[u8]) -> Option<f64> {
        let name = str::from_utf8(name).ok().filter(|name| name.len() <= MOST_NAME_BYTES)?;
        let (value, mut asked) = (self.given.get(name), self.asked());
        if !asked.contains(name) && (value.is_some() || asked.len() < MOST_NOTED) {
            asked.insert(name.to_owned());
        }
        value?.as_f64()
    }

    pub fn asked(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
