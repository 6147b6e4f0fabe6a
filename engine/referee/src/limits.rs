/// What the sandbox allows each bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Milliseconds that a turn's fuel takes on the bot's clock.
    pub turn_ms: u64,
    /// Milliseconds on that clock that a bot may add to its turns, in a whole game.
    pub bank_ms: u64,
    /// Fuel for a turn, and again for start-up. Past it, and what the turn may draw from the bank,
    /// the turn is lost as `out_of_fuel`.
    pub fuel: u64,
    /// Bytes of memory. Past it `memory.grow` gives -1; a larger initial size is refused.
    pub memory: usize,
    /// Stack slots, counted from the module's code. Past it the turn is lost as `stack`.
    pub stack: u32,
    /// Bytes logged in a turn. Past it the log is cut, with a mark.
    pub log_per_turn: usize,
    /// Bytes logged in a game, likewise.
    pub log_per_game: usize,
    /// Bytes in a module, apart from its data. A larger one is refused.
    pub module: usize,
    /// Bytes of data in a module: its data files, or its data segments. Past it, it is refused.
    pub data: usize,
    /// Fuel for a script's start-up, if that is more than a turn's. Past it the turn is lost.
    pub(crate) script_start_up: u64,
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
    /// The most bytes that any contest can allow a module, with its data.
    pub const MAX_MODULE: usize = Self::MAX_CODE + Self::MAX_DATA;
    /// The most bytes of data that any contest can allow.
    pub const MAX_DATA: usize = 64 << 20;
    /// The bytes of data that a contest allows unless it says otherwise.
    pub const DEFAULT_DATA: usize = 16 << 20;
    pub(crate) const MAX_CODE: usize = 16 << 20;
    /// The most that a turn may draw from the bank, in turns. So an endless loop is found quickly.
    pub const MOST_TURNS_DRAWN: u64 = 3;
    pub(crate) const MAX_TURN_MS: u64 = 10_000;
    pub(crate) const MAX_BANK_MS: u64 = 600_000;
    pub(crate) const MAX_FUEL: u64 = Self::MAX_TURN_MS * crate::FUEL_PER_MS;
    /// For a script's turn, and for a bank. With more, a game's bill could overflow.
    const MAX_BILLED: u64 = 10_000_000_000_000;
    pub(crate) const MAX_MEMORY_MIB: u64 = 1024;
    pub(crate) const MAX_STACK: u32 = 2_000_000;
    pub(crate) const MAX_COMPILE_SECONDS: u64 = 120;
    pub(crate) const MAX_COMPILE_MEMORY: u64 = 8 << 30;
    /// The least fuel that a script has to be compiled, and again to start.
    pub(crate) const SCRIPT_START_UP_FUEL: u64 = 2_000_000_000;
    /// A script with files starts on so many turns' fuel, and this much more for each of its bytes.
    const START_UP_TURNS: u64 = 4;
    const START_UP_FUEL_PER_BYTE: u64 = 2000;
    /// An interpreter's loop is one huge function, so it counts for far more slots than it uses.
    const SCRIPT_STACK_FACTOR: u32 = 8;

    /// Limits that allow nothing.
    pub(crate) const NOTHING: Limits = Limits {
        turn_ms: 0,
        bank_ms: 0,
        fuel: 0,
        memory: 0,
        stack: 0,
        log_per_turn: 0,
        log_per_game: 0,
        module: 0,
        data: 0,
        script_start_up: 0,
        compile_seconds: 0,
        compile_memory: 0,
        backstop_ns: 0,
        script_fuel_factor: 0,
        give_up_after: 0,
    };

    /// The fuel in a bot's bank when a game starts.
    pub fn bank(&self) -> u64 {
        let fuel =
            u128::from(self.fuel) * u128::from(self.bank_ms) / u128::from(self.turn_ms.max(1));
        fuel.min(Self::MAX_BILLED.into()) as u64
    }

    /// The most milliseconds that one turn may draw from the bank.
    pub fn most_drawn_ms(&self) -> u64 {
        self.bank_ms.min(Self::MOST_TURNS_DRAWN * self.turn_ms)
    }

    /// The limits of a script whose runtime starts with `runtime_memory` bytes.
    pub(crate) fn for_script(&self, runtime_memory: usize) -> Limits {
        Limits {
            fuel: (self.fuel * self.script_fuel_factor).min(Self::MAX_BILLED),
            memory: self.memory + runtime_memory,
            stack: self.stack * Self::SCRIPT_STACK_FACTOR,
            ..*self
        }
    }

    /// [A script's limits](Limits::for_script), with the time to load so many bytes of files.
    pub(crate) fn with_files(&self, bytes: usize) -> Limits {
        let least = (self.fuel * Self::START_UP_TURNS).max(Self::SCRIPT_START_UP_FUEL);
        Limits { script_start_up: least + bytes as u64 * Self::START_UP_FUEL_PER_BYTE, ..*self }
    }

    /// Of limits that are already [a script's](Limits::for_script).
    pub(crate) fn script_start_up_fuel(&self) -> u64 {
        self.fuel.max(self.script_start_up)
    }

    /// The same, but for the limits on uploads, which are the highest that any contest can set.
    pub(crate) fn admitting_all(&self) -> Limits {
        Limits {
            memory: (Self::MAX_MEMORY_MIB as usize) << 20,
            module: Self::MAX_CODE,
            data: Self::MAX_DATA,
            compile_seconds: Self::MAX_COMPILE_SECONDS,
            compile_memory: Self::MAX_COMPILE_MEMORY,
            ..*self
        }
    }
}
