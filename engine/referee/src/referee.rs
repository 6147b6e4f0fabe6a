use std::fmt;
use std::path::Path;
use std::sync::Arc;

use wasmtime::InstancePre;

use crate::module::cache::{DiskCache, MemoryCache};
use crate::module::compiler::Allowance;
use crate::module::{file_kind, interface};
use crate::sandbox::{self, Cpu, Hall, Host, Pace, Runtime};
use crate::{
    CheckError, Compiler, Digest, Fixture, Game, HostFault, Limits, MAX_SEED, Played, Replay,
    Settings, Versions,
};

/// Checks, compiles and plays bots. Share one between threads: it caches what it compiles.
pub struct Referee {
    runtime: &'static Runtime,
    compiler: Compiler,
    memory: MemoryCache<Bot>,
    disk: Option<DiskCache>,
}

/// A compiled module. Cloning is cheap.
#[derive(Clone)]
pub struct Bot {
    digest: Digest,
    pub(crate) module: Arc<InstancePre<Host>>,
}

impl Bot {
    /// The SHA-256 of the module as it was uploaded.
    pub fn digest(&self) -> Digest {
        self.digest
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
        let runtime = Runtime::shared(cpu)?;
        let disk = cache_dir.and_then(|dir| DiskCache::open(dir, &runtime.engine));
        Ok(Referee { runtime, compiler, memory: MemoryCache::default(), disk })
    }

    /// The upload's checks: that `bytes` are a bot for this game, within its limits, that compiles
    /// and starts. It blocks while compiling.
    pub fn check(&self, bytes: &[u8], settings: &Settings) -> Result<Bot, CheckError> {
        let bot = self.admit(bytes, settings.game(), settings.limits())?;
        sandbox::try_start_up(&bot, settings)?;
        Ok(bot)
    }

    /// Like [`Referee::check`], to run a replay's game again. A module that played in it may have
    /// been accepted under higher limits than the game's, so it is held only to the highest.
    pub fn check_for_replay(&self, bytes: &[u8], replay: &Replay) -> Result<Bot, CheckError> {
        if replay.modules.contains(&Some(Digest::of(bytes))) {
            self.admit(bytes, replay.game(), &replay.settings.limits().admitting_all())
        } else {
            self.check(bytes, replay.settings())
        }
    }

    fn admit(&self, bytes: &[u8], game: Game, limits: &Limits) -> Result<Bot, CheckError> {
        file_kind::expect_module(bytes, limits)?;
        interface::check(bytes, game, limits, &self.runtime.imports)?;
        self.compile(bytes, Allowance::of(limits))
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
            if let Some(bot) = self.read_cached(&digest) {
                return Ok(bot);
            }
            let compiled = self.compiler.compile(bytes, self.runtime.cpu, allowance)?;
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
        // SAFETY: the bytes come from this program's compiler, straight or through a folder that
        // only this user can write, where a checksum guards them.
        let module = unsafe { wasmtime::Module::deserialize(&self.runtime.engine, compiled) };
        let module = module.and_then(|module| self.runtime.linker.instantiate_pre(&module));
        let module = module.map_err(|error| HostFault::during("loading a bot", error))?;
        Ok(Bot { digest, module: Arc::new(module) })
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
        let mut hall = Hall::new(fixture, pace);
        let (verdict, tracks) = sandbox::on_bot_stack(|| (game.definition().play)(&mut hall))??;
        let outcome = verdict.into_outcome(game, fixture.seed, |seat| {
            (
                fixture.entrant(seat).map(|entrant| entrant.name.clone()).unwrap_or_default(),
                hall.fuel[seat],
            )
        });
        let mut replay = Replay {
            settings: fixture.settings.clone(),
            versions: Versions::current(game),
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
