use stallmanite_rules::conveyor::Action;
use wasmtime::{Caller, Linker, Result};

use crate::sandbox::{Abi, Call, Host, watch};

const MODULE: &str = "stallmanite_conveyor_v1";

pub static ABI: Abi = Abi { name: "conveyor", module: MODULE, link };

fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "watch", watch)?
        .func_wrap(MODULE, "act", act)?
        .func_wrap(MODULE, "mark", mark)?;
    Ok(())
}

fn act(mut caller: Caller<Host>, code: i32) -> Result<()> {
    Call::run(&mut caller, |call| {
        call.host.answer.clear();
        call.host.answer.push(Action::from_code(code).unwrap_or_default().code());
        Ok(())
    })
}

/// The action that [`act`] left as a turn's answer.
#[inline]
pub fn action(answer: &[u8]) -> Action {
    answer.first().and_then(|&code| Action::from_code(code.into())).unwrap_or_default()
}

fn mark(
    mut caller: Caller<Host>,
    x: i32,
    y: i32,
    colour: u32,
    text: u32,
    length: u32,
) -> Result<()> {
    Call::run(&mut caller, |call| {
        call.work = call.host.log.mark(x, y, colour, call.memory.read(text, length)?);
        Ok(())
    })
}
