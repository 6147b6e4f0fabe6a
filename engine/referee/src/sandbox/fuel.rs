//! The fuel that a bot has left, whoever counts it.

use wasmtime::{AsContextMut, Result, Val};

use super::Host;

#[inline]
pub fn left(mut store: impl AsContextMut<Data = Host>) -> Result<u64> {
    let store = store.as_context_mut();
    match store.data().fuel {
        Some(global) => {
            let owed = store.data().owed;
            Ok((global.get(store).unwrap_i64().max(0) as u64).saturating_sub(owed))
        }
        None => store.get_fuel(),
    }
}

/// The store must have its instance.
#[inline]
pub fn set(mut store: impl AsContextMut<Data = Host>, fuel: u64) -> Result<()> {
    let mut store = store.as_context_mut();
    store.data_mut().owed = 0;
    match store.data().fuel {
        Some(global) => global.set(store, Val::I64(fuel as i64)),
        None => store.set_fuel(fuel),
    }
}
