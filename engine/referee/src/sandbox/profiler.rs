//! Counts a seat's fuel by function, from the reports of its [profiled](profiling) code.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use wasmtime::{Caller, Linker, Result};

use super::Host;
use super::script::Inspector;
use crate::Reason;
use crate::module::rewrite::profiling::{self, FRAME_CHANGED, RETURNED};

/// Past these, a call's fuel goes to its caller's stack. The totals by function are exact anyway.
const MOST_STACKS: usize = 100_000;
const DEEPEST_STACK: usize = 100;

/// What fuel is spent on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Entering the turn; for a script, what its runtime does round `play`.
    Turn,
    /// What a lost turn is billed and had not used.
    LostTurn,
    /// One of the module's, by index.
    Function(u32),
    /// One of the script's own.
    Named(String),
}

pub struct Count {
    pub subject: Subject,
    pub own: u64,
    pub total: u64,
    /// Its calls that have not returned.
    running: u32,
}

/// A stack of calls: the one that it extends, and its innermost subject.
pub struct Stack {
    pub parent: usize,
    pub subject: usize,
    pub fuel: u64,
}

struct Running {
    subject: usize,
    stack: usize,
    /// All the fuel spent before it was entered.
    since: u64,
}

#[derive(Default)]
pub struct Profiler {
    pub counts: Vec<Count>,
    /// The first is the turn's, and its own parent.
    pub stacks: Vec<Stack>,
    pub turns: u64,
    pub spent: u64,
    subjects: HashMap<Subject, usize, FixedState>,
    callees: HashMap<(usize, usize), usize, FixedState>,
    /// Empty between turns.
    running: Vec<Running>,
    left: u64,
    /// Of a script's present instance.
    pub(super) inspector: Option<Inspector>,
}

impl Profiler {
    pub fn new() -> Profiler {
        let mut profiler = Profiler::default();
        let subject = profiler.number(Subject::Turn);
        profiler.stacks.push(Stack { parent: 0, subject, fuel: 0 });
        profiler
    }

    pub(super) fn number(&mut self, subject: Subject) -> usize {
        *self.subjects.entry(subject).or_insert_with_key(|subject| {
            self.counts.push(Count { subject: subject.clone(), own: 0, total: 0, running: 0 });
            self.counts.len() - 1
        })
    }

    pub(super) fn forget_instance(&mut self) {
        self.inspector = None;
    }

    pub(super) fn begin_turn(&mut self, budget: u64) {
        (self.left, self.turns) = (budget, self.turns + 1);
        self.counts[0].running = 1;
        self.running.push(Running { subject: 0, stack: 0, since: self.spent });
    }

    /// A turn that ran out spent the rest where it was. Any other lost turn never used it.
    pub(super) fn end_turn(&mut self, left: u64, lost: Option<Reason>) {
        let ran_out = lost == Some(Reason::OutOfFuel) && self.running.len() > 1;
        if lost.is_some() && !ran_out {
            self.leave_to(1);
            let subject = self.number(Subject::LostTurn);
            self.enter(subject);
        }
        self.spend_to(left);
        self.leave_to(0);
    }

    fn spend_to(&mut self, left: u64) {
        let Some(running) = self.running.last() else { return };
        let fuel = self.left.saturating_sub(left);
        self.counts[running.subject].own += fuel;
        self.stacks[running.stack].fuel += fuel;
        (self.left, self.spent) = (self.left - fuel, self.spent + fuel);
    }

    fn enter(&mut self, subject: usize) {
        let Some(&Running { stack: parent, .. }) = self.running.last() else { return };
        let is_new_call =
            self.stacks[parent].subject != subject && self.running.len() < DEEPEST_STACK;
        let stack = match self.callees.get(&(parent, subject)) {
            Some(&known) => known,
            None if is_new_call && self.stacks.len() < MOST_STACKS => {
                self.callees.insert((parent, subject), self.stacks.len());
                self.stacks.push(Stack { parent, subject, fuel: 0 });
                self.stacks.len() - 1
            }
            None => parent,
        };
        self.counts[subject].running += 1;
        self.running.push(Running { subject, stack, since: self.spent });
    }

    fn leave_to(&mut self, depth: usize) {
        for Running { subject, since, .. } in
            self.running.drain(depth.min(self.running.len())..).rev()
        {
            let count = &mut self.counts[subject];
            count.running -= 1;
            // Only the outermost of a recursion counts, or its fuel would count many times.
            count.total += if count.running == 0 { self.spent - since } else { 0 };
        }
    }

    /// Makes these the calls that are running, the outermost first.
    pub(super) fn follow(&mut self, subjects: &[usize]) {
        let same = self
            .running
            .iter()
            .skip(1)
            .zip(subjects)
            .take_while(|(it, new)| it.subject == **new)
            .count();
        self.leave_to(1 + same);
        subjects[same..].iter().for_each(|&subject| self.enter(subject));
    }
}

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker.func_wrap(profiling::MODULE, profiling::REPORT, report).map(drop)
}

fn report(mut caller: Caller<Host>, what: i32, fuel: i64) -> Result<i64> {
    // It is out of the host while a runtime is asked where it is, whose loops then report nothing.
    let Some(mut profiler) = caller.data_mut().profiler.take() else { return Ok(0) };
    let is_in_turn = caller.data().start_up_budget.is_none();
    let (mut answer, owed) = (Ok(0), caller.data().owed);
    if is_in_turn {
        profiler.spend_to((fuel.max(0) as u64).saturating_sub(owed));
    }
    match what {
        FRAME_CHANGED => answer = Inspector::look(&mut caller, &mut profiler, is_in_turn),
        _ if !is_in_turn => {}
        RETURNED => profiler.leave_to((profiler.running.len().saturating_sub(1)).max(1)),
        function => {
            let subject = profiler.number(Subject::Function(function as u32));
            profiler.enter(subject);
        }
    }
    (caller.data_mut().profiler, caller.data_mut().owed) = (Some(profiler), owed);
    answer
}
