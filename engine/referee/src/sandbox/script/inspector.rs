//! Asks a runtime, in the middle of a turn, which of its script's functions are running.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use stallmanite_scripts::fields;
use wasmtime::{Caller, Extern, Global, Memory, Result, TypedFunc, Val, format_err};

use crate::error::quoted;
use crate::module::rewrite::export;
use crate::sandbox::{Host, Profiler, Subject};

const FUEL: i64 = 100_000_000;
const STACK_SLOTS: i32 = 1 << 16;

pub struct Inspector {
    memory: Memory,
    /// The fuel, the stack's slots, and the stack pointer. Asking must leave them as they were.
    globals: [Global; 3],
    running: TypedFunc<(), u32>,
    function: TypedFunc<u32, u32>,
    /// Where the interpreter keeps its present frame, and the top of a stack that it does not use.
    word: u32,
    spare_stack: i32,
    /// The profiler's number for each function that has been met, if it is the script's own.
    subjects: HashMap<u32, Option<usize>, FixedState>,
}

fn exported<T>(caller: &mut Caller<Host>, name: &str, kind: fn(Extern) -> Option<T>) -> Result<T> {
    caller.get_export(name).and_then(kind).ok_or_else(|| format_err!("a runtime has no {name}"))
}

impl Inspector {
    /// Answers the report that the frame has changed.
    pub fn look(
        caller: &mut Caller<Host>,
        profiler: &mut Profiler,
        is_in_turn: bool,
    ) -> Result<i64> {
        let mut inspector = profiler.inspector.take().map_or_else(|| Inspector::new(caller), Ok)?;
        let before = inspector.globals.map(|global| global.get(&mut *caller));
        inspector.set(caller, [Val::I64(FUEL), Val::I32(STACK_SLOTS), before[2]])?;
        if inspector.word == 0 {
            let mut ask = |name| {
                exported(caller, name, Extern::into_func)?.typed(&*caller)?.call(&mut *caller, ())
            };
            (inspector.word, inspector.spare_stack) =
                (ask("script_frame_word")?, ask("script_spare_stack")? as i32);
        }
        if is_in_turn {
            inspector.globals[2].set(&mut *caller, Val::I32(inspector.spare_stack))?;
            let subjects = inspector.subjects(caller, profiler)?;
            profiler.follow(&subjects);
        }
        inspector.set(caller, before)?;
        let watch =
            i64::from(inspector.word) << 32 | i64::from(inspector.read(caller, inspector.word)?);
        profiler.inspector = Some(inspector);
        Ok(watch)
    }

    fn new(caller: &mut Caller<Host>) -> Result<Inspector> {
        let mut global = |name| exported(caller, name, Extern::into_global);
        Ok(Inspector {
            globals: [
                global(export::FUEL)?,
                global(export::STACK)?,
                global(export::STACK_POINTER)?,
            ],
            memory: exported(caller, export::MEMORY, Extern::into_memory)?,
            running: exported(caller, "script_running", Extern::into_func)?.typed(&*caller)?,
            function: exported(caller, "script_function", Extern::into_func)?.typed(&*caller)?,
            word: 0,
            spare_stack: 0,
            subjects: HashMap::default(),
        })
    }

    fn set(&self, caller: &mut Caller<Host>, values: [Val; 3]) -> Result<()> {
        self.globals
            .iter()
            .zip(values)
            .try_for_each(|(global, value)| global.set(&mut *caller, value))
    }

    fn read(&self, caller: &Caller<Host>, at: u32) -> Result<u32> {
        let mut word = [0; 4];
        self.memory.read(caller, at as usize, &mut word)?;
        Ok(u32::from_le_bytes(word))
    }

    fn reply(&self, caller: &Caller<Host>, at: u32) -> Result<Vec<u8>> {
        let (start, length) =
            (self.read(caller, at)? as usize, self.read(caller, at + 4)? as usize);
        let bytes = self.memory.data(caller).get(start..start + length);
        Ok(bytes.ok_or_else(|| format_err!("a runtime's reply is outside its memory"))?.to_vec())
    }

    /// The outermost first.
    fn subjects(
        &mut self,
        caller: &mut Caller<Host>,
        profiler: &mut Profiler,
    ) -> Result<Vec<usize>> {
        let (reply, mut subjects) = (self.running.call(&mut *caller, ())?, Vec::new());
        for &function in self.reply(caller, reply)?.as_chunks().0.iter().rev() {
            let function = u32::from_le_bytes(function);
            if !self.subjects.contains_key(&function) {
                let subject =
                    self.name(caller, function)?.map(|it| profiler.number(Subject::Named(it)));
                self.subjects.insert(function, subject);
            }
            subjects.extend(self.subjects[&function]);
        }
        Ok(subjects)
    }

    fn name(&self, caller: &mut Caller<Host>, function: u32) -> Result<Option<String>> {
        let reply = self.function.call(&mut *caller, function)?;
        let reply = self.reply(caller, reply)?;
        let [name, file, line, ..] = fields::split(&reply).unwrap_or_default()[..] else {
            return Ok(None);
        };
        let [name, file, line] =
            [name, file, line].map(|it| quoted(&String::from_utf8_lossy(it), 200));
        Ok(Some(format!("{name} ({file}:{line})")))
    }
}
