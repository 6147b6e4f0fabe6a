//! From a module's bytes to native code, through the caches.

use std::path::Path;
use std::sync::Arc;

use super::cache::{DiskCache, MemoryCache};
use super::compiler::Allowance;
use super::interface;
use super::parts::Parts;
use super::rewrite::Author;
use super::runtimes::{RuntimeSource, Runtimes};
use crate::metering::Metering;
use crate::sandbox::{Code, Runtime, Setup, Target};
use crate::{Bot, CheckError, Compiler, Digest, HostFault, Limits};

pub struct Loader {
    runtime: &'static Runtime,
    pub compiler: Compiler,
    source: RuntimeSource,
    memory: MemoryCache<Bot>,
    disk: Option<DiskCache>,
    /// Where scripts' runtimes are kept, if not with the rest.
    runtime_disk: Option<DiskCache>,
}

impl Loader {
    pub fn new(
        runtime: &'static Runtime,
        cache_dir: Option<&Path>,
        compiler: Compiler,
        source: RuntimeSource,
    ) -> Loader {
        let disk = cache_dir.and_then(|dir| DiskCache::open(dir, runtime));
        Loader {
            runtime,
            compiler,
            source,
            memory: MemoryCache::default(),
            disk,
            runtime_disk: None,
        }
    }

    pub fn with_runtime_dir(self, dir: &Path) -> Loader {
        Loader { runtime_disk: DiskCache::open(dir, self.runtime), ..self }
    }

    pub fn runtimes(&self) -> Runtimes<'_> {
        let disk = self.runtime_disk.as_ref().or(self.disk.as_ref());
        Runtimes {
            sandbox: self.runtime,
            compiler: &self.compiler,
            source: self.source,
            disk,
            target: self.runtime.target,
        }
    }

    pub fn profiled_runtimes(&self) -> Runtimes<'_> {
        Runtimes { target: Target { profiled: true, ..self.runtime.target }, ..self.runtimes() }
    }

    /// Compiles a module that has been admitted, so that it reports to a profiler.
    pub fn compile_profiled(&self, bytes: &[u8]) -> Result<Bot, CheckError> {
        let runtimes = self.profiled_runtimes();
        let mut bot = assemble(Digest::of(bytes), Parts::of(bytes)?, &runtimes, |code| {
            let (target, allowance) = (runtimes.target, Allowance::LARGEST);
            let compiled = self.compiler.compile(code, Author::Stranger, target, allowance)?;
            Ok(self.runtime.link(&compiled)?)
        })?;
        bot.is_profiled = true;
        Ok(bot)
    }

    /// Checks a stranger's module and compiles it, for a metering if this release has that one.
    pub fn admit(
        &self,
        bytes: &[u8],
        setup: &Setup,
        limits: &Limits,
        metering: u32,
    ) -> Result<Bot, CheckError> {
        let parts = Parts::of(bytes)?;
        parts.check_size(bytes.len(), limits)?;
        if let Parts::Compiled { code, .. } = parts {
            interface::check(code, setup, limits, self.runtime)?;
        }
        match Metering::of(metering) {
            Some(earlier) if earlier.version != Metering::CURRENT.version => {
                self.under(earlier)?.compile(bytes, Allowance::of(limits))
            }
            _ => self.compile(bytes, Allowance::of(limits)),
        }
    }

    /// Another loader with the same folders.
    pub fn under(&self, metering: &'static Metering) -> Result<Loader, HostFault> {
        let runtime = Runtime::shared(self.runtime.target.cpu, metering, self.runtime.abis)?;
        let [disk, runtime_disk] = [&self.disk, &self.runtime_disk]
            .map(|disk| DiskCache::open(disk.as_ref()?.dir(), runtime));
        let (compiler, memory) = (self.compiler.clone(), MemoryCache::default());
        Ok(Loader { runtime, compiler, source: self.source, memory, disk, runtime_disk })
    }

    /// The disk has only code, so it knows a bot with files by another digest.
    pub fn loaded(&self, digest: &Digest) -> Option<Bot> {
        let metering = self.runtime.target.metering;
        let read = || self.read_cached(digest).map(|code| Bot::new(*digest, code, metering));
        self.memory.get_or_make(digest, || read().ok_or(())).ok()
    }

    pub fn compile(&self, bytes: &[u8], allowance: Allowance) -> Result<Bot, CheckError> {
        let digest = Digest::of(bytes);
        self.memory.get_or_make(&digest, || {
            let compile = |code: &[u8]| self.compile_code(code, allowance);
            assemble(digest, Parts::of(bytes)?, &self.runtimes(), compile)
        })
    }

    fn compile_code(&self, code: &[u8], allowance: Allowance) -> Result<Arc<Code>, CheckError> {
        let digest = Digest::of(code);
        if let Some(code) = self.read_cached(&digest) {
            return Ok(code);
        }
        let target = self.runtime.target;
        let compiled = self.compiler.compile(code, Author::Stranger, target, allowance)?;
        let code = self.runtime.link(&compiled)?;
        if let Some(disk) = &self.disk {
            disk.write(&digest, &compiled);
        }
        Ok(code)
    }

    fn read_cached(&self, digest: &Digest) -> Option<Arc<Code>> {
        self.runtime.link(&self.disk.as_ref()?.read(digest)?).ok()
    }
}

fn assemble(
    digest: Digest,
    parts: Parts,
    runtimes: &Runtimes,
    compile: impl FnOnce(&[u8]) -> Result<Arc<Code>, CheckError>,
) -> Result<Bot, CheckError> {
    let bot = |code| Bot::new(digest, code, runtimes.target.metering);
    Ok(match parts {
        Parts::Script(script) => bot(runtimes.load(script.runtime())?).with_script(script),
        Parts::Compiled { code, files } => bot(compile(code)?).with_files(files),
    })
}
