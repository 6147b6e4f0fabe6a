/// What the sandbox allows each bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Fuel for a turn, and again for start-up. Past it the turn is lost as `out_of_fuel`.
    pub fuel: u64,
    /// Bytes of memory. Past it `memory.grow` gives -1; a larger initial size is refused.
    pub memory: usize,
    /// Stack slots, counted from the module's code. Past it the turn is lost as `stack`.
    pub stack: u32,
    /// Bytes logged in a turn. Past it the log is cut, with a mark.
    pub log_per_turn: usize,
    /// Bytes logged in a game, likewise.
    pub log_per_game: usize,
    /// Bytes in a module. A larger one is refused.
    pub module: usize,
    /// Seconds of CPU for compiling. Past it the module is refused.
    pub compile_seconds: u64,
    /// Bytes of memory for compiling, likewise.
    pub compile_memory: u64,
    /// Nanoseconds of CPU for each unit of fuel that the game allows. Past it the bot loses the
    /// rest of that game's turns as `too_slow`.
    pub backstop_ns: u64,
    /// How many times `fuel` a script has for a turn.
    pub script_fuel_factor: u64,
    /// A bot that loses so many turns from the first on is not run again, and loses the rest in the
    /// same way. With 0, every turn is tried.
    pub give_up_after: u32,
}

impl Limits {
    /// The most bytes that any contest can allow a module.
    pub const MAX_MODULE: usize = 16 << 20;
    pub(crate) const MAX_FUEL: u64 = 10_000_000_000;
    pub(crate) const MAX_MEMORY_MIB: u64 = 1024;
    pub(crate) const MAX_STACK: u32 = 2_000_000;
    pub(crate) const MAX_COMPILE_SECONDS: u64 = 120;
    pub(crate) const MAX_COMPILE_MEMORY: u64 = 8 << 30;
    /// The least fuel that a script has to be compiled, and again to start.
    pub(crate) const SCRIPT_START_UP_FUEL: u64 = 2_000_000_000;
    /// An interpreter's loop is one huge function, so it counts for far more slots than it uses.
    const SCRIPT_STACK_FACTOR: u32 = 8;

    /// Limits that allow nothing.
    pub(crate) const NOTHING: Limits = Limits {
        fuel: 0,
        memory: 0,
        stack: 0,
        log_per_turn: 0,
        log_per_game: 0,
        module: 0,
        compile_seconds: 0,
        compile_memory: 0,
        backstop_ns: 0,
        script_fuel_factor: 0,
        give_up_after: 0,
    };

    /// The limits of a script whose runtime starts with `runtime_memory` bytes.
    pub(crate) fn for_script(&self, runtime_memory: usize) -> Limits {
        Limits {
            fuel: self.fuel * self.script_fuel_factor,
            memory: self.memory + runtime_memory,
            stack: self.stack * Self::SCRIPT_STACK_FACTOR,
            ..*self
        }
    }

    /// Of limits that are already [a script's](Limits::for_script).
    pub(crate) fn script_start_up_fuel(&self) -> u64 {
        self.fuel.max(Self::SCRIPT_START_UP_FUEL)
    }

    /// The same, but for the limits on uploads, which are the highest that any contest can set.
    pub(crate) fn admitting_all(&self) -> Limits {
        Limits {
            memory: (Self::MAX_MEMORY_MIB as usize) << 20,
            module: Self::MAX_MODULE,
            compile_seconds: Self::MAX_COMPILE_SECONDS,
            compile_memory: Self::MAX_COMPILE_MEMORY,
            ..*self
        }
    }
}
