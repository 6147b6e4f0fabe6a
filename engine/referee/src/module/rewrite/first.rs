//! Metering 1, in which wasmtime counts the fuel. It checks at function entries and loop heads only,
//! so an empty `loop` follows each call. Without it, a deep stack of returning functions runs unmetered.

use wasm_encoder::{BlockType, CodeSection, Encode, Function, InstructionSink, ValType};
use wasmparser::{
    FuncToValidate, FuncValidatorAllocations, FunctionBody, Operator, ValidatorResources,
};

use super::{Author, FEATURES, FREE_LEAF_SLOTS, OUT_OF_STACK, Rewritten, Survey, export, slots};
use crate::Refusal;

/// Validates the whole module, and returns the one to compile in its place.
pub fn rewrite(bytes: &[u8], author: Author) -> Result<Vec<u8>, Refusal> {
    const TAKES_SLOTS: &[u8] = &[0x60, 1, 0x7f, 0];
    let mut survey = Survey::of(bytes)?;
    let main = survey.main()?;
    let (stack, imported) = (survey.globals, survey.functions - survey.bodies.len() as u32);

    let mut code = CodeSection::new();
    let mut allocations = FuncValidatorAllocations::default();
    for (function, body) in std::mem::take(&mut survey.bodies) {
        code.raw(&meter(function, &body, author, imported, stack, &mut allocations)?);
    }
    code.function(&entry(stack, [survey.start, survey.initialize]));
    code.function(&entry(stack, [Some(main), None]));
    let globals = &[(export::STACK, ValType::I32)];
    survey.assemble(Rewritten { code, types: vec![TAKES_SLOTS.to_vec()], globals })
}

/// A function that gives each of `callees` the slots in its parameter.
fn entry(stack: u32, callees: [Option<u32>; 2]) -> Function {
    let mut function = Function::new([]);
    for callee in callees.into_iter().flatten() {
        function.instructions().local_get(0).global_set(stack).call(callee);
    }
    function.instructions().end();
    function
}

/// Validates one function, and returns its body with the stack counter and the fuel checks.
fn meter(
    function: FuncToValidate<ValidatorResources>,
    body: &FunctionBody,
    author: Author,
    imported: u32,
    stack: u32,
    allocations: &mut FuncValidatorAllocations,
) -> Result<Vec<u8>, Refusal> {
    let (bytes, origin) = (body.as_bytes(), body.range().start);
    let mut validator = function.into_validator(std::mem::take(allocations));
    let mut reader = body.get_binary_reader();
    let local_groups = reader.clone().read_var_u32()?;
    let first_group = body.get_locals_reader()?.original_position() - origin;
    validator.read_locals(&mut reader)?;
    let first_operator = reader.original_position() - origin;
    let slots_left = validator.len_locals();

    let mut metered = Vec::with_capacity(bytes.len());
    let (mut operators, mut height, mut is_leaf) = (0, 0, true);
    reader.set_features(FEATURES);
    let mut reader = wasmparser::OperatorsReader::new(reader);
    while !reader.eof() {
        let (operator, offset) = reader.read_with_offset()?;
        validator.op(offset, &operator)?;
        operators += 1;
        height = height.max(validator.operand_stack_height());
        let encoded = &bytes[offset - origin..reader.original_position() - origin];
        let enters_bot_code = match operator {
            Operator::Call { function_index } => function_index >= imported,
            operator => matches!(operator, Operator::CallIndirect { .. }),
        };
        if enters_bot_code {
            is_leaf = false;
            InstructionSink::new(&mut metered).local_get(slots_left).global_set(stack);
            metered.extend_from_slice(encoded);
            if author == Author::Stranger {
                InstructionSink::new(&mut metered).loop_(BlockType::Empty).end();
            }
        } else {
            metered.extend_from_slice(encoded);
        }
    }
    reader.finish()?;
    *allocations = validator.into_allocations();

    let slots = slots(slots_left, operators, height);
    if is_leaf && slots <= FREE_LEAF_SLOTS {
        return Ok(bytes.to_vec());
    }
    let mut out = Vec::with_capacity(metered.len() + first_operator + 32);
    (local_groups + 1).encode(&mut out);
    out.extend_from_slice(&bytes[first_group..first_operator]);
    1u32.encode(&mut out);
    ValType::I32.encode(&mut out);
    InstructionSink::new(&mut out)
        .global_get(stack)
        .i32_const(slots.min(i32::MAX as u32) as i32)
        .i32_sub()
        .local_tee(slots_left)
        .i32_const(0)
        .i32_lt_s()
        .if_(BlockType::Empty)
        .i32_const(OUT_OF_STACK)
        .global_set(stack)
        .unreachable()
        .end();
    out.extend_from_slice(&metered);
    Ok(out)
}
