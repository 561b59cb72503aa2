//! Where the code finds its locals and operands.
//!
//! Code for a call keeps the interpreter's frame on its own stack, so that the interpreter can take it over:
//!
//! ```text
//! | JSStackFrame | copies of the arguments | variables | operand stack | references to captured locals |
//! ```
//!
//! OSR code works on the frame that the interpreter already has.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use quickjs::layout as c;

use super::Source;
use super::ir::{Address, Ir, at};
use super::value::VALUE_BYTES;
use crate::jit::bytecode::{FunctionBytecode, Instruction, Op, Variable};
use crate::jit::code::Entry;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

#[derive(Clone, Copy)]
pub struct FrameLayout {
    pub context: Value,
    /// The `JitCall` that the code was given.
    pub call: Value,
    /// A `JitCall` for the calls that it makes.
    pub outgoing: Address,
    pub sites: Value,
    /// The function's references to the variables of those around it.
    pub outer_variables: Value,
    /// Holds the address of the bytecode.
    pub bytecode: Address,
    /// The `JSStackFrame`.
    pub header: Address,
    pub arguments: Address,
    pub variables: Address,
    argument_count: usize,
    /// A function that never changes its arguments reads the caller's, and does not count them.
    pub first_owned_cell: usize,
}

impl FrameLayout {
    pub fn address_of(&self, cell: usize) -> Address {
        match cell.checked_sub(self.argument_count) {
            Some(variable) => self.variables.plus(variable * VALUE_BYTES),
            None => self.arguments.plus(cell * VALUE_BYTES),
        }
    }

    /// Fills in the function's first block.
    pub fn open(ir: &mut Ir, source: &Source) -> Self {
        let start = ir.hot_block();
        let context = ir.parameter(start, I64);
        let call = ir.parameter(start, I64);
        ir.switch_to(start);
        let bytecode = source.bytecode;
        let sites_field = c::BYTECODE_SITES + source.entry.offset();
        let function = ir.follow(call, &[c::CALL_FUNCTION]);
        let sites = ir.follow(function, &[c::FUNCTION_BYTECODE, sites_field]);
        let outer_variables = ir.follow(function, &[c::FUNCTION_REFERENCES]);
        let argument_count = bytecode.argument_count;
        let first_owned_cell = if changes_arguments(bytecode, source.instructions) { 0 } else { argument_count };
        let (header, arguments, variables) = match source.entry {
            Entry::Osr => {
                let header = ir.follow(context, &[c::CONTEXT_RUNTIME, c::RUNTIME_FRAME]);
                let arguments = ir.follow(header, &[c::FRAME_ARGUMENTS]);
                let variables = ir.follow(header, &[c::FRAME_VARIABLES]);
                (at(header, 0), at(arguments, 0), at(variables, 0))
            }
            Entry::Call => {
                let values = (bytecode.local_count() + bytecode.stack_size) * VALUE_BYTES;
                let header = ir.stack_space(c::FRAME + values + bytecode.reference_count * size_of::<usize>());
                check_depth(ir, context, call);
                let copies = header.plus(c::FRAME);
                let arguments = open_arguments(ir, call, copies, argument_count, first_owned_cell == 0);
                (header, arguments, copies.plus(argument_count * VALUE_BYTES))
            }
        };
        Self {
            context,
            call,
            outgoing: ir.stack_space(if source.is_leaf { 0 } else { c::CALL }),
            sites,
            outer_variables,
            bytecode: at(sites, c::SITE_CONSTANT),
            header,
            arguments,
            variables,
            argument_count,
            first_owned_cell,
        }
    }
}

pub fn changes_arguments(bytecode: &FunctionBytecode, instructions: &[Instruction]) -> bool {
    let count = bytecode.argument_count;
    let assigns = |op| matches!(op, Op::Put { variable: Variable::Local(local), .. } if local < count);
    bytecode.is_captured[..count].contains(&true) || instructions.iter().any(|instruction| assigns(instruction.op))
}

/// What a call is charged: the C `jit_call_bytes`.
pub fn call_bytes(bytecode: &FunctionBytecode) -> i64 {
    i64::from(c::JIT_CALL_OVERHEAD) + ((bytecode.local_count() + bytecode.stack_size) * VALUE_BYTES) as i64
}

/// Throws where the interpreter would.
fn check_depth(ir: &mut Ir, context: Value, call: Value) {
    let overflow = ir.cold_block();
    let runtime = ir.follow(context, &[c::CONTEXT_RUNTIME]);
    let bytes_left = ir.load(I32, at(runtime, c::RUNTIME_CALL_BYTES_LEFT));
    let may_call = ir.compare(bytes_left, IntCC::SignedGreaterThan, 0);
    ir.guard(may_call, overflow);
    let pointer = ir.ins().get_stack_pointer(I64);
    let limit = ir.load(I64, at(runtime, c::RUNTIME_STACK_LIMIT));
    let has_room = ir.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, pointer, limit);
    ir.guard(has_room, overflow);
    let next = ir.current();
    ir.switch_to(overflow);
    ir.run(helpers::jit_overflow as _, &[context, call]);
    ir.ins().return_(&[]);
    ir.switch_to(next);
}

/// Where the function finds its `count` arguments, of which the caller may have passed fewer.
fn open_arguments(ir: &mut Ir, call: Value, copies: Address, count: usize, are_owned: bool) -> Address {
    if count == 0 {
        return copies;
    }
    let given = ir.follow(call, &[c::CALL_ARGUMENTS]);
    let given_count = ir.load(I32, at(call, c::CALL_ARGUMENT_COUNT));
    let copy_all = |ir: &mut Ir| {
        let undefined = ir.word(helpers::undefined().addr());
        for index in 0..count {
            let is_given = ir.compare(given_count, IntCC::SignedGreaterThan, index as i64);
            let argument = ir.pointer_to(at(given, index * VALUE_BYTES));
            let argument = ir.ins().select(is_given, argument, undefined);
            let value = ir.load_value(at(argument, 0), Types::ANY);
            ir.store_value(copies.plus(index * VALUE_BYTES), value);
            if are_owned {
                ir.retain(value);
            }
        }
        ir.pointer_to(copies)
    };
    if are_owned {
        copy_all(ir);
        return copies;
    }
    let in_place = |ir: &mut Ir, too_few| {
        let are_enough = ir.compare(given_count, IntCC::SignedGreaterThanOrEqual, count as i64);
        ir.guard(are_enough, too_few);
        given
    };
    at(ir.or_rarely(I64, in_place, copy_all), 0)
}
