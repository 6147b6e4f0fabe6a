//! What work costs, in each version of the metering. A released one stays, so that its games can
//! be proved with their bots.

use wasmtime::OperatorCost;

use crate::Refusal;
use crate::module::rewrite::{Author, first, second, third};

/// A new one is due whenever the same module could be billed other fuel. That includes a wasmtime
/// that meters differently, which `engine/referee/tests/referee/fuel.rs` would show.
pub struct Metering {
    pub version: u32,
    /// Whether the rewritten module counts its own fuel, and pays the flat price of its host
    /// calls. If not, wasmtime counts.
    pub counts_itself: bool,
    pub operator_costs: fn() -> OperatorCost,
    pub rewrite: fn(&[u8], Author) -> Result<Vec<u8>, Refusal>,
    /// Fuel for any host call.
    pub call_price: u64,
    /// The host copies or hashes 2 to this power of bytes for one more unit of fuel.
    pub bytes_per_unit_log2: u32,
    /// Fuel for each page of memory that a bot throws away by losing turn after turn.
    pub discarded_page_price: u64,
    /// Whether the clock advances with the fuel used. If not, it stands still within a turn.
    pub has_running_clock: bool,
    /// Whether the rewrite makes NaNs the same on every CPU. If not, wasmtime does.
    pub makes_nans_exact: bool,
    pub counts_runtimes_coarsely: bool,
    /// How much fuel for their bytes host calls may owe before it is taken from the bot, which is slow.
    /// The rest is taken when the fuel is read, and at the end of the turn.
    pub most_owed: u64,
}

const FIRST: Metering = Metering {
    version: 1,
    counts_itself: false,
    operator_costs: || {
        let mut costs = OperatorCost::new();
        // These leave compiled code for the host's, even with nothing to do.
        costs.MemoryGrow = 250;
        costs.MemoryCopy = 10;
        costs.MemoryFill = 10;
        // On older CPUs a loop of these at 1 unit each would come near the backstop.
        (costs.I64DivS, costs.I64DivU, costs.I64RemS, costs.I64RemU) = (8, 8, 8, 8);
        (costs.F32Div, costs.F64Div, costs.F32Sqrt, costs.F64Sqrt) = (4, 4, 4, 4);
        costs
    },
    rewrite: first::rewrite,
    call_price: 25,
    bytes_per_unit_log2: 2,
    discarded_page_price: 0,
    has_running_clock: false,
    makes_nans_exact: false,
    counts_runtimes_coarsely: false,
    most_owed: 0,
};

pub const SECOND: Metering = Metering {
    version: 2,
    counts_itself: true,
    rewrite: second::rewrite,
    discarded_page_price: 150_000,
    has_running_clock: true,
    ..FIRST
};

pub const THIRD: Metering = Metering {
    version: 3,
    rewrite: third::rewrite,
    makes_nans_exact: true,
    counts_runtimes_coarsely: true,
    most_owed: 1000,
    ..SECOND
};

impl Metering {
    /// The newest first.
    pub const ALL: &[Metering] = &[
        THIRD,
        SECOND,
        FIRST,
        #[cfg(test)]
        Metering { version: 0, operator_costs: OperatorCost::new, call_price: 7, ..FIRST },
    ];
    pub const CURRENT: &Metering = &Metering::ALL[0];

    pub fn of(version: u32) -> Option<&'static Metering> {
        Metering::ALL.iter().find(|metering| metering.version == version)
    }
}
