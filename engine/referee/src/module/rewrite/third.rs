//! Metering 3. A bot is counted as under metering 2, with prices for vectors and [its own way to
//! exact NaNs](super::nans).
//!
//! A script's runtime is ours, and is counted more coarsely, since an interpreter's time goes on short
//! functions with many branches. Its fuel stays in the global. Where paths meet they are taken to
//! have cost their mean, so it pays only on going round a loop, on returning and before host calls.

use wasm_encoder::{BlockType, InstructionSink};
use wasmparser::{FunctionBody, Operator, OperatorsReader};

use super::outline::Outline;
use super::second::{self, CALL, Pass};
use super::{ABORTED, Author, FEATURES};
use crate::Refusal;
use crate::metering::THIRD;

pub fn rewrite(bytes: &[u8], author: Author) -> Result<Vec<u8>, Refusal> {
    second::rewrite_for(&THIRD, bytes, author)
}

/// What an instruction costs besides its one unit: for a vector's, about the native instructions that
/// it takes on the oldest CPUs.
pub fn surcharge(operator: &Operator) -> i64 {
    use Operator::*;
    match operator {
        F32x4Ceil | F32x4Floor | F32x4Trunc | F32x4Nearest | F64x2Ceil | F64x2Floor
        | F64x2Trunc | F64x2Nearest | I8x16Swizzle | I8x16Popcnt => 7,
        F32x4Div
        | F32x4Sqrt
        | F64x2Div
        | F64x2Sqrt
        | F32x4Min
        | F32x4Max
        | F64x2Min
        | F64x2Max
        | I64x2Mul
        | I32x4TruncSatF32x4S
        | I32x4TruncSatF32x4U
        | I32x4TruncSatF64x2SZero
        | I32x4TruncSatF64x2UZero
        | F32x4ConvertI32x4U
        | I8x16Shuffle { .. }
        | I8x16Shl
        | I8x16ShrS
        | I8x16ShrU
        | I64x2ShrS => 3,
        _ => 0,
    }
}

/// A block, loop or `if` that is open.
#[derive(Default)]
struct Label {
    /// For a loop: what was owed on entering it, which stays owed until it is left.
    at_loop: Option<i64>,
    /// What each path to its end owes, summed, and their number.
    paths: (i64, i64),
    /// What was owed at an `if` whose `else` has not been met.
    at_if: Option<Option<i64>>,
}

/// Rewrites one function of a runtime.
pub(super) struct CoarseWriter<'a> {
    pass: &'a Pass,
    outline: &'a Outline,
    out: Vec<u8>,
    labels: Vec<Label>,
    /// `None` where the code cannot be reached.
    owed: Option<i64>,
}

impl<'a> CoarseWriter<'a> {
    /// Its blocks and locals are those of metering 2.
    pub fn write(
        pass: &'a Pass,
        outline: &'a Outline,
        body: &FunctionBody,
        results: BlockType,
    ) -> Result<Vec<u8>, Refusal> {
        let (out, owed) = (pass.locals(outline, body)?, Some(second::entering(outline)));
        let mut writer = CoarseWriter { pass, outline, out, labels: Vec::new(), owed };
        writer.code().block(BlockType::Empty);
        if outline.counted {
            pass.count_slots(outline, &mut writer.out);
            writer.check();
        }
        writer.code().block(results);
        writer.labels.push(Label::default());

        let (bytes, origin) = (body.as_bytes(), body.range().start);
        let mut reader = body.get_binary_reader_for_operators()?;
        reader.set_features(FEATURES);
        let mut reader = OperatorsReader::new(reader);
        while !reader.eof() {
            let (operator, offset) = reader.read_with_offset()?;
            writer.operator(
                &operator,
                &bytes[offset - origin..reader.original_position() - origin],
            )?;
            outline.nans.write(offset, outline.locals + second::NEW_LOCALS, &mut writer.out);
        }
        writer.pay();
        writer.code().return_().end().unreachable().end();
        Ok(writer.out)
    }

    fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.out)
    }

    fn operator(&mut self, operator: &Operator, encoded: &[u8]) -> Result<(), Refusal> {
        let pass = self.pass;
        self.owe(pass.cost(operator));
        match *operator {
            Operator::Block { .. } => self.labels.push(Label::default()),
            Operator::If { .. } => {
                self.labels.push(Label { at_if: Some(self.owed), ..Label::default() })
            }
            Operator::Loop { .. } => {
                self.labels.push(Label { at_loop: self.owed.or(Some(0)), ..Label::default() })
            }
            Operator::Else => {
                self.branch(0);
                self.owed = self.labels.last_mut().and_then(|label| label.at_if.take()).flatten();
            }
            Operator::End => {
                if let Some(Label { at_loop: None, paths: (sum, count), at_if }) = self.labels.pop()
                {
                    let more = [self.owed, at_if.flatten()].into_iter().flatten();
                    let (sum, count) =
                        more.fold((sum, count), |(sum, count), owed| (sum + owed, count + 1));
                    self.owed = sum.checked_div(count);
                }
            }
            Operator::BrIf { relative_depth } => self.branch(relative_depth),
            Operator::Br { relative_depth } => self.leave([relative_depth]),
            Operator::BrTable { ref targets } => {
                let depths: Result<Vec<_>, _> =
                    targets.targets().chain([Ok(targets.default())]).collect();
                self.leave(depths?);
            }
            Operator::Return => {
                let depth = self.labels.len() as u32 - 1;
                self.leave([depth]);
                self.code().br(depth);
                return Ok(());
            }
            Operator::Unreachable => {
                self.code().i32_const(ABORTED).global_set(pass.stack);
                self.owed = None;
            }
            Operator::Call { function_index } => match function_index.checked_sub(pass.imported) {
                Some(own) => self.call(false, pass.outlines[own as usize].counted),
                None => self.call(true, false),
            },
            Operator::CallIndirect { .. } => self.call(pass.host_in_table, true),
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => {
                let length = self.outline.locals + 1;
                self.code().local_tee(length).global_get(pass.fuel).local_get(length);
                self.code().i64_extend_i32_u().i64_sub().global_set(pass.fuel);
                self.check();
            }
            _ => {}
        }
        self.out.extend_from_slice(encoded);
        Ok(())
    }

    fn owe(&mut self, more: i64) {
        self.owed = self.owed.map(|owed| owed + more);
    }

    fn pay(&mut self) {
        if let Some(owed @ 1..) = self.owed {
            let fuel = self.pass.fuel;
            self.code().global_get(fuel).i64_const(owed).i64_sub().global_set(fuel);
            self.owed = Some(0);
        }
    }

    fn check(&mut self) {
        let (fuel, outermost) = (self.pass.fuel, self.labels.len() as u32);
        self.code().global_get(fuel).i64_const(0).i64_le_s().br_if(outermost);
    }

    fn branch(&mut self, depth: u32) {
        let at = self.labels.len() - 1 - depth as usize;
        if let Some((before, owed)) = self.labels[at].at_loop.zip(self.owed) {
            // Whatever the means have come to, no round is free.
            self.owed = Some((owed - before).max(1));
            self.pay();
            self.check();
            self.owed = Some(before.min(owed));
        } else if let Some(owed) = self.owed {
            let (sum, count) = self.labels[at].paths;
            self.labels[at].paths = (sum + owed, count + 1);
        }
    }

    /// For a branch that is always taken, to one of these.
    fn leave(&mut self, depths: impl Into<Vec<u32>>) {
        let (mut depths, innermost) = (depths.into(), self.labels.len() - 1);
        let is_block = |depth: u32| self.labels[innermost - depth as usize].at_loop.is_none();
        depths.sort_by_key(|&depth| (is_block(depth), std::cmp::Reverse(depth)));
        depths.dedup();
        // Paying for the outermost loop pays for those within it.
        let paid = depths.iter().filter(|&&depth| !is_block(depth)).count();
        let rest = depths.iter().take(1).chain(&depths[paid.max(1)..]);
        rest.for_each(|&depth| self.branch(depth));
        self.owed = None;
    }

    fn call(&mut self, may_be_host: bool, passes_slots: bool) {
        self.owe(if may_be_host { THIRD.call_price as i64 } else { CALL });
        if may_be_host {
            self.pay();
            self.check();
        }
        if passes_slots {
            let (slots_left, stack) = (self.outline.locals, self.pass.stack);
            self.code().local_get(slots_left).global_set(stack);
        }
    }
}
