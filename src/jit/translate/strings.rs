//! Reading and joining strings.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use quickjs::layout as c;

use super::Translator;
use super::ir::{Ir, at};
use super::state::{Cell, Keeper};
use super::value::Loaded;
use crate::jit::feedback::WIDE_STRING;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Ir<'_> {
    pub fn string_length(&mut self, string: Value) -> Value {
        const { assert!(c::STRING_LENGTH.mask & 1 == 1, "the length needs no shift") };
        self.masked(string, c::STRING_LENGTH)
    }

    fn string_units(&mut self, string: Value) -> Value {
        let kind = self.masked(string, c::STRING_KIND);
        let is = |ir: &mut Ir, wanted: i32| ir.equals(kind, c::STRING_KIND.holding(wanted as u32).cast_signed());
        self.first_of(I64, |ir, done| {
            let is_inline = is(ir, c::JS_STRING_KIND_NORMAL);
            let inline = ir.pointer_to(at(string, c::STRING_HEADER));
            ir.jump_if(is_inline, done, &[inline]);
            let in_parent = |ir: &mut Ir, other| {
                let is_slice = is(ir, c::JS_STRING_KIND_SLICE);
                ir.guard(is_slice, other);
                let parent = ir.follow(string, &[c::STRING_HEADER + c::SLICE_PARENT]);
                let start = ir.load(I32, at(string, c::STRING_HEADER + c::SLICE_START));
                let units = ir.element(parent, start, 0);
                ir.pointer_to(units.plus(c::STRING_HEADER))
            };
            ir.or_rarely(I64, in_parent, |ir| ir.ask(I64, helpers::engine_string_units as _, &[string]))
        })
    }

    /// The index must be within the string.
    pub fn code_unit_at(&mut self, string: Value, index: Value) -> Value {
        let units = self.string_units(string);
        let is_wide = self.masked(string, c::STRING_IS_WIDE);
        let unit = |ir: &mut Ir, kind: Type| {
            let place = ir.element(units, index, kind.bytes().ilog2());
            let unit = ir.load(kind, place);
            ir.ins().uextend(I32, unit)
        };
        self.first_of(I32, |ir, done| {
            let wide = ir.block();
            ir.jump_if(is_wide, wide, &[]);
            let narrow_unit = unit(ir, I8);
            ir.jump(done, &[narrow_unit]);
            ir.switch_to(wide);
            unit(ir, I16)
        })
    }
}

impl Translator<'_> {
    /// The unit of a string at an index.
    pub(super) fn code_unit(&mut self, string: usize, index: usize) -> Value {
        let string = self.expect_pointer(string, Types::STRING);
        let index = self.whole_number(index);
        let length = self.ir.string_length(string);
        let exists = self.ir.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(exists);
        self.ir.code_unit_at(string, index)
    }

    /// The same, as a string.
    pub(super) fn character(&mut self, string: usize, index: usize) -> Cell {
        let unit = self.code_unit(string, index);
        self.string_of_unit(unit)
    }

    /// The engine keeps one for each Latin-1 character, and makes the others.
    pub(super) fn string_of_unit(&mut self, unit: Value) -> Cell {
        let context = self.frame.context;
        let kept = |ir: &mut Ir, other| {
            let is_latin1 = ir.compare(unit, IntCC::UnsignedLessThanOrEqual, u8::MAX.into());
            ir.guard(is_latin1, other);
            let runtime = ir.follow(context, &[c::CONTEXT_RUNTIME]);
            let entry = ir.element(runtime, unit, size_of::<usize>().ilog2());
            ir.load_value(entry.plus(c::RUNTIME_CHARACTERS), Types::STRING)
        };
        if !self.seen.has_kind(WIDE_STRING) {
            let failure = self.guard_failure();
            let character = kept(&mut self.ir, failure);
            self.interned.insert(character.payload);
            return Cell::new(character, Keeper::Lasting);
        }
        let retained = |ir: &mut Ir, other| {
            let character = kept(ir, other);
            ir.retain(character);
            character.payload
        };
        let made = |ir: &mut Ir| {
            let unit = ir.bits(unit);
            ir.ask(I64, helpers::jit_new_character as _, &[context, unit])
        };
        Cell::owned(Loaded::of(Types::STRING, self.ir.or_rarely(I64, retained, made)))
    }

    /// `+` of two strings, which throws only if the result is too long.
    pub(super) fn concatenate(&mut self) {
        let cells = [self.top(1), self.top(0)];
        let [left, right] = cells.map(|cell| self.expect_pointer(cell, Types::STRING));
        let left_length = self.ir.string_length(left);
        let right_length = self.ir.string_length(right);
        let length = self.ir.ins().iadd(left_length, right_length);
        let fits = self.ir.compare(length, IntCC::UnsignedLessThanOrEqual, c::MAX_STRING_LENGTH.into());
        self.leave_unless(fits);
        self.take();
        self.take();
        // The engine releases both, and a string can hold others.
        self.secure(|keeper| keeper == Keeper::Heap);
        let joined = self.ir.ask(I64, helpers::jit_concatenate as _, &[self.frame.context, left, right]);
        self.cells.push(Cell::owned(Loaded::of(Types::STRING, joined)));
    }
}
