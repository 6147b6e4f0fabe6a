use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wasmtime::InstancePre;

use crate::metering::Metering;
use crate::module::cache::{DiskCache, MemoryCache};
use crate::module::compiler::Allowance;
use crate::module::rewrite::Author;
use crate::module::runtimes::{Runtimes, script_in};
use crate::module::{file_kind, interface};
use crate::sandbox::{self, Cpu, Hall, Host, Pace, Runtime};
use crate::{
    CheckError, Compiler, Digest, Examined, Fixture, HostFault, Limits, MAX_SEED, Played, Replay,
    ScriptLanguage, Settings, Versions,
};

/// Checks, compiles and plays bots. Share one between threads: it caches what it compiles.
pub struct Referee {
    runtime: &'static Runtime,
    compiler: Compiler,
    memory: MemoryCache<Bot>,
    disk: Option<DiskCache>,
    /// Where scripts' runtimes are kept, if not with the rest.
    runtime_disk: Option<DiskCache>,
}

/// A compiled module. Cloning is cheap.
#[derive(Clone)]
pub struct Bot {
    digest: Digest,
    /// For a script, its runtime's.
    pub(crate) module: Arc<InstancePre<Host>>,
    pub(crate) script: Option<Arc<sandbox::Script>>,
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

impl fmt::Debug for Referee {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Referee").field("compiler", &self.compiler).finish_non_exhaustive()
    }
}

impl Referee {
    /// Compiled code is kept in `cache_dir`, which is made private to this user. With no folder, or
    /// one that cannot be made private, it is kept in memory alone.
    ///
    /// Scripts' runtimes go there too, unless `STALLMANITE_RUNTIME_DIR` names another folder.
    pub fn new(cache_dir: Option<&Path>, compiler: Compiler) -> Result<Referee, HostFault> {
        Referee::for_cpu(Cpu::Native, cache_dir, compiler)
    }

    /// Like [`Referee::new`], but its bots use none of the CPU's optional features. Games come out
    /// the same, only slower.
    pub fn baseline(cache_dir: Option<&Path>, compiler: Compiler) -> Result<Referee, HostFault> {
        Referee::for_cpu(Cpu::Baseline, cache_dir, compiler)
    }

    fn for_cpu(
        cpu: Cpu,
        cache_dir: Option<&Path>,
        compiler: Compiler,
    ) -> Result<Referee, HostFault> {
        let runtime = Runtime::shared(cpu, Metering::CURRENT)?;
        let disk = cache_dir.and_then(|dir| DiskCache::open(dir, runtime));
        let referee =
            Referee { runtime, compiler, memory: MemoryCache::default(), disk, runtime_disk: None };
        Ok(match std::env::var_os("STALLMANITE_RUNTIME_DIR").map(PathBuf::from) {
            Some(dir) => referee.with_runtime_dir(&dir),
            None => referee,
        })
    }

    /// Keeps scripts' runtimes in a folder of their own, which several programs may share.
    pub fn with_runtime_dir(self, dir: &Path) -> Referee {
        Referee { runtime_disk: DiskCache::open(dir, self.runtime), ..self }
    }

    /// Compiles a language's runtime, unless that is done. It blocks meanwhile, for tens of seconds.
    /// The first script that needs the runtime would otherwise wait for the same.
    pub fn prepare(&self, language: ScriptLanguage) -> Result<(), HostFault> {
        self.runtimes().load(language.runtime()).map(drop)
    }

    /// Whether [`Referee::prepare`] has nothing to compile.
    pub fn is_prepared(&self, language: ScriptLanguage) -> bool {
        self.runtimes().has(language.runtime())
    }

    fn runtimes(&self) -> Runtimes<'_> {
        let disk = self.runtime_disk.as_ref().or(self.disk.as_ref());
        Runtimes { sandbox: self.runtime, compiler: &self.compiler, disk }
    }

    /// The upload's checks: that `bytes` are a bot for this game, within its limits, that compiles
    /// and starts. It blocks while compiling.
    pub fn check(&self, bytes: &[u8], settings: &Settings) -> Result<Bot, CheckError> {
        self.examine(bytes, settings).verdict
    }

    /// Like [`Referee::check`], with what the start-up printed, and where a script went wrong.
    pub fn examine(&self, bytes: &[u8], settings: &Settings) -> Examined {
        let tried = self.admit(bytes, settings, settings.limits()).and_then(|bot| {
            let (start_up, limits) =
                (sandbox::try_start_up(&bot, settings)?, bot.limits(settings.limits()));
            Ok(Examined::after(start_up, bot, &limits))
        });
        tried.unwrap_or_else(Examined::failed)
    }

    /// Like [`Referee::check`], to run a replay's game again. A module that played in it may have
    /// been accepted under higher limits than the game's, so it is held only to the highest.
    pub fn check_for_replay(&self, bytes: &[u8], replay: &Replay) -> Result<Bot, CheckError> {
        if replay.modules.contains(&Some(Digest::of(bytes))) {
            self.admit(bytes, replay.settings(), &replay.settings.limits().admitting_all())
        } else {
            self.check(bytes, replay.settings())
        }
    }

    fn admit(&self, bytes: &[u8], settings: &Settings, limits: &Limits) -> Result<Bot, CheckError> {
        file_kind::expect_module(bytes, limits)?;
        if script_in(bytes)?.is_none() {
            interface::check(bytes, settings.game(), limits, &self.runtime.imports)?;
        }
        match Metering::of(settings.versions().metering) {
            Some(earlier) if earlier.version != Metering::CURRENT.version => {
                self.under(earlier)?.compile(bytes, Allowance::of(limits))
            }
            _ => self.compile(bytes, Allowance::of(limits)),
        }
    }

    /// The versions of the metering that this release can play and prove, the newest first.
    pub fn meterings() -> impl Iterator<Item = u32> {
        Metering::ALL.iter().map(|metering| metering.version)
    }

    /// A referee with the same folders, whose [loaded](Referee::load) bots play under one of
    /// [`Referee::meterings`], as the rest of a tournament that an earlier release began must.
    pub fn for_metering(&self, version: u32) -> Result<Referee, HostFault> {
        let metering = Metering::of(version);
        self.under(metering.ok_or_else(|| HostFault(format!("there is no metering {version}")))?)
    }

    /// A referee with the same folders, for the bots of an old game.
    fn under(&self, metering: &'static Metering) -> Result<Referee, HostFault> {
        let runtime = Runtime::shared(self.runtime.target.cpu, metering)?;
        let [disk, runtime_disk] = [&self.disk, &self.runtime_disk]
            .map(|disk| DiskCache::open(disk.as_ref()?.dir(), runtime));
        let (compiler, memory) = (self.compiler.clone(), MemoryCache::default());
        Ok(Referee { runtime, compiler, memory, disk, runtime_disk })
    }

    /// Compiles a module that [`Referee::check`] once accepted, so any failure is the host's.
    pub fn load(&self, bytes: &[u8]) -> Result<Bot, HostFault> {
        self.compile(bytes, Allowance::LARGEST)
            .map_err(|error| HostFault::during("compiling an accepted bot", error))
    }

    /// The bot with this SHA-256, if it is in one of the caches.
    pub fn loaded(&self, digest: &Digest) -> Option<Bot> {
        self.memory.get_or_make(digest, || self.read_cached(digest).ok_or(())).ok()
    }

    fn compile(&self, bytes: &[u8], allowance: Allowance) -> Result<Bot, CheckError> {
        let digest = Digest::of(bytes);
        self.memory.get_or_make(&digest, || {
            if let Some(script) = script_in(bytes)? {
                let module = self.runtimes().load(script.runtime())?;
                let script = Some(Arc::new(sandbox::Script::new(script.sources())));
                return Ok(Bot { digest, module, script, metering: self.runtime.target.metering });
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
        let (module, metering) = (self.runtime.link(compiled)?, self.runtime.target.metering);
        Ok(Bot { digest, module, script: None, metering })
    }

    /// Plays one game on the calling thread, which may have a stack of any size.
    pub fn play(&self, fixture: &Fixture) -> Result<Played, HostFault> {
        self.play_at(fixture, Pace::Clocked)
    }

    pub(crate) fn play_at(&self, fixture: &Fixture, pace: Pace) -> Result<Played, HostFault> {
        let game = fixture.settings.game();
        let seats = game.seats().len();
        if fixture.seats.len() > seats || fixture.seats.iter().all(Option::is_none) {
            return Err(HostFault(format!("a game of {game} takes 1 to {seats} bots")));
        }
        if fixture.seed > MAX_SEED {
            return Err(HostFault(format!("a seed must be from 0 to {MAX_SEED}")));
        }
        let mut meterings = fixture.seats.iter().flatten().map(|seat| seat.bot.metering.version);
        let metering = meterings.next().unwrap_or_default();
        if meterings.any(|other| other != metering) {
            return Err(HostFault("the bots of a game must all be metered alike".into()));
        }
        let mut hall = Hall::new(fixture, pace);
        let (verdict, tracks) =
            sandbox::on_bot_stack(|| (fixture.settings.definition().play)(&mut hall))??;
        let outcome = verdict.into_outcome(game, fixture.seed, |seat| {
            (
                fixture.entrant(seat).map(|entrant| entrant.name.clone()).unwrap_or_default(),
                hall.fuel[seat],
            )
        });
        let mut replay = Replay {
            settings: fixture.settings.clone(),
            versions: Versions { metering, ..fixture.settings.versions() },
            modules: (0..seats).map(|seat| Some(fixture.entrant(seat)?.bot.digest)).collect(),
            too_slow: hall.too_slow,
            outcome,
            tracks,
            seals: Default::default(),
        };
        replay.seals = replay.compute_seals();
        Ok(Played { replay, journals: hall.journals })
    }
}
