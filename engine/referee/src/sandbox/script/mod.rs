//! Bots that are a program for a runtime. The sandbox knows no language, only the exports that
//! every runtime has (docs/scripts-abi.md).
//!
//! A script is compiled and started once, knowing only the settings. If its start-up asks nothing of
//! the game, each game and each restart begins from a copy of the memory and files it left. If not, it is
//! started each time from its bytecode. Both depend only on the script and the settings, so what
//! is kept here changes no game.

mod image;
mod inspector;
mod report;
mod start;

use std::sync::{Arc, Mutex, PoisonError, Weak};

pub use self::inspector::Inspector;
pub use self::report::Frame;
use self::start::Start;
use super::Setup;
use crate::HostFault;

/// The largest start that is kept while no game uses it, in bytes.
const MOST_KEPT: usize = 4 << 20;

pub struct Script {
    source: stallmanite_scripts::Script,
    prepared: Mutex<Option<Prepared>>,
}

struct Prepared {
    made_for: Setup,
    start: Weak<Start>,
    _kept: Option<Arc<Start>>,
}

/// A script's start, as a runner holds it from one restart to the next.
pub type SharedStart = Arc<Start>;

impl Script {
    pub fn new(source: stallmanite_scripts::Script) -> Script {
        Script { source, prepared: Mutex::default() }
    }

    /// The path of the file that it starts in.
    pub fn main(&self) -> &str {
        self.source.main()
    }

    fn start(
        &self,
        setup: &Setup,
        make: impl FnOnce() -> Result<Start, HostFault>,
    ) -> Result<SharedStart, HostFault> {
        let mut prepared = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = prepared.as_ref().filter(|prepared| prepared.made_for == *setup);
        if let Some(start) = fitting.and_then(|prepared| prepared.start.upgrade()) {
            return Ok(start);
        }
        let start = Arc::new(make()?);
        let _kept = (start.size() <= MOST_KEPT).then(|| start.clone());
        *prepared =
            Some(Prepared { made_for: setup.clone(), start: Arc::downgrade(&start), _kept });
        Ok(start)
    }
}
