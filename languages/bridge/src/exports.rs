//! What a language's C code calls.

use crate::call::{Call, Part};
use crate::types::TYPES;
use crate::value::{Error, Give, Object, Value};
use crate::{common, conveyor, diplomacy, exchange};

const PARTS: [Part; 4] = [common::PART, conveyor::PART, diplomacy::PART, exchange::PART];

/// How a call ended. Unless it raised, its result is a value or a message.
#[repr(u32)]
enum Ending {
    Returned,
    TypeError,
    ValueError,
    Raised,
}

fn words(words: &[&str]) -> Value {
    Value::list(words.iter().copied())
}

/// `[types, calls, constants]`, each a list of lists. A call ends with its address, and a type's
/// number is its place.
#[unsafe(no_mangle)]
extern "C" fn bridge_describe() -> Value {
    let types = TYPES.iter().map(|&(module, name, shape, parts)| {
        Value::list([module.give(), name.give(), shape.name().give(), words(parts)])
    });
    let calls = PARTS.iter().flat_map(|part| part.calls).map(|call| {
        let address = std::ptr::from_ref(call).expose_provenance();
        Value::list([call.owner.give(), call.name.give(), words(call.parameters), address.give()])
    });
    let constants = PARTS.iter().flat_map(|part| (part.constants)());
    let constants =
        constants.map(|(module, name, is)| Value::list([module.give(), name.give(), is]));
    Value::list([Value::list(types), Value::list(calls), Value::list(constants)])
}

/// Outside the sandbox, a bad call panics.
///
/// # Safety
///
/// `arguments` holds one value for each of the call's parameters.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn bridge_call(
    call: &Call,
    arguments: *const Value,
    out: &mut Value,
) -> Ending {
    // SAFETY: the caller's promise.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, call.parameters.len()) };
    let ending;
    (ending, *out) = match (call.run)(arguments) {
        Ok(value) => (Ending::Returned, value),
        Err(Error::Wanted(wanted)) => (Ending::TypeError, format!("it needs {wanted}").give()),
        Err(Error::Type(message)) => (Ending::TypeError, message.give()),
        Err(Error::Value(message)) => (Ending::ValueError, message.give()),
        Err(Error::Raised) => return Ending::Raised,
    };
    ending
}

#[unsafe(no_mangle)]
extern "C" fn bridge_drop(object: Option<Box<Object>>) {
    drop(object);
}
