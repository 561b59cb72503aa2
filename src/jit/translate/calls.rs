//! Calls, which pass a `JitCall` straight to the callee's code if it has any.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use quickjs as qjs;
use quickjs::layout as c;

use super::Translator;
use super::ir::Address;
use super::state::Cell;
use super::value::Loaded;
use crate::jit::code::Entry;
use crate::jit::feedback::{SCRIPT_FUNCTION, WIDE_STRING};
use crate::jit::intrinsic::Intrinsic;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// The operands are the receiver, if there is one, the function, and then the arguments.
    fn callee_cell(&self, has_receiver: bool) -> usize {
        self.popped_cells().start + usize::from(has_receiver)
    }

    pub(super) fn call(&mut self, has_receiver: bool) {
        let callee = self.callee_cell(has_receiver);
        let only_callee = self.seen.first_kind().filter(|_| (self.seen.kinds & !(1 << WIDE_STRING)).is_power_of_two());
        let intrinsic = only_callee.and_then(|kind| Intrinsic::ALL.get(kind as usize));
        let result = intrinsic.and_then(|&(intrinsic, _)| self.call_intrinsic(intrinsic, callee, has_receiver));
        let result = result.or_else(|| {
            let inlined = self.callee_to_inline()?;
            let function = self.expect_pointer(callee, Types::OBJECT);
            Some(self.inline(inlined, function, has_receiver.then(|| callee - 1), callee + 1))
        });
        match result {
            Some(result) => self.replace(self.instruction.pops, &[result]),
            None => self.call_function(has_receiver),
        }
    }

    pub(super) fn call_function(&mut self, has_receiver: bool) {
        let callee = self.callee_cell(has_receiver);
        let function = self.expect_callee(callee);
        self.prepare_call(function, callee + 1);
        let may_be_script = self.seen.may_have_kind(SCRIPT_FUNCTION);
        self.enter(function, has_receiver.then(|| callee - 1), may_be_script);
        let result = self.result_in(self.frame.outgoing);
        self.replace(self.instruction.pops, &[result]);
    }

    /// The operand above the receiver, if there is one, is the argument.
    pub(super) fn call_accessor(&mut self, function: Value, receiver: usize) -> Cell {
        if let Some(getter) = self.callee_to_inline() {
            return self.inline(getter, function, Some(receiver), receiver + 1);
        }
        // It may delete its own property.
        let held = Loaded::of(Types::OBJECT, function);
        self.ir.retain(held);
        self.prepare_call(function, receiver + 1);
        self.enter(function, Some(receiver), true);
        self.release(held);
        self.result_in(self.frame.outgoing)
    }

    /// Makes a call that is prepared, and that is no construction. `receiver` is a cell.
    fn enter(&mut self, function: Value, receiver: Option<usize>, may_be_script: bool) {
        let ir = &mut self.ir;
        let frame = self.frame;
        let this = match receiver {
            Some(cell) => ir.pointer_to(frame.address_of(cell)),
            None => ir.word(helpers::undefined().addr()),
        };
        ir.store(frame.outgoing.plus(c::CALL_THIS), this);
        ir.store_constant(frame.outgoing.plus(c::CALL_NEW_TARGET), I64, 0);

        let other = ir.word((helpers::jit_call_other as *const ()).addr());
        if !may_be_script {
            return self.call_entry(other);
        }
        let entry = ir.first_of(I64, |ir, done| {
            let is_script = ir.has_class(function, c::JS_CLASS_BYTECODE_FUNCTION);
            let is_other = ir.negation(is_script);
            ir.jump_if(is_other, done, &[other]);
            let compiled = ir.follow(function, &[c::FUNCTION_BYTECODE, c::BYTECODE_ENTRIES + Entry::Call.offset()]);
            ir.ins().select(compiled, compiled, other)
        });
        self.call_entry(entry);
    }

    /// The operands are the constructor, `new.target`, and then the arguments.
    pub(super) fn construct(&mut self) {
        let callee = self.callee_cell(false);
        let function = self.expect_callee(callee);
        self.prepare_call(function, callee + 2);
        let new_target = self.ir.pointer_to(self.frame.address_of(callee + 1));
        self.ir.store(self.frame.outgoing.plus(c::CALL_NEW_TARGET), new_target);
        let entry = self.ir.word((helpers::jit_construct as *const ()).addr());
        self.call_entry(entry);
        let result = self.result_in(self.frame.outgoing);
        self.replace(self.instruction.pops, &[result]);
    }

    fn expect_callee(&mut self, callee: usize) -> Value {
        let function = self.read(callee);
        let is_object = self.ir.is(function, Types::OBJECT);
        self.leave_unless(is_object);
        self.cells[callee].types = Types::OBJECT;
        self.ir.bits(function.payload)
    }

    /// Fills in the function and the arguments of the outgoing call.
    fn prepare_call(&mut self, function: Value, first_argument: usize) {
        const { assert!(c::CALL_SEARCH_END == c::CALL_ARGUMENT_COUNT + 4, "one store sets the count and clears this") };
        self.before_call();
        let outgoing = self.frame.outgoing;
        let arguments = self.ir.pointer_to(self.frame.address_of(first_argument));
        self.ir.store(outgoing.plus(c::CALL_FUNCTION), function);
        self.ir.store(outgoing.plus(c::CALL_ARGUMENTS), arguments);
        self.ir.store_constant(outgoing.plus(c::CALL_ARGUMENT_COUNT), I64, (self.cells.len() - first_argument) as i64);
    }

    fn call_entry(&mut self, entry: Value) {
        let outgoing = self.ir.pointer_to(self.frame.outgoing);
        self.ir.call(entry, &[self.frame.context, outgoing], None);
    }

    /// The result in a `JitCall`. Exits if it is an exception.
    pub(super) fn result_in(&mut self, call: Address) -> Cell {
        let result = self.ir.load_value(call.plus(c::CALL_RESULT), Types::ANY);
        let threw = self.ir.is(result, Types::of(qjs::JS_TAG_EXCEPTION));
        self.throw_if(threw);
        Cell::owned(result)
    }
}
