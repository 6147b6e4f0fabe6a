//! Metering 2, in which the module counts its own fuel, at the prices of metering 1.
//!
//! Each of wasmtime's checks may call the host and return, which costs every loop its registers and
//! the compiler a third of its time. These only trap: one compare and one jump.
//!
//! A function keeps the fuel in a local, and hands it over in a global at each call and at its one
//! `return`. What straight code costs is known here, so it is owed, not subtracted, until two paths
//! meet that owe different amounts. The fuel is checked at loop heads, before host calls and large
//! copies, on returning, and on entering a function that may recurse.

use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{
    BlockType, CodeSection, CustomSection, Encode, Function, InstructionSink, Section, ValType,
};
use wasmparser::{
    ElementItems, FuncValidatorAllocations, FunctionBody, Operator, OperatorsReader, Parser,
    Payload,
};
use wasmtime::OperatorCost;

use super::lines::{self, Translator};
use super::outline::{Outline, mark_counted};
use super::third::{self, CoarseWriter};
use super::{ABORTED, Author, FEATURES, FREE_LEAF_SLOTS, OUT_OF_STACK, Rewritten, Survey, export};
use crate::Refusal;
use crate::metering::{Metering, SECOND};

const ENTERING: i64 = 1;
/// Besides that, for a function that calls others or is large.
const FRAME: i64 = 7;
/// Besides the instruction, for a call to the bot's own code.
pub(super) const CALL: i64 = 2;
/// The slots left, a length and the fuel.
pub(super) const NEW_LOCALS: u32 = 3;
/// A copy or fill of a constant length up to this is straight code.
const SMALL_COPY: i32 = 128;

/// What all the functions' rewrites share.
pub(super) struct Pass {
    author: Author,
    costs: OperatorCost,
    pub outlines: Vec<Outline>,
    pub imported: u32,
    /// Whether an indirect call can reach the host.
    pub host_in_table: bool,
    /// The two new globals.
    pub stack: u32,
    pub fuel: u32,
}

/// Validates the whole module, and returns the one to compile in its place.
pub fn rewrite(bytes: &[u8], author: Author) -> Result<Vec<u8>, Refusal> {
    rewrite_for(&SECOND, bytes, author)
}

pub(super) fn rewrite_for(
    metering: &Metering,
    bytes: &[u8],
    author: Author,
) -> Result<Vec<u8>, Refusal> {
    let is_coarse = metering.counts_runtimes_coarsely && author == Author::Stallmanite;
    let mut survey = Survey::of(bytes)?;
    let main = survey.main()?;
    let imported = survey.functions - survey.bodies.len() as u32;
    let (mut outlines, mut bodies) = (Vec::new(), Vec::new());
    let mut allocations = FuncValidatorAllocations::default();
    for (function, body) in std::mem::take(&mut survey.bodies) {
        outlines.push(Outline::of(
            function,
            &body,
            imported,
            metering.makes_nans_exact,
            &mut allocations,
        )?);
        bodies.push(body);
    }
    mark_counted(&mut outlines);
    let pass = Pass {
        author,
        costs: (SECOND.operator_costs)(),
        outlines,
        imported,
        host_in_table: host_in_table(bytes, imported)?,
        stack: survey.globals,
        fuel: survey.globals + 1,
    };

    let mut types = vec![function_type(&[ValType::I32, ValType::I64], &[ValType::I64])];
    let mut code = CodeSection::new();
    let mut translator = Translator::new(bytes, survey.code_start);
    for (function, (body, outline)) in (imported..).zip(bodies.iter().zip(&pass.outlines)) {
        let results = RoundtripReencoder.val_types(outline.results.clone());
        let results = match results.expect("a validated function returns numbers")[..] {
            [] => BlockType::Empty,
            [one] => BlockType::Result(one),
            ref several => {
                types.push(function_type(&[], several));
                BlockType::FunctionType(survey.types + types.len() as u32 - 1)
            }
        };
        let mut moves = translator.is_some().then(Vec::new);
        code.raw(&match is_coarse {
            true => CoarseWriter::write(&pass, outline, body, results)?,
            false => Writer::new(&pass, outline).function(body, results, moves.as_mut())?,
        });
        if let Some((translator, moves)) = translator.as_mut().zip(moves) {
            translator.add_function(function, &moves);
        }
    }
    code.function(&pass.entry([survey.start, survey.initialize]));
    code.function(&pass.entry([Some(main), None]));
    let globals = &[(export::STACK, ValType::I32), (export::FUEL, ValType::I64)];
    let mut module = survey.assemble(Rewritten { code, types, globals })?;
    if let Some(table) = translator.map(Translator::finish) {
        CustomSection { name: lines::SECTION.into(), data: table.into() }.append_to(&mut module);
    }
    Ok(module)
}

fn function_type(parameters: &[ValType], results: &[ValType]) -> Vec<u8> {
    let mut encoded = vec![0x60];
    parameters.encode(&mut encoded);
    results.encode(&mut encoded);
    encoded
}

fn host_in_table(bytes: &[u8], imported: u32) -> Result<bool, Refusal> {
    for payload in Parser::new(0).parse_all(bytes) {
        let Payload::ElementSection(segments) = payload? else { continue };
        for segment in segments {
            let ElementItems::Functions(functions) = segment?.items else { return Ok(true) };
            for function in functions {
                if function? < imported {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// What a function owes as it is entered.
pub(super) fn entering(outline: &Outline) -> i64 {
    let has_frame = !outline.is_leaf() || outline.slots > FREE_LEAF_SLOTS;
    ENTERING + if has_frame { FRAME } else { 0 }
}

impl Pass {
    /// No module that metering 2 admitted has an instruction with a surcharge.
    pub fn cost(&self, operator: &Operator) -> i64 {
        self.costs.cost(operator) + third::surcharge(operator)
    }

    /// The start of a function's new body: its own locals, and then the new ones.
    pub fn locals(&self, outline: &Outline, body: &FunctionBody) -> Result<Vec<u8>, Refusal> {
        let (bytes, origin, mut out) = (body.as_bytes(), body.range().start, Vec::new());
        let (groups, code) = (body.get_locals_reader()?, body.get_binary_reader_for_operators()?);
        (groups.get_count() + 2 + outline.nans.locals().len() as u32).encode(&mut out);
        out.extend_from_slice(
            &bytes[groups.original_position() - origin..code.original_position() - origin],
        );
        for (count, ty) in [(2u32, ValType::I32), (1, ValType::I64)] {
            count.encode(&mut out);
            ty.encode(&mut out);
        }
        outline.nans.declare_locals(&mut out);
        Ok(out)
    }

    pub fn count_slots(&self, outline: &Outline, out: &mut Vec<u8>) {
        let (slots, mut code) =
            (outline.slots.min(i32::MAX as u32) as i32, InstructionSink::new(out));
        code.global_get(self.stack).i32_const(slots).i32_sub().local_tee(outline.locals);
        code.i32_const(0).i32_lt_s().if_(BlockType::Empty);
        code.i32_const(OUT_OF_STACK).global_set(self.stack).unreachable().end();
    }

    /// A function of the slots and the fuel, which calls each of `callees` and returns the fuel left.
    fn entry(&self, callees: [Option<u32>; 2]) -> Function {
        let mut function = Function::new([]);
        let mut code = function.instructions();
        code.local_get(1).i64_const(ENTERING).i64_sub().global_set(self.fuel);
        for callee in callees.into_iter().flatten() {
            code.global_get(self.fuel).i64_const(1 + CALL).i64_sub().global_set(self.fuel);
            code.local_get(0).global_set(self.stack).call(callee);
        }
        code.global_get(self.fuel).end();
        function
    }
}

/// A block, loop or `if` that is open.
struct Label {
    /// What is owed on every path to it, once one has decided that.
    owed: Option<i64>,
    is_loop: bool,
    /// What was owed at an `if` whose `else` has not been met.
    at_if: Option<i64>,
}

/// Rewrites one function.
struct Writer<'a> {
    pass: &'a Pass,
    outline: &'a Outline,
    out: Vec<u8>,
    labels: Vec<Label>,
    /// The fuel used that is still to be taken from the local.
    owed: i64,
    /// The three new locals.
    slots_left: u32,
    length: u32,
    fuel: u32,
}

impl<'a> Writer<'a> {
    fn new(pass: &'a Pass, outline: &'a Outline) -> Writer<'a> {
        let owed = entering(outline);
        let [slots_left, length, fuel] = [0, 1, 2].map(|n| outline.locals + n);
        Writer { pass, outline, out: vec![], labels: vec![], owed, slots_left, length, fuel }
    }

    fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.out)
    }

    /// The body goes in a block that stands for the function's own label, and that in another,
    /// which is left only for lack of fuel. `moves` gets each instruction's old and new offset.
    fn function(
        mut self,
        body: &FunctionBody,
        results: BlockType,
        mut moves: Option<&mut Vec<(usize, usize)>>,
    ) -> Result<Vec<u8>, Refusal> {
        let (bytes, origin) = (body.as_bytes(), body.range().start);
        let (global, fuel) = (self.pass.fuel, self.fuel);
        let mut reader = body.get_binary_reader_for_operators()?;
        self.out = self.pass.locals(self.outline, body)?;
        self.code().global_get(global).local_set(fuel).block(BlockType::Empty);
        if self.outline.counted {
            self.pass.count_slots(self.outline, &mut self.out);
            self.check();
        }
        self.code().block(results);
        self.open(origin, false, false);

        reader.set_features(FEATURES);
        let (mut reader, mut constant) = (OperatorsReader::new(reader), None);
        while !reader.eof() {
            let (operator, offset) = reader.read_with_offset()?;
            let encoded = &bytes[offset - origin..reader.original_position() - origin];
            moves.iter_mut().for_each(|moves| moves.push((offset, self.out.len())));
            self.operator(&operator, offset, encoded, constant);
            self.outline.nans.write(offset, self.outline.locals + NEW_LOCALS, &mut self.out);
            constant = if let Operator::I32Const { value } = operator { Some(value) } else { None };
        }

        // Every check shares the trap that follows, so it is on no line.
        moves.iter_mut().for_each(|moves| moves.push((0, self.out.len())));
        self.settle(0);
        if self.pass.author == Author::Stranger {
            self.check();
        }
        self.code().local_get(fuel).global_set(global).return_().end().unreachable().end();
        Ok(self.out)
    }

    /// `constant` is the operand on top, if the instruction before gave it.
    fn operator(&mut self, operator: &Operator, at: usize, encoded: &[u8], constant: Option<i32>) {
        self.owed += self.pass.cost(operator);
        match *operator {
            Operator::Block { .. } => self.open(at, false, false),
            Operator::If { .. } => self.open(at, false, true),
            Operator::Loop { .. } => {
                self.open(at, true, false);
                self.settle(0);
                self.out.extend_from_slice(encoded);
                return self.check();
            }
            Operator::Else => {
                self.branch(0);
                let at_if = self.labels.last_mut().and_then(|label| label.at_if.take());
                self.owed = at_if.unwrap_or_default();
            }
            Operator::End => {
                if self.labels.last().is_some_and(|label| !label.is_loop) {
                    self.close();
                }
                self.labels.pop();
            }
            Operator::Br { relative_depth } | Operator::BrIf { relative_depth } => {
                self.branch(relative_depth)
            }
            Operator::BrTable { .. } => self.settle(0),
            Operator::Return => {
                let depth = self.labels.len() as u32 - 1;
                self.branch(depth);
                self.code().br(depth);
                return;
            }
            Operator::Unreachable => {
                let stack = self.pass.stack;
                self.code().i32_const(ABORTED).global_set(stack);
            }
            Operator::Call { function_index } => {
                let own = function_index.checked_sub(self.pass.imported);
                let counted = own.is_some_and(|own| self.pass.outlines[own as usize].counted);
                self.owed += if own.is_some() { CALL } else { 0 };
                return self.call(encoded, own.is_none(), counted);
            }
            Operator::CallIndirect { .. } => {
                self.owed += CALL;
                return self.call(encoded, self.pass.host_in_table, true);
            }
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => match constant {
                Some(length @ 0..=SMALL_COPY) => self.owed += i64::from(length),
                _ => {
                    let (fuel, length) = (self.fuel, self.length);
                    self.code().local_tee(length).local_get(fuel).local_get(length);
                    self.code().i64_extend_i32_u().i64_sub().local_set(fuel);
                    self.settle(0);
                    self.check();
                }
            },
            _ => {}
        }
        self.out.extend_from_slice(encoded);
    }

    /// Nothing is owed at a loop's head, nor where a `br_table` leads, since it cannot tell its
    /// paths apart.
    fn open(&mut self, at: usize, is_loop: bool, is_if: bool) {
        let owed = (is_loop || self.outline.switched_to.contains(&at)).then_some(0);
        self.labels.push(Label { owed, is_loop, at_if: is_if.then_some(self.owed) });
    }

    fn branch(&mut self, depth: u32) {
        let at = self.labels.len() - 1 - depth as usize;
        let owed = *self.labels[at].owed.get_or_insert(self.owed);
        self.settle(owed);
    }

    /// Before the `end` of a block or an `if`.
    fn close(&mut self) {
        let Some(label) = self.labels.last_mut() else { return };
        let at_if = label.at_if;
        label.owed = label.owed.or(at_if);
        self.branch(0);
        // The path that skips an `if` must come to owe the same.
        if let Some(skipping) = at_if.filter(|&owed| owed != self.owed) {
            self.code().else_();
            self.owed = skipping;
            self.branch(0);
        }
    }

    /// The host's flat price is paid here, so that most host calls need not read the fuel.
    fn call(&mut self, encoded: &[u8], may_be_host: bool, passes_slots: bool) {
        let (pass, fuel, slots_left) = (self.pass, self.fuel, self.slots_left);
        self.owed += if may_be_host { SECOND.call_price as i64 } else { 0 };
        self.settle(0);
        if may_be_host {
            self.check();
        }
        if passes_slots {
            self.code().local_get(slots_left).global_set(pass.stack);
        }
        self.code().local_get(fuel).global_set(pass.fuel);
        self.out.extend_from_slice(encoded);
        self.code().global_get(pass.fuel).local_set(fuel);
    }

    /// Changes the local, so that `owed` is what is still owed.
    fn settle(&mut self, owed: i64) {
        let (fuel, change) = (self.fuel, owed - std::mem::replace(&mut self.owed, owed));
        if change != 0 {
            self.code().local_get(fuel).i64_const(change).i64_add().local_set(fuel);
        }
    }

    fn check(&mut self) {
        let (fuel, outermost) = (self.fuel, self.labels.len() as u32);
        self.code().local_get(fuel).i64_const(0).i64_le_s().br_if(outermost);
    }
}
