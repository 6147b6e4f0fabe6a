//! The host calls of a package's bots, and those of its rules. docs/json-abi.md describes both.

use stallmanite_cause::cause;
use wasmtime::{Caller, Linker, Result};

use super::{action, json};
use crate::sandbox::{Abi, Call, Fault, Host, note_look};

pub static BOT_ABI: Abi = Abi { name: "json", module: "stallmanite_json_v1", link: link_bots };
pub static RULES_ABI: Abi = Abi { name: "rules", module: "stallmanite_rules_v1", link: link_rules };

/// The most bytes in one reply of the rules, counted with no escapes.
const MOST_REPLY_BYTES: usize = 4 << 20;
/// Reading a byte of JSON takes about as long as copying this many.
const PARSING: usize = 40;

fn link_bots(linker: &mut Linker<Host>) -> Result<()> {
    linker.func_wrap(BOT_ABI.module, "view", view)?.func_wrap(BOT_ABI.module, "act", act)?;
    Ok(())
}

fn link_rules(linker: &mut Linker<Host>) -> Result<()> {
    let module = RULES_ABI.module;
    linker.func_wrap(module, "request", view)?.func_wrap(module, "reply", reply)?;
    Ok(())
}

/// Returns the view's length, and copies it if it fits.
fn view(mut caller: Caller<Host>, buffer: u32, capacity: u32) -> Result<u32> {
    note_look(&mut caller)?;
    Call::run(&mut caller, |call| {
        let view = call.host.view.borrow();
        let length = view.len() as u32;
        if length <= capacity {
            call.memory.write(buffer, length)?.copy_from_slice(&view);
            call.work = view.len();
        }
        Ok(length)
    })
}

fn act(mut caller: Caller<Host>, text: u32, length: u32) -> Result<()> {
    Call::run(&mut caller, |call| {
        let clean = match call.host.rules_version {
            1 => action::clean_under_version_1,
            _ => action::clean,
        };
        let action = clean(call.memory.read(text, length)?).map_err(Fault::bad_call)?;
        if call.host.answered + action.len() > action::MOST_BYTES_IN_GAME {
            let most = action::MOST_BYTES_IN_GAME >> 10;
            return Err(Fault::bad_call(cause!(
                "said-actions-size",
                "its actions in this game come to over {most} KiB",
                most
            )));
        }
        call.work = PARSING * length as usize;
        call.host.answer = action.into_bytes();
        Ok(())
    })
}

fn reply(mut caller: Caller<Host>, text: u32, length: u32) -> Result<()> {
    Call::run(&mut caller, |call| {
        let reply = call.memory.read(text, length)?;
        let is_too_large = match reply.len() {
            ..=MOST_REPLY_BYTES => false,
            bytes if bytes > MOST_REPLY_BYTES * json::MOST_ESCAPING => true,
            _ => json::size_past(&String::from_utf8_lossy(reply), MOST_REPLY_BYTES).is_some(),
        };
        if is_too_large {
            let most = MOST_REPLY_BYTES >> 20;
            return Err(Fault::bad_call(cause!(
                "said-views-size",
                "its views or its drawing take over {most} MiB",
                most
            )));
        }
        reply.clone_into(&mut call.host.answer);
        call.work = length as usize;
        Ok(())
    })
}
