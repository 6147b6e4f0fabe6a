use stallmanite_rules::diplomacy::sheet;
use wasmtime::{Caller, Linker, Result};

use crate::sandbox::{Abi, Call, Fault, Host, watch};

const MODULE: &str = "stallmanite_diplomacy_v1";

pub static ABI: Abi = Abi { name: "diplomacy", module: MODULE, link };

fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker.func_wrap(MODULE, "watch", watch)?.func_wrap(MODULE, "order", order)?;
    Ok(())
}

fn order(mut caller: Caller<Host>, code: u64) -> Result<()> {
    Call::run(&mut caller, |call| {
        // It looks through the earlier orders for one to replace.
        call.work = call.host.answer.len();
        sheet::add(&mut call.host.answer, code).map_err(|bad| Fault::bad_call(bad.to_string()))
    })
}
