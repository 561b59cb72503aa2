//! Notes what an instruction is about to work on.

use quickjs as qjs;
use quickjs::layout as c;

use super::link::LinkedFunction;
use super::snapshot::RawBytecode;
use super::{address_of, helpers};
use crate::engine::raw::{bit_field, borrowed, class_id, context, current_frame, field};
use crate::engine::{Class, Value};
use crate::jit::bytecode::{Instruction, Op};
use crate::jit::feedback::{
    ACCESSORS, ANY_CALLEE, APPENDED, ARRAY_LENGTH, BY_CHARACTER, BY_INDEX, BY_ITERATOR, Feedback, OTHER_CALLEE, OWN,
    PAST_ELEMENTS, SCRIPT_FUNCTION, TYPED_LENGTH, WATCHED_OPERANDS, WIDE_STRING,
};
use crate::jit::intrinsic::Intrinsic;
use crate::jit::types::Types;

/// The frame that is running.
pub struct RawFrame<'a> {
    pub pc: usize,
    arguments: &'a [qjs::JSValue],
    variables: &'a [qjs::JSValue],
    operands: &'a [qjs::JSValue],
}

impl RawFrame<'_> {
    /// # Safety
    /// The current frame is that of `function`, whose link this is, and has reached `pc` and `stack_pointer`.
    pub unsafe fn current(
        function: RawBytecode,
        link: &LinkedFunction,
        pc: *const u8,
        stack_pointer: *const qjs::JSValue,
    ) -> Self {
        let bytecode = &link.function.bytecode;
        let variable_count = bytecode.local_count() - bytecode.argument_count;
        // SAFETY: a frame has at least as many arguments as its function declares, though with none the pointer may be
        // null. Its operands follow its variables.
        unsafe {
            let header = current_frame();
            let values = |start, count| if count == 0 { &[][..] } else { std::slice::from_raw_parts(start, count) };
            let variables: *const qjs::JSValue = *field(header, c::FRAME_VARIABLES);
            let operands = variables.add(variable_count);
            Self {
                pc: pc.offset_from_unsigned(function.code().as_ptr()),
                arguments: values(*field(header, c::FRAME_ARGUMENTS), bytecode.argument_count),
                variables: values(variables, variable_count),
                operands: values(operands, stack_pointer.offset_from_unsigned(operands)),
            }
        }
    }

    pub fn types(&self) -> Vec<Types> {
        self.arguments.iter().chain(self.variables).chain(self.operands).map(types_of).collect()
    }
}

fn types_of(value: &qjs::JSValue) -> Types {
    Types::of(value.tag as i32)
}

pub fn watch(function: RawBytecode, link: &LinkedFunction, frame: &RawFrame) -> Option<()> {
    let profile = link.function.profile()?;
    let following = link.last_watched.get().map(|previous| previous + 1);
    let is_here = |&index: &usize| profile.instructions.get(index).is_some_and(|next| next.pc as usize == frame.pc);
    let index = following.filter(is_here).unwrap_or_else(|| profile.index_of(frame.pc));
    let instruction = &profile.instructions[index];
    let feedback = &profile.feedback[index];
    if let Some(previous) = link.last_watched.replace(Some(index)).filter(|previous| previous + 1 == index)
        && let Some(result) = frame.operands.last()
    {
        profile.feedback[previous].add_result(types_of(result));
    }
    let popped = &frame.operands[frame.operands.len().saturating_sub(instruction.pops)..];
    for (depth, operand) in popped.iter().rev().take(WATCHED_OPERANDS).enumerate() {
        feedback.add_operand(depth, types_of(operand));
    }
    if let Op::Update(local, _) = instruction.op {
        feedback.add_operand(WATCHED_OPERANDS - 1, types_of(&frame.variables[local - frame.arguments.len()]));
    }
    add_kind(function, instruction, popped, feedback);
    add_callee(function, instruction, popped, feedback);
    if feedback.reach() {
        link.function.note_discovery();
    }
    Some(())
}

fn add_kind(function: RawBytecode, instruction: &Instruction, popped: &[qjs::JSValue], feedback: &Feedback) {
    // SAFETY: the frame keeps its operands alive.
    let operand = |index: usize| unsafe { borrowed(&popped[index]) };
    let atom = || function.atom_at(instruction.pc as usize + 1);
    let property_kind = |atom, is_read| {
        // SAFETY: the value and the atom are live, and looking runs no guest code.
        u32::try_from(unsafe { helpers::jit_property_kind(context(), popped[0], atom, is_read) }).ok()
    };
    let iteration_kind = |is_by_index| Some(if is_by_index { BY_INDEX } else { BY_ITERATOR });
    let is_indexed = matches!(instruction.op, Op::GetElement | Op::NextOf | Op::Call { has_receiver: true, .. });
    if is_indexed && is_wide_string(operand(0)) {
        feedback.add_kind(WIDE_STRING);
    }
    let kind = match instruction.op {
        Op::GetField { is_length: true } if operand(0).is_string() => return,
        Op::GetField { is_length: true } if is_typed_array(operand(0)) => Some(TYPED_LENGTH),
        Op::GetField { is_length: true } if class_id(operand(0)) == Some(c::JS_CLASS_ARRAY) => Some(ARRAY_LENGTH),
        Op::GetField { is_length: true } => property_kind(c::JS_ATOM_length as u32, true),
        Op::GetField { .. } => property_kind(atom(), true),
        Op::PutField | Op::DefineField => property_kind(atom(), false).or(Some(OWN)),
        // SAFETY: the atom is live, and looking runs no guest code.
        Op::GetGlobal | Op::PutGlobal => unsafe { helpers::jit_has_plain_global(context(), atom()) }.then_some(OWN),
        Op::StartForOf | Op::NextOf if operand(0).is_string() => Some(BY_CHARACTER),
        Op::StartForOf => {
            let object = Some(operand(0)).filter(|value| value.is_object()).map(|object| object.address() as *mut _);
            // SAFETY: it is a live object, and asking runs no guest code.
            iteration_kind(object.is_some_and(|object| unsafe { helpers::engine_iterates_by_index(context(), object) }))
        }
        Op::NextOf | Op::CloseIterator => {
            let is_missing = |index| operand(0).dense_element(index as u64).is_none();
            if instruction.op == Op::NextOf && operand(1).as_int().is_some_and(is_missing) {
                feedback.add_kind(PAST_ELEMENTS);
            }
            iteration_kind(types_of(&popped[1]) == Types::INT)
        }
        Op::GetElement | Op::PutElement => {
            let is_store = instruction.op == Op::PutElement;
            // SAFETY: the value is live.
            let count = unsafe { helpers::jit_element_count(popped[0]) };
            match operand(1).as_int().filter(|_| count >= 0).map(i64::from) {
                Some(index) if index == count && is_store && operand(0).class() == Class::Array => {
                    feedback.add_kind(APPENDED)
                }
                Some(index) if !(0..count).contains(&index) => feedback.add_irregularity(),
                _ => {}
            }
            let Some(class) = class_id(operand(0)) else { return };
            Some(class.cast_unsigned().min(OTHER_CALLEE))
        }
        Op::Call { has_receiver, .. } => Some(callee_kind(operand(has_receiver.into()))),
        _ => return,
    };
    match kind {
        Some(kind) => feedback.add_kind(kind),
        None => feedback.add_irregularity(),
    }
}

fn add_callee(function: RawBytecode, instruction: &Instruction, popped: &[qjs::JSValue], feedback: &Feedback) {
    let callee = match instruction.op {
        // SAFETY: the frame keeps its operands alive.
        Op::Call { has_receiver, .. } => RawBytecode::of(unsafe { borrowed(&popped[usize::from(has_receiver)]) }),
        Op::GetField { is_length: false } if feedback.seen().kinds & ACCESSORS != 0 => {
            let atom = function.atom_at(instruction.pc as usize + 1);
            // SAFETY: the value and the atom are live, looking runs no guest code, and the property keeps its getter alive.
            unsafe {
                let getter = helpers::jit_getter_of(context(), popped[0], atom);
                if getter.is_null() { None } else { RawBytecode::of_object(getter) }
            }
        }
        _ => return,
    };
    feedback.add_callee(|| callee.and_then(LinkedFunction::key_as_callee).unwrap_or(ANY_CALLEE));
}

fn is_wide_string(value: &Value) -> bool {
    // SAFETY: a string has this field.
    value.is_string() && unsafe { bit_field(value.address() as *mut _, c::STRING_IS_WIDE) } == 1
}

fn is_typed_array(value: &Value) -> bool {
    class_id(value).is_some_and(|class| (c::JS_CLASS_UINT8C_ARRAY..=c::JS_CLASS_FLOAT64_ARRAY).contains(&class))
}

fn callee_kind(callee: &Value) -> u32 {
    if class_id(callee) == Some(c::JS_CLASS_BYTECODE_FUNCTION) {
        return SCRIPT_FUNCTION;
    }
    let is_callee = |&(intrinsic, _): &(Intrinsic, i32)| address_of(intrinsic) == callee.address();
    Intrinsic::ALL.iter().position(is_callee).map_or(OTHER_CALLEE, |index| index as u32)
}
