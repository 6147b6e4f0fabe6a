use std::fmt;
use std::sync::Arc;

use wasmtime::InstancePre;

use super::{Abi, Host, Script};
use crate::metering::Metering;
use crate::{Digest, Limits};

/// All that the sandbox knows of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// For messages.
    pub game: String,
    /// The host calls that its modules may import, besides everyone's.
    pub abi: &'static Abi,
    pub limits: Limits,
    /// A view of some first turn, for a start-up outside a game.
    pub opening_view: Vec<u8>,
}

/// A compiled module. Cloning is cheap.
#[derive(Clone)]
pub struct Bot {
    pub(crate) digest: Digest,
    /// For a script, its runtime's.
    pub(crate) module: Arc<InstancePre<Host>>,
    pub(crate) script: Option<Arc<Script>>,
    pub(crate) metering: &'static Metering,
}

impl Bot {
    /// The SHA-256 of the module as it was uploaded.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// What a contest's limits come to for this bot: a script has more fuel, and has its runtime's
    /// memory besides its own.
    pub fn limits(&self, contest: &Limits) -> Limits {
        match self.script {
            Some(_) => contest.for_script((self.initial_pages() as usize) << 16),
            None => *contest,
        }
    }

    pub(crate) fn initial_pages(&self) -> u64 {
        self.module.module().resources_required().max_initial_memory_size.unwrap_or(0)
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Bot({:.12})", self.digest)
    }
}
