//! Makes NaNs the same on every CPU, from metering 3.
//!
//! The result is as if each instruction that computes a float gave the one canonical NaN, which is
//! what wasmtime does for the earlier meterings. But that is only done where the bits could be seen:
//! not for a value that goes straight into more arithmetic, and for a loop's sum only after the loop.

use std::collections::{BTreeMap, HashMap};

use wasm_encoder::{Encode, InstructionSink, ValType};
use wasmparser::Operator;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    F32,
    F64,
    F32x4,
    F64x2,
}

/// For an instruction that treats all NaNs alike: what it reads, and what it gives if that may be one.
fn arithmetic(operator: &Operator) -> Option<(Shape, Option<Shape>)> {
    use {Operator::*, Shape::*};
    Some(match operator {
        F32Add | F32Sub | F32Mul | F32Div | F32Min | F32Max | F32Sqrt | F32Ceil | F32Floor
        | F32Trunc | F32Nearest => (F32, Some(F32)),
        F64Add | F64Sub | F64Mul | F64Div | F64Min | F64Max | F64Sqrt | F64Ceil | F64Floor
        | F64Trunc | F64Nearest => (F64, Some(F64)),
        F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Min | F32x4Max | F32x4Sqrt | F32x4Ceil
        | F32x4Floor | F32x4Trunc | F32x4Nearest => (F32x4, Some(F32x4)),
        F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Min | F64x2Max | F64x2Sqrt | F64x2Ceil
        | F64x2Floor | F64x2Trunc | F64x2Nearest => (F64x2, Some(F64x2)),
        F64PromoteF32 => (F32, Some(F64)),
        F32DemoteF64 => (F64, Some(F32)),
        F64x2PromoteLowF32x4 => (F32x4, Some(F64x2)),
        F32x4DemoteF64x2Zero => (F64x2, Some(F32x4)),
        F32Eq | F32Ne | F32Lt | F32Le | F32Gt | F32Ge => (F32, None),
        F64Eq | F64Ne | F64Lt | F64Le | F64Gt | F64Ge => (F64, None),
        _ => return None,
    })
}

/// Where a value on the stack came from.
#[derive(Clone, Copy)]
enum Source {
    /// Arithmetic at this offset.
    Computed(usize, Shape),
    Local(u32),
    Other,
}

/// What a loop with no block in it, and no way out but its end, does with one local.
#[derive(Default)]
struct Uses {
    writes: Vec<Source>,
    /// `None` for a read that may see a NaN's bits.
    reads: Vec<Option<Shape>>,
}

/// One function's places where a NaN must be made canonical.
#[derive(Default)]
pub struct Nans {
    /// After the instruction at an offset: its result, or else a local.
    places: HashMap<usize, Vec<(Option<u32>, Shape)>>,
    stack: Vec<Source>,
    in_loop: Option<BTreeMap<u32, Uses>>,
}

impl Nans {
    /// Takes each instruction in turn, with how many values it takes and gives.
    pub fn note(&mut self, operator: &Operator, at: usize, (taken, given): (u32, u32)) {
        use Operator::*;
        match *operator {
            LocalGet { local_index } => self.stack.push(Source::Local(local_index)),
            LocalSet { local_index } | LocalTee { local_index } => {
                let value = self.stack.pop().unwrap_or(Source::Other);
                if let Some(locals) = &mut self.in_loop {
                    locals.entry(local_index).or_default().writes.push(value);
                }
                if self.in_loop.is_none() || matches!(value, Source::Local(_)) {
                    self.read(value, None);
                }
                self.stack.extend((given == 1).then_some(Source::Local(local_index)));
            }
            Block { .. }
            | Loop { .. }
            | If { .. }
            | Else
            | End
            | Br { .. }
            | BrIf { .. }
            | BrTable { .. }
            | Return
            | Unreachable => {
                std::mem::take(&mut self.stack)
                    .into_iter()
                    .for_each(|value| self.read(value, None));
                if !matches!(operator, BrIf { relative_depth: 0 }) {
                    self.leave_loop(matches!(operator, End).then_some(at));
                }
                if matches!(operator, Loop { .. }) {
                    self.in_loop = Some(BTreeMap::new());
                }
            }
            _ => {
                let (reads, gives) = arithmetic(operator).unzip();
                let values = self.stack.split_off(self.stack.len().saturating_sub(taken as usize));
                values.into_iter().for_each(|value| self.read(value, reads));
                let source =
                    gives.flatten().map_or(Source::Other, |shape| Source::Computed(at, shape));
                self.stack.extend(std::iter::repeat_n(source, given as usize));
            }
        }
    }

    /// `blindly` is the shape as which it is read, if its NaNs are all treated alike.
    fn read(&mut self, value: Source, blindly: Option<Shape>) {
        match (value, &mut self.in_loop) {
            (Source::Computed(at, shape), _) if blindly != Some(shape) => {
                self.places.entry(at).or_default().push((None, shape));
            }
            (Source::Local(local), Some(locals)) => {
                locals.entry(local).or_default().reads.push(blindly)
            }
            _ => {}
        }
    }

    /// `end` is where the loop ends, unless it has turned out to be no plain one.
    fn leave_loop(&mut self, end: Option<usize>) {
        for (local, Uses { writes, reads }) in self.in_loop.take().unwrap_or_default() {
            let shape_of =
                |write: &Source| if let Source::Computed(_, it) = write { Some(*it) } else { None };
            let shape = writes.iter().find_map(shape_of);
            let is_blind =
                writes.iter().filter_map(shape_of).map(Some).chain(reads).all(|it| it == shape);
            match end.filter(|_| is_blind) {
                Some(end) => {
                    let last = writes.last().and_then(shape_of).map(|shape| (Some(local), shape));
                    self.places.entry(end).or_default().extend(last);
                }
                None => writes.into_iter().for_each(|value| self.read(value, None)),
            }
        }
    }

    /// The groups of locals that [`Nans::write`] needs, with one local in each.
    pub fn locals(&self) -> &'static [ValType] {
        if self.places.values().all(Vec::is_empty) {
            &[]
        } else {
            &[ValType::F32, ValType::F64, ValType::V128]
        }
    }

    pub fn declare_locals(&self, out: &mut Vec<u8>) {
        for ty in self.locals() {
            1u32.encode(out);
            ty.encode(out);
        }
    }

    /// Writes what must follow the instruction at an offset. `spare` is the first of its locals.
    pub fn write(&self, at: usize, spare: u32, out: &mut Vec<u8>) {
        const NAN32: u32 = 0x7fc0_0000;
        const NAN64: u64 = 0x7ff8_0000_0000_0000;
        let mut code = InstructionSink::new(out);
        for &(local, shape) in self.places.get(&at).into_iter().flatten() {
            let value = local.unwrap_or(spare + (shape as u32).min(2));
            match local {
                Some(local) => code.local_get(local),
                None => code.local_tee(value),
            };
            let splat = |lane: u128, lanes: u128| (lane * lanes).cast_signed();
            match shape {
                Shape::F32 => code.f32_const(wasm_encoder::Ieee32::new(NAN32)),
                Shape::F64 => code.f64_const(wasm_encoder::Ieee64::new(NAN64)),
                Shape::F32x4 => {
                    code.v128_const(splat(NAN32.into(), 1 << 96 | 1 << 64 | 1 << 32 | 1))
                }
                Shape::F64x2 => code.v128_const(splat(NAN64.into(), 1 << 64 | 1)),
            };
            code.local_get(value).local_get(value);
            match shape {
                Shape::F32 => code.f32_ge().select(),
                Shape::F64 => code.f64_ge().select(),
                Shape::F32x4 => code.f32x4_eq().v128_bitselect(),
                Shape::F64x2 => code.f64x2_eq().v128_bitselect(),
            };
            if let Some(local) = local {
                code.local_set(local);
            }
        }
    }
}
