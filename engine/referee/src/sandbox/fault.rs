//! Tells a bot's faults from the host's, and explains them.

use wasmtime::Trap;

use crate::{HostFault, Reason};

/// The error with which a host call ends the bot's turn.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub reason: Reason,
    pub message: String,
}

impl Fault {
    #[cold]
    pub fn new(reason: Reason, message: impl Into<String>) -> Fault {
        Fault { reason, message: message.into() }
    }

    #[cold]
    pub fn bad_call(message: impl Into<String>) -> Fault {
        Fault::new(Reason::BadCall, message)
    }

    #[cold]
    pub fn out_of_fuel() -> Fault {
        Fault::new(
            Reason::OutOfFuel,
            "it ran out of fuel: look for an endless loop, or search less",
        )
    }

    pub fn stack() -> Fault {
        Fault::new(
            Reason::Stack,
            "it ran out of stack: look for endless recursion or a huge local array",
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
            Some(Trap::UnreachableCodeReached) => "it aborted, or reached code marked unreachable",
            Some(Trap::MemoryOutOfBounds) => {
                "it used an address outside its memory: a bad pointer or index"
            }
            Some(Trap::IntegerDivisionByZero) => "it divided an integer by zero",
            Some(Trap::IntegerOverflow) => "an integer division or conversion overflowed",
            Some(Trap::BadConversionToInteger) => "it converted NaN to an integer",
            Some(Trap::TableOutOfBounds | Trap::IndirectCallToNull | Trap::BadSignature) => {
                "it called through a bad function pointer"
            }
            Some(other) => return Ok(Fault::new(Reason::Trap, other.to_string())),
        };
        Ok(Fault::new(Reason::Trap, message))
    }
}
