//! Scripts' runtimes as native code, compiled once on a machine.

use std::sync::Arc;

use stallmanite_cause::cause;
use stallmanite_scripts::{Runtime, Script, UnreadableScript};

use super::cache::DiskCache;
use super::compiler::Allowance;
use super::file_kind::cut_off;
use super::rewrite::Author;
use crate::error::quoted;
use crate::sandbox::{self, Code, Target};
use crate::{Compiler, Digest, HostFault, Refusal};

/// The script in a module, if it is one.
pub fn script_in(module: &[u8]) -> Result<Option<Script>, Refusal> {
    Script::read(module).map_err(|problem| match problem {
        UnreadableScript::UnknownRuntime { language } => Refusal(cause!(
            "script-runtime",
            "the module holds a script for a {language} runtime that this release does not have. \
             Use the script's own file, or upgrade",
            language = quoted(&language, 40)
        )),
        _ => cut_off(),
    })
}

/// Gives a runtime's module. The runtimes are built on the SDK, so the referee does not hold them.
pub type RuntimeSource = fn(&Runtime) -> std::io::Result<Vec<u8>>;

pub struct Runtimes<'a> {
    pub sandbox: &'static sandbox::Runtime,
    pub compiler: &'a Compiler,
    pub source: RuntimeSource,
    pub disk: Option<&'a DiskCache>,
    pub target: Target,
}

impl Runtimes<'_> {
    /// Whether [`Runtimes::load`] would have nothing to compile.
    pub fn has(&self, runtime: &Runtime) -> bool {
        let digest = digest_of(runtime, self.target);
        self.sandbox.script_runtimes.has(&digest) || self.disk.is_some_and(|disk| disk.has(&digest))
    }

    pub fn load(&self, runtime: &Runtime) -> Result<Arc<Code>, HostFault> {
        let digest = digest_of(runtime, self.target);
        self.sandbox.script_runtimes.get_or_make(&digest, || {
            let cached = || self.sandbox.link(&self.disk?.read(&digest)?).ok();
            if let Some(module) = cached() {
                return Ok(module);
            }
            // Whoever holds the lock is compiling the same runtime.
            let _lock = self.disk.and_then(|disk| disk.lock(&digest));
            cached().map_or_else(|| self.compile(runtime, &digest), Ok)
        })
    }

    fn compile(&self, runtime: &Runtime, digest: &Digest) -> Result<Arc<Code>, HostFault> {
        let fault = |error: &dyn std::fmt::Display| HostFault::during("compiling a runtime", error);
        let module = (self.source)(runtime).map_err(|error| fault(&error))?;
        let compiled =
            self.compiler.compile(&module, Author::Stallmanite, self.target, Allowance::RUNTIME);
        let compiled = compiled.map_err(|error| fault(&error))?;
        if let Some(disk) = self.disk {
            disk.write(digest, &compiled);
        }
        self.sandbox.link(&compiled)
    }
}

/// What its code is kept under.
fn digest_of(runtime: &Runtime, target: Target) -> Digest {
    let digest = runtime.sha256.parse().expect("a runtime is named by a SHA-256");
    if target.profiled { Digest::of(format!("{digest} profiled").as_bytes()) } else { digest }
}
