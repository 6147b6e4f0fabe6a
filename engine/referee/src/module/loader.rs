//! From a module's bytes to native code, through the caches.

use std::path::Path;

use super::cache::{DiskCache, MemoryCache};
use super::compiler::Allowance;
use super::rewrite::Author;
use super::runtimes::{Runtimes, script_in};
use super::{file_kind, interface};
use crate::metering::Metering;
use crate::sandbox::{self, Runtime, Setup, Target};
use crate::{Bot, CheckError, Compiler, Digest, HostFault, Limits};

pub struct Loader {
    runtime: &'static Runtime,
    pub compiler: Compiler,
    memory: MemoryCache<Bot>,
    disk: Option<DiskCache>,
    /// Where scripts' runtimes are kept, if not with the rest.
    runtime_disk: Option<DiskCache>,
}

impl Loader {
    pub fn new(runtime: &'static Runtime, cache_dir: Option<&Path>, compiler: Compiler) -> Loader {
        let disk = cache_dir.and_then(|dir| DiskCache::open(dir, runtime));
        Loader { runtime, compiler, memory: MemoryCache::default(), disk, runtime_disk: None }
    }

    pub fn with_runtime_dir(self, dir: &Path) -> Loader {
        Loader { runtime_disk: DiskCache::open(dir, self.runtime), ..self }
    }

    pub fn runtimes(&self) -> Runtimes<'_> {
        let disk = self.runtime_disk.as_ref().or(self.disk.as_ref());
        Runtimes {
            sandbox: self.runtime,
            compiler: &self.compiler,
            disk,
            target: self.runtime.target,
        }
    }

    pub fn profiled_runtimes(&self) -> Runtimes<'_> {
        Runtimes { target: Target { profiled: true, ..self.runtime.target }, ..self.runtimes() }
    }

    /// Compiles a module that has been admitted, so that it reports to a profiler.
    pub fn compile_profiled(&self, bytes: &[u8]) -> Result<Bot, CheckError> {
        let (runtimes, script) = (self.profiled_runtimes(), script_in(bytes)?);
        let code = match &script {
            Some(script) => runtimes.load(script.runtime())?,
            None => self.runtime.link(&self.compiler.compile(
                bytes,
                Author::Stranger,
                runtimes.target,
                Allowance::LARGEST,
            )?)?,
        };
        let script = script.map(|script| sandbox::Script::new(script.sources()));
        let mut bot = Bot::new(Digest::of(bytes), code, script, runtimes.target.metering);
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
        file_kind::expect_module(bytes, limits)?;
        if script_in(bytes)?.is_none() {
            interface::check(bytes, setup, limits, self.runtime)?;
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
        Ok(Loader { runtime, compiler, memory, disk, runtime_disk })
    }

    pub fn loaded(&self, digest: &Digest) -> Option<Bot> {
        self.memory.get_or_make(digest, || self.read_cached(digest).ok_or(())).ok()
    }

    pub fn compile(&self, bytes: &[u8], allowance: Allowance) -> Result<Bot, CheckError> {
        let digest = Digest::of(bytes);
        self.memory.get_or_make(&digest, || {
            if let Some(script) = script_in(bytes)? {
                let code = self.runtimes().load(script.runtime())?;
                let script = Some(sandbox::Script::new(script.sources()));
                return Ok(Bot::new(digest, code, script, self.runtime.target.metering));
            }
            if let Some(bot) = self.read_cached(&digest) {
                return Ok(bot);
            }
            let compiled =
                self.compiler.compile(bytes, Author::Stranger, self.runtime.target, allowance)?;
            let bot = self.link(digest, &compiled)?;
            if let Some(disk) = &self.disk {
                disk.write(&digest, &compiled);
            }
            Ok(bot)
        })
    }

    fn read_cached(&self, digest: &Digest) -> Option<Bot> {
        self.link(*digest, &self.disk.as_ref()?.read(digest)?).ok()
    }

    fn link(&self, digest: Digest, compiled: &[u8]) -> Result<Bot, HostFault> {
        Ok(Bot::new(digest, self.runtime.link(compiled)?, None, self.runtime.target.metering))
    }
}
