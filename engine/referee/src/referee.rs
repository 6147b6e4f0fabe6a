use std::fmt;
use std::path::{Path, PathBuf};

use crate::game::{Opening, Seats};
use crate::metering::Metering;
use crate::module::compiler::Allowance;
use crate::module::loader::Loader;
use crate::sandbox::{self, Cpu, Pace, Runtime, Seating};
use crate::{
    Bot, CheckError, Compiler, Digest, Examined, Fixture, HostFault, Limits, PlayError, Played,
    Replay, RuntimeSource, ScriptLanguage, Settings, Watch, registry,
};

/// Checks, compiles and plays bots. Share one between threads: it caches what it compiles.
pub struct Referee {
    pub(crate) loader: Loader,
}

impl fmt::Debug for Referee {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Referee").field("compiler", &self.loader.compiler).finish_non_exhaustive()
    }
}

impl Referee {
    /// Compiled code is kept in `cache_dir`, which is made private to this user. With no folder, or
    /// one that cannot be made private, it is kept in memory alone.
    ///
    /// Scripts' runtimes go there too, unless `STALLMANITE_RUNTIME_DIR` names another folder.
    pub fn new(
        cache_dir: Option<&Path>,
        compiler: Compiler,
        runtimes: RuntimeSource,
    ) -> Result<Referee, HostFault> {
        Referee::for_cpu(Cpu::Native, cache_dir, compiler, runtimes)
    }

    /// Like [`Referee::new`], but its bots use none of the CPU's optional features. Games come out
    /// the same, only slower.
    pub fn baseline(
        cache_dir: Option<&Path>,
        compiler: Compiler,
        runtimes: RuntimeSource,
    ) -> Result<Referee, HostFault> {
        Referee::for_cpu(Cpu::Baseline, cache_dir, compiler, runtimes)
    }

    fn for_cpu(
        cpu: Cpu,
        cache_dir: Option<&Path>,
        compiler: Compiler,
        runtimes: RuntimeSource,
    ) -> Result<Referee, HostFault> {
        let runtime = Runtime::shared(cpu, Metering::CURRENT, registry::ABIS)?;
        let referee = Referee { loader: Loader::new(runtime, cache_dir, compiler, runtimes) };
        Ok(match std::env::var_os("STALLMANITE_RUNTIME_DIR").map(PathBuf::from) {
            Some(dir) => referee.with_runtime_dir(&dir),
            None => referee,
        })
    }

    /// Keeps scripts' runtimes in a folder of their own, which several programs may share.
    pub fn with_runtime_dir(self, dir: &Path) -> Referee {
        Referee { loader: self.loader.with_runtime_dir(dir) }
    }

    /// Compiles a language's runtime, unless that is done. It blocks meanwhile, for tens of seconds.
    /// The first script that needs the runtime would otherwise wait for the same.
    pub fn prepare(&self, language: ScriptLanguage) -> Result<(), HostFault> {
        self.loader.runtimes().load(language.runtime()).map(drop)
    }

    /// Whether [`Referee::prepare`] has nothing to compile.
    pub fn is_prepared(&self, language: ScriptLanguage) -> bool {
        self.loader.runtimes().has(language.runtime())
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
                (sandbox::try_start_up(&bot, settings.setup())?, bot.limits(settings.limits()));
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
        self.loader.admit(bytes, settings.setup(), limits, settings.versions().metering)
    }

    /// The versions of the metering that this release can play and prove, the newest first.
    pub fn meterings() -> impl Iterator<Item = u32> {
        Metering::ALL.iter().map(|metering| metering.version)
    }

    /// A referee with the same folders, whose [loaded](Referee::load) bots play under one of
    /// [`Referee::meterings`], as the rest of a tournament that an earlier release began must.
    pub fn for_metering(&self, version: u32) -> Result<Referee, HostFault> {
        let metering = Metering::of(version);
        let metering =
            metering.ok_or_else(|| HostFault(format!("there is no metering {version}")))?;
        Ok(Referee { loader: self.loader.under(metering)? })
    }

    /// Compiles a module that [`Referee::check`] once accepted, so any failure is the host's.
    pub fn load(&self, bytes: &[u8]) -> Result<Bot, HostFault> {
        self.loader
            .compile(bytes, Allowance::LARGEST)
            .map_err(|error| HostFault::during("compiling an accepted bot", error))
    }

    /// The bot with this SHA-256, if it is in one of the caches.
    pub fn loaded(&self, digest: &Digest) -> Option<Bot> {
        self.loader.loaded(digest)
    }

    /// Plays one game on the calling thread, which may have a stack of any size.
    pub fn run(&self, fixture: &Fixture) -> Result<Played, PlayError> {
        self.run_at(fixture, Pace::Clocked, None)
    }

    /// Like [`Referee::run`], while another thread may look at the game or stop it.
    pub fn run_watched(&self, fixture: &Fixture, watch: &Watch) -> Result<Played, PlayError> {
        self.run_at(fixture, Pace::Clocked, Some(watch))
    }

    /// The same, for a game that counts. If the clock stops a bot, the machine may have
    /// been to blame, so the game is played once more.
    pub fn run_ranked(&self, fixture: &Fixture, watch: &Watch) -> Result<Played, PlayError> {
        let played = self.run_watched(fixture, watch)?;
        if played.replay.too_slow().is_empty() {
            Ok(played)
        } else {
            self.run_watched(fixture, watch)
        }
    }

    pub(crate) fn run_at(
        &self,
        fixture: &Fixture,
        pace: Pace,
        watch: Option<&Watch>,
    ) -> Result<Played, PlayError> {
        let Fixture { settings, seed, .. } = fixture;
        let game = settings.description();
        let (seats, seating) = (game.seats().len(), Seating { watch, ..fixture.seating(pace) });
        if fixture.seats.len() > seats || fixture.seats.iter().all(Option::is_none) {
            return Err(HostFault(format!("a game of {game} takes 1 to {seats} bots")).into());
        }
        fixture.check_seed()?;
        let metering = fixture.metering()?;
        let occupied = Seats::of(|seat| fixture.entrant(seat).is_some());
        let opening = Opening { settings: settings.rules(), seed: *seed, occupied, metering };
        let record = sandbox::on_bot_stack(|| game.rules().start(&opening)?.play(&seating, None))??;
        Ok(fixture.played(record, metering))
    }
}
