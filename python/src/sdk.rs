//! The SDK outside the sandbox: the bridge's calls, answered by the Rust SDK's stand-in for the host.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use stallmanite_bridge as _;
use stallmanite_referee::{Registry, Settings, Stream};

use crate::values::{LOANS, RAISED, Value};
use crate::{failed, refused};

/// How a call ended, as `languages/shared/bridge.h` numbers it.
const RETURNED: u32 = 0;
const TYPE_ERROR: u32 = 1;
const VALUE_ERROR: u32 = 2;

unsafe extern "C-unwind" {
    safe fn bridge_describe() -> Value;
    fn bridge_call(call: usize, arguments: *const Value, out: &mut Value) -> u32;
    fn bridge_settings(view: *const u8, length: usize);
}

/// It stays 0, which has the bridge read settings from the view that it was last given, if any.
#[unsafe(export_name = "script_salt")]
static SALT: u32 = 0;

thread_local! {
    static IS_IN_TURN: Cell<bool> = const { Cell::new(false) };
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Each built-in game's first view, under its default settings.
static OPENINGS: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let settings = |game| Settings::new(game, &Default::default()).expect("the defaults are valid");
    Registry::built_in()
        .games()
        .iter()
        .map(|game| (game.name(), settings(game).opening_view().to_vec()))
        .collect()
});

/// `[types, calls, constants]`. The constants need no types.
#[pyfunction]
pub fn describe() -> Py<PyAny> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_IN_CALL.get() {
                usual(info);
            }
        }));
    });
    bridge_describe().owned().unbind()
}

/// `address` comes from [`describe`], and there is one argument for each of its parameters.
#[pyfunction]
pub fn call(
    address: usize,
    game: &str,
    name: &str,
    arguments: &Bound<PyTuple>,
) -> PyResult<Py<PyAny>> {
    // A bot that asks for a setting as it is imported, before any game, gets the default.
    let opening = OPENINGS.iter().find(|(name, _)| *name == game && !IS_IN_TURN.get());
    let opening = opening.map_or(&[][..], |(_, view)| view);
    let values = Vec::from_iter(arguments.iter().map(|it| Value::lent(&it)));
    let (lent, was_in_call, mut out) =
        (LOANS.with_borrow(Vec::len), IS_IN_CALL.replace(true), Value::default());
    // SAFETY: the opening lasts for ever, the tuple keeps the values alive, and `_sdk.py` keeps the rest.
    let ending = panic::catch_unwind(AssertUnwindSafe(|| unsafe {
        bridge_settings(opening.as_ptr(), opening.len());
        bridge_call(address, values.as_ptr(), &mut out)
    }));
    IS_IN_CALL.set(was_in_call);
    drop(LOANS.with_borrow_mut(|loans| loans.split_off(lent)));
    let result = match ending {
        Ok(RETURNED) => Ok(out.owned().unbind()),
        Ok(TYPE_ERROR) => Err(PyTypeError::new_err(format!("{name}(): {}", out.owned()))),
        Ok(VALUE_ERROR) => Err(refused(format!("{name}(): {}", out.owned()))),
        Ok(_) => Err(failed(format!("{name}() failed"))),
        Err(panic) => Err(match panic.downcast_ref::<String>() {
            Some(bad_call) => refused(format!("{name}(): {bad_call}")),
            None => failed(format!(
                "{name}() answers only during a turn of its game: give your bot to stallmanite.play"
            )),
        }),
    };
    RAISED.take().map_or(result, Err)
}

/// What the host keeps for one seat through one game.
#[pyclass(unsendable, module = "stallmanite._native")]
pub struct Guest {
    account: stallmanite_sdk::__private::Guest,
    abi: &'static str,
    fuel: u64,
}

impl Guest {
    pub fn new(mut chance: Stream, settings: &Settings) -> Guest {
        let account =
            stallmanite_sdk::__private::Guest::new(Box::new(move |bound| chance.below(bound)));
        Guest { account, abi: settings.description().abi(), fuel: settings.limits().fuel }
    }
}

#[pymethods]
impl Guest {
    /// Calls `turn` while the SDK answers from `view`. It gives what that returns, and the answer
    /// that its calls left.
    fn play(&mut self, view: &[u8], turn: &Bound<PyAny>) -> PyResult<(Py<PyAny>, Vec<u8>)> {
        if IS_IN_TURN.replace(true) {
            return Err(failed("a native bot cannot play another game inside its turn"));
        }
        let mut returned = Ok(turn.py().None());
        let answer = self
            .account
            .answer(self.abi, view, self.fuel, || returned = turn.call0().map(Bound::unbind));
        IS_IN_TURN.set(false);
        Ok((returned?, answer))
    }
}

/// The bridge names these imports of the sandbox. `_sdk.py` offers none of the calls that use them.
macro_rules! never_called {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {}
    )*};
}
never_called!(view act request reply bad_call);
