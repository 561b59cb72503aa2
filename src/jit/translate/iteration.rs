//! `for…of` and destructuring over a plain array or a string, by its index. quickjs/c/objects/iteration.c describes the record.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use quickjs::layout as c;

use super::Translator;
use super::ir::{Ir, at};
use super::state::{Cell, Keeper};
use super::value::{Loaded, VALUE_SHIFT};
use crate::jit::bytecode::Op;
use crate::jit::feedback::{BY_CHARACTER, BY_INDEX, BY_ITERATOR, PAST_ELEMENTS, WIDE_STRING};
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// Whether the instruction is worth a fast path. If that will not always do, it gets a fallback.
    fn may_go_by_index(&mut self) -> bool {
        self.has_fallback |= self.seen.has_kind(BY_ITERATOR) || self.seen.has_kind(BY_CHARACTER);
        self.seen.may_have_kind(BY_INDEX)
    }

    fn walks_only_strings(&self, record: usize) -> bool {
        self.seen.kinds & !(1 << WIDE_STRING) == 1 << BY_CHARACTER && self.cells[record].unmade.is_none()
    }

    pub(super) fn start_for_of(&mut self) {
        let context = self.frame.context;
        let is_plain = if self.walks_only_strings(self.top(0)) {
            self.expect(self.top(0), Types::STRING);
            self.ir.ask(I8, helpers::engine_is_string_iterator_untouched as _, &[context])
        } else if !self.may_go_by_index() {
            return self.general();
        } else if self.cells[self.top(0)].unmade.is_some() {
            self.ir.ask(I8, helpers::engine_is_array_iterator_untouched as _, &[context])
        } else {
            let array = self.expect_pointer(self.top(0), Types::OBJECT);
            self.ir.ask(I8, helpers::engine_iterates_by_index as _, &[context, array])
        };
        self.require(is_plain);
        self.push_small(Types::INT, 0);
        self.push_small(Types::CATCH, 0);
    }

    pub(super) fn next_of(&mut self) {
        let record = self.popped_cells().start;
        if let Some((index, element)) = self.unmade_element(record) {
            self.cells[record + 1] = Cell::owned(Loaded::of(Types::INT, self.ir.constant(I32, index as i64 + 1)));
            self.ir.retain(element);
            self.cells.push(Cell::owned(element));
            return self.push_small(Types::BOOL, 0);
        }
        self.popped_cells().for_each(|cell| self.make_array(cell));
        if self.walks_only_strings(record) {
            return self.next_character(record);
        }
        if !self.may_go_by_index() {
            return self.general();
        }
        let index = self.int(record + 1);
        let array = self.expect_pointer(record, Types::OBJECT);
        // A holey array fails the guard, since a hole may inherit a value.
        let failure = self.guard_failure();
        let may_end = self.seen.may_have_kind(PAST_ELEMENTS);
        let past_elements = if may_end { self.ir.block() } else { failure };
        let exists = self.ir.has_element(array, index);
        self.ir.guard(exists, past_elements);
        let before = self.cells.clone();

        let place = self.ir.element_of(array, index, VALUE_SHIFT);
        let value = self.ir.load_value(place, Types::ANY);
        self.cells[record + 1] = Cell::owned(Loaded::of(Types::INT, self.ir.ins().iadd_imm_s(index, 1)));
        self.cells.push(Cell::new(value, Keeper::Heap));
        if !may_end {
            return self.push_small(Types::BOOL, 0);
        }
        self.go_on_knowing(false);

        self.ir.switch_to(past_elements);
        self.cells = before;
        let length = self.ir.int_length_of(array, failure);
        let is_done = self.ir.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, length);
        self.ir.guard(is_done, failure);
        self.end_walk(record);
    }

    fn next_character(&mut self, record: usize) {
        let index = self.int(record + 1);
        let string = self.expect_pointer(record, Types::STRING);
        let length = self.ir.string_length(string);
        let exists = self.ir.ins().icmp(IntCC::UnsignedLessThan, index, length);
        let past_end = self.ir.block();
        self.ir.guard(exists, past_end);
        let before = self.cells.clone();

        let unit = self.ir.code_unit_at(string, index);
        if self.seen.has_kind(WIDE_STRING) {
            let block = self.ir.ins().band_imm_u(unit, 0xF800);
            let is_no_surrogate = self.ir.compare(block, IntCC::NotEqual, 0xD800);
            self.require(is_no_surrogate);
        }
        let character = self.string_of_unit(unit);
        self.cells[record + 1] = Cell::owned(Loaded::of(Types::INT, self.ir.ins().iadd_imm_s(index, 1)));
        self.cells.push(character);
        self.go_on_knowing(false);

        self.ir.switch_to(past_end);
        self.cells = before;
        self.end_walk(record);
    }

    fn end_walk(&mut self, record: usize) {
        let done = self.ir.constant(I32, c::ITERATION_DONE.cast_unsigned().into());
        self.cells[record + 1] = Cell::owned(Loaded::of(Types::INT, done));
        let undefined = self.ir.undefined();
        // It needs no keeper. It takes an element's, so that the two paths can join.
        self.cells.push(Cell::new(undefined, Keeper::Heap));
        self.push_small(Types::BOOL, 1);
    }

    /// Ends one of an instruction's paths with a boolean. If the next instruction branches on that, the path is spared the test.
    fn go_on_knowing(&mut self, answer: bool) {
        match self.instructions[self.index + 1].op {
            Op::JumpIf(when, target) if when == answer => self.go_to(target),
            _ => {
                self.push_small(Types::BOOL, answer.into());
                self.go_on();
            }
        }
    }

    pub(super) fn close_iterator(&mut self) {
        if !self.may_go_by_index() {
            return self.general();
        }
        self.int(self.top(1));
        let failure = self.guard_failure();
        let context = self.frame.context;
        let epoch = self.ir.follow(context, &[c::CONTEXT_EPOCH]);
        let checked = self.ir.load(I64, at(context, c::CONTEXT_EPOCH_WITHOUT_RETURN));
        let has_ended = self.ir.ins().icmp(IntCC::NotEqual, epoch, checked);
        self.ir.when_rarely(has_ended, |ir: &mut Ir| {
            let is_silent = ir.ask(I8, helpers::engine_closes_silently as _, &[context]);
            ir.guard(is_silent, failure);
        });
        self.replace(3, &[]);
    }
}
