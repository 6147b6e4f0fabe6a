//! A native stack so deep that the rewrite's counter always runs out first.

use std::cell::Cell;

use corosensei::stack::DefaultStack;

use crate::module::rewrite::BYTES_PER_SLOT;
use crate::{HostFault, Limits};

/// The part that compiled bots may use. It is address space: only touched pages take memory.
pub const FOR_BOTS: usize = Limits::MAX_STACK as usize * BYTES_PER_SLOT + (8 << 20);
pub const SIZE: usize = FOR_BOTS + (8 << 20);

thread_local! {
    static STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    static IS_ON_IT: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on this thread, but on that stack.
pub fn on_bot_stack<T>(work: impl FnOnce() -> T) -> Result<T, HostFault> {
    struct Leaving;
    impl Drop for Leaving {
        fn drop(&mut self) {
            IS_ON_IT.set(false);
        }
    }

    if IS_ON_IT.replace(true) {
        return Ok(work());
    }
    let _leaving = Leaving;
    let stack = STACK.take().map_or_else(|| DefaultStack::new(SIZE), Ok);
    let mut stack =
        stack.map_err(|error| HostFault::during("reserving a stack for bots", error))?;
    let result = corosensei::on_stack(&mut stack, work);
    STACK.set(Some(stack));
    Ok(result)
}
