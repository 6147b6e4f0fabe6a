//! Tells a bot's faults from the host's, and explains them.

use stallmanite_cause::{Cause, Part, cause};
use wasmtime::Trap;

use crate::{HostFault, Reason};

/// The error with which a host call ends the bot's turn.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub reason: Reason,
    pub message: Cause,
}

impl Fault {
    #[cold]
    pub fn new(reason: Reason, message: impl Part) -> Fault {
        Fault { reason, message: message.into_cause() }
    }

    #[cold]
    pub fn bad_call(message: impl Part) -> Fault {
        Fault::new(Reason::BadCall, message)
    }

    #[cold]
    pub fn bad_call_of(call: &str, problem: Cause) -> Fault {
        Fault::bad_call(Cause::said(format_args!("{call}: {problem}")))
    }

    #[cold]
    pub fn out_of_fuel() -> Fault {
        Fault::new(
            Reason::OutOfFuel,
            cause!("said-fuel", "it ran out of fuel: look for an endless loop, or search less"),
        )
    }

    pub fn stack() -> Fault {
        Fault::new(
            Reason::Stack,
            cause!(
                "said-stack",
                "it ran out of stack: look for endless recursion or a huge local array"
            ),
        )
    }

    /// What the bot did to cause `error`. Any other error is the host's.
    pub fn behind(error: &wasmtime::Error) -> Result<Fault, HostFault> {
        if let Some(fault) = error.downcast_ref::<Fault>() {
            return Ok(fault.clone());
        }
        let message = match error.downcast_ref::<Trap>() {
            None => return Err(HostFault::during("running a bot", error)),
            Some(Trap::OutOfFuel) => return Ok(Fault::out_of_fuel()),
            Some(Trap::StackOverflow) => return Ok(Fault::stack()),
            Some(Trap::UnreachableCodeReached) => {
                cause!("said-aborted", "it aborted, or reached code marked unreachable")
            }
            Some(Trap::MemoryOutOfBounds) => {
                cause!(
                    "said-address",
                    "it used an address outside its memory: a bad pointer or index"
                )
            }
            Some(Trap::IntegerDivisionByZero) => {
                cause!("said-division", "it divided an integer by zero")
            }
            Some(Trap::IntegerOverflow) => {
                cause!("said-overflow", "an integer division or conversion overflowed")
            }
            Some(Trap::BadConversionToInteger) => {
                cause!("said-nan", "it converted NaN to an integer")
            }
            Some(Trap::TableOutOfBounds | Trap::IndirectCallToNull | Trap::BadSignature) => {
                cause!("said-function-pointer", "it called through a bad function pointer")
            }
            Some(other) => return Ok(Fault::new(Reason::Trap, other.to_string())),
        };
        Ok(Fault::new(Reason::Trap, message))
    }
}
