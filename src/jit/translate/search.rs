//! The loop of `find`, `some` and their relatives, as part of the callback's code.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::value::{Loaded, VALUE_BYTES, VALUE_SHIFT};
use crate::jit::types::Types;

impl Translator<'_> {
    /// If the caller is a search that would pass this element by, starts again with the next: see `jit_search`.
    pub(super) fn go_on_searching(&mut self, result: Loaded) {
        let frame = self.frame;
        let bytecode = self.bytecode;
        let reads_callers_arguments = (1..=3).contains(&bytecode.argument_count) && frame.first_owned_cell > 0;
        if !reads_callers_arguments || bytecode.reference_count > 0 || !result.types.may_be(Types::BOOL) {
            return;
        }
        let ir = &mut self.ir;
        let done = ir.block();
        let end = ir.load(I32, at(frame.call, c::CALL_SEARCH_END));
        ir.guard(end, done);
        let is_boolean = ir.is(result, Types::BOOL);
        ir.guard(is_boolean, done);
        let answer = ir.convert(result.payload, I32);
        let passed = ir.load(I32, at(frame.call, c::CALL_PASSED_RESULT));
        let is_passed = ir.ins().icmp(IntCC::Equal, answer, passed);
        ir.guard(is_passed, done);

        let [element_place, index_place, array_place] =
            [0, 1, 2].map(|index| frame.arguments.plus(index * VALUE_BYTES));
        let index = ir.load(I32, index_place);
        let array = ir.load(I64, array_place);
        let next = ir.ins().iadd_imm_s(index, 1);
        let is_before_end = ir.ins().icmp(IntCC::SignedLessThan, next, end);
        ir.guard(is_before_end, done);
        // The callback may have shortened the array.
        let exists = ir.has_element(array, next);
        ir.guard(exists, done);
        let source = ir.element_of(array, next, VALUE_SHIFT);
        let element = ir.load_value(source, Types::ANY);
        let previous = ir.load_value(element_place, Types::ANY);
        ir.retain(element);
        ir.store_value(element_place, element);
        ir.store_payload(index_place, Loaded::of(Types::INT, next));
        ir.release(frame.context, previous);
        self.poll();
        self.ir.jump(self.body, &[]);
        self.ir.switch_to(done);
    }
}
