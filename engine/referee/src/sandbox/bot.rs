use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use stallmanite_scripts::File;
use wasmtime::InstancePre;

use super::files::{FileSystem, Folder, Library};
use super::params::Tuning;
use super::{Abi, Host, Params, Script};
use crate::metering::Metering;
use crate::{Digest, Limits};

/// All that the sandbox knows of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// For messages.
    pub game: String,
    /// The host calls that its modules may import, besides everyone's.
    pub abi: &'static Abi,
    /// The version of its rules, by which those calls keep old games as they were.
    pub rules_version: u32,
    pub limits: Limits,
    /// A view of some first turn, for a start-up outside a game.
    pub opening_view: Vec<u8>,
    /// The game's files that bots may read.
    pub library: Library,
}

/// Native code, linked to the host calls.
pub struct Code {
    pub module: InstancePre<Host>,
    /// Its table of lines, which is read only to explain a crash.
    pub lines: Vec<u8>,
}

/// A compiled module. Cloning is cheap.
#[derive(Clone)]
pub struct Bot {
    pub(crate) digest: Digest,
    /// For a script, its runtime's.
    pub(crate) code: Arc<Code>,
    pub(crate) script: Option<Arc<Script>>,
    /// The modules of 0.2.0 and before have none, and must replay as they played.
    folder: Option<Arc<Folder>>,
    pub(crate) metering: &'static Metering,
    pub(super) tuning: Option<Arc<Tuning>>,
    /// Whether its code reports to a profiler.
    pub(crate) is_profiled: bool,
}

impl Bot {
    pub(crate) fn new(digest: Digest, code: Arc<Code>, metering: &'static Metering) -> Bot {
        Bot { digest, code, script: None, folder: None, metering, tuning: None, is_profiled: false }
    }

    pub(crate) fn with_files(self, files: Option<Vec<File>>) -> Bot {
        Bot { folder: files.map(|files| Arc::new(Folder::new(files))), ..self }
    }

    /// Its code must be the script's runtime.
    pub(crate) fn with_script(self, script: stallmanite_scripts::Script) -> Bot {
        let files = script.runtime().has_files().then(|| script.files().to_vec());
        Bot { script: Some(Arc::new(Script::new(script))), ..self.with_files(files) }
    }

    /// What a new instance finds.
    pub(super) fn file_system(&self, library: &Library) -> Option<FileSystem> {
        Some(self.folder.as_ref()?.mount(library, self.script.is_some()))
    }

    pub(super) fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    pub(crate) fn bytes_of_files(&self) -> usize {
        self.folder.as_ref().map_or(0, |folder| folder.bytes)
    }

    /// The same bot, to which the SDK's `param` gives these values. Replays record them.
    #[must_use]
    pub fn with_params(&self, params: Params) -> Bot {
        Bot { tuning: (!params.is_empty()).then(|| Arc::new(Tuning::new(params))), ..self.clone() }
    }

    /// What [`Bot::with_params`] was given.
    pub fn params(&self) -> Params {
        self.tuning.as_ref().map(|tuning| tuning.given.clone()).unwrap_or_default()
    }

    /// The parameters that it has asked for since [`Bot::with_params`].
    pub fn asked_params(&self) -> BTreeSet<String> {
        self.tuning.as_ref().map(|tuning| tuning.asked().clone()).unwrap_or_default()
    }

    /// The SHA-256 of the module as it was uploaded.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// What a contest's limits come to for this bot: a script has more fuel, and has its runtime's
    /// memory besides its own.
    pub fn limits(&self, contest: &Limits) -> Limits {
        if self.script.is_none() {
            return *contest;
        }
        let limits = contest.for_script((self.initial_pages() as usize) << 16);
        self.folder.as_ref().map_or(limits, |folder| limits.with_files(folder.bytes))
    }

    pub(crate) fn initial_pages(&self) -> u64 {
        self.code.module.module().resources_required().max_initial_memory_size.unwrap_or(0)
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Bot({:.12})", self.digest)
    }
}
