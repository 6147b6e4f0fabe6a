//! What a metering from 2 on must know of all the functions before it rewrites one.

use std::collections::HashSet;

use wasmparser::{
    FuncToValidate, FuncValidatorAllocations, FunctionBody, Operator, OperatorsReader, ValType,
    ValidatorResources, WasmModuleResources,
};

use super::nans::Nans;
use super::{FEATURES, slots};
use crate::Refusal;

/// A function goes uncounted if it can never have more slots than this in use, its callees' included.
const FREE_SLOTS: u32 = 4096;

#[derive(Default)]
pub struct Outline {
    pub results: Vec<ValType>,
    /// Its parameters too.
    pub locals: u32,
    pub slots: u32,
    /// The blocks that a `br_table` leaves or repeats, by the offset of their first instruction.
    pub switched_to: HashSet<usize>,
    /// Whether it must count its slots.
    pub counted: bool,
    /// Empty unless they were asked for.
    pub nans: Nans,
    /// By their place among the module's own functions.
    callees: Vec<usize>,
    calls_indirectly: bool,
}

impl Outline {
    /// Validates the function.
    pub fn of(
        function: FuncToValidate<ValidatorResources>,
        body: &FunctionBody,
        imported: u32,
        finds_nans: bool,
        allocations: &mut FuncValidatorAllocations,
    ) -> Result<Outline, Refusal> {
        let signature = function.resources.sub_type_at(function.ty);
        let results = signature.map(|ty| ty.unwrap_func().results().to_vec()).unwrap_or_default();
        let mut validator = function.into_validator(std::mem::take(allocations));
        let mut reader = body.get_binary_reader();
        validator.read_locals(&mut reader)?;
        let mut outline = Outline { results, locals: validator.len_locals(), ..Outline::default() };

        let (mut operators, mut height, mut blocks) = (0, 0, vec![body.range().start]);
        reader.set_features(FEATURES);
        let mut reader = OperatorsReader::new(reader);
        while !reader.eof() {
            let (operator, offset) = reader.read_with_offset()?;
            let arity = operator.operator_arity(&validator).unwrap_or_default();
            validator.op(offset, &operator)?;
            if finds_nans {
                outline.nans.note(&operator, offset, arity);
            }
            operators += 1;
            height = height.max(validator.operand_stack_height());
            match operator {
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => {
                    blocks.push(offset)
                }
                Operator::End => drop(blocks.pop()),
                Operator::BrTable { targets } => {
                    for depth in targets.targets().chain([Ok(targets.default())]) {
                        outline.switched_to.insert(blocks[blocks.len() - 1 - depth? as usize]);
                    }
                }
                Operator::Call { function_index } if function_index >= imported => {
                    outline.callees.push((function_index - imported) as usize)
                }
                Operator::CallIndirect { .. } => outline.calls_indirectly = true,
                _ => {}
            }
        }
        reader.finish()?;
        *allocations = validator.into_allocations();
        outline.slots = slots(outline.locals, operators, height);
        Ok(outline)
    }

    pub fn is_leaf(&self) -> bool {
        self.callees.is_empty() && !self.calls_indirectly
    }
}

/// Works up from the leaves. What is never reached that way may recurse, and is counted.
pub fn mark_counted(functions: &mut [Outline]) {
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter_mut().enumerate() {
        function.counted = true;
        function.callees.iter().for_each(|&callee| callers[callee].push(caller));
    }
    let mut unknown_calls: Vec<usize> = functions.iter().map(|each| each.callees.len()).collect();
    let mut deepest_call = vec![0u32; functions.len()];
    let mut known: Vec<usize> = (0..functions.len()).filter(|&at| unknown_calls[at] == 0).collect();
    while let Some(at) = known.pop() {
        let depth = functions[at].slots.saturating_add(deepest_call[at]);
        if functions[at].calls_indirectly || depth > FREE_SLOTS {
            continue;
        }
        functions[at].counted = false;
        for &caller in &callers[at] {
            deepest_call[caller] = deepest_call[caller].max(depth);
            unknown_calls[caller] -= 1;
            if unknown_calls[caller] == 0 {
                known.push(caller);
            }
        }
    }
}
