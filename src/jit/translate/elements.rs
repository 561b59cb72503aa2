//! Elements of arrays and typed arrays. Each index is checked against the count right before it is used.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Type, Value};
use quickjs::layout as c;

use super::Translator;
use super::ir::{Address, Ir, at};
use super::value::{Loaded, VALUE_SHIFT};
use crate::jit::feedback::APPENDED;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

/// The type of a typed array's elements, and whether they have a sign, for the classes that have a fast path.
fn typed_element(class: i32) -> Option<(Type, bool)> {
    Some(match class {
        c::JS_CLASS_INT8_ARRAY => (I8, true),
        c::JS_CLASS_UINT8_ARRAY => (I8, false),
        c::JS_CLASS_INT16_ARRAY => (I16, true),
        c::JS_CLASS_UINT16_ARRAY => (I16, false),
        c::JS_CLASS_INT32_ARRAY => (I32, true),
        c::JS_CLASS_UINT32_ARRAY => (I32, false),
        c::JS_CLASS_FLOAT32_ARRAY => (F32, true),
        c::JS_CLASS_FLOAT64_ARRAY => (F64, true),
        _ => return None,
    })
}

impl Ir<'_> {
    pub fn is_typed_array(&mut self, object: Value) -> Value {
        let class = self.load(I16, at(object, c::OBJECT_CLASS));
        let position = self.ins().iadd_imm_s(class, -i64::from(c::JS_CLASS_UINT8C_ARRAY));
        let last = c::JS_CLASS_FLOAT64_ARRAY - c::JS_CLASS_UINT8C_ARRAY;
        self.compare(position, IntCC::UnsignedLessThanOrEqual, last.into())
    }

    /// Whether an array or a typed array has this element. A sparse or detached one has a count of zero.
    pub fn has_element(&mut self, array: Value, index: Value) -> Value {
        let count = self.load(I32, at(array, c::OBJECT_ELEMENT_COUNT));
        self.ins().icmp(IntCC::UnsignedLessThan, index, count)
    }

    pub fn element_of(&mut self, array: Value, index: Value, shift: u32) -> Address {
        let elements = self.follow(array, &[c::OBJECT_ELEMENTS]);
        self.element(elements, index, shift)
    }

    /// Adds the element, as `undefined`, and gives its place. Goes to `failure` unless it directly follows the others.
    pub fn appended_element(&mut self, context: Value, array: Value, index: Value, failure: Block) -> Value {
        let by_engine = |ir: &mut Self| {
            let index = ir.bits(index);
            let place = ir.ask(I64, helpers::jit_append_element as _, &[context, array, index]);
            ir.guard(place, failure);
            place
        };
        self.or_rarely(I64, |ir, otherwise| ir.appended_in_room(context, array, index, otherwise), by_engine)
    }

    /// What `jit_append_element` does for an array whose block need not grow.
    fn appended_in_room(&mut self, context: Value, array: Value, index: Value, otherwise: Block) -> Value {
        let shape = self.follow(array, &[c::OBJECT_SHAPE]);
        self.guard_stored(at(context, c::CONTEXT_ARRAY_SHAPE), shape, otherwise);
        self.guard_flags(array, &[c::OBJECT_IS_DENSE, c::OBJECT_IS_EXTENSIBLE], &[], otherwise);
        self.guard_flags(context, &[c::CONTEXT_HAS_PLAIN_ARRAYS], &[], otherwise);
        self.guard_stored(at(array, c::OBJECT_ELEMENT_COUNT), index, otherwise);
        let capacity = self.load(I32, at(array, c::OBJECT_ELEMENT_CAPACITY));
        let has_room = self.ins().icmp(IntCC::UnsignedLessThan, index, capacity);
        self.guard(has_room, otherwise);
        let old_length = self.int_length_of(array, otherwise);
        let length_place = self.length_of(array);

        let count = self.ins().iadd_imm_s(index, 1);
        self.store(at(array, c::OBJECT_ELEMENT_COUNT), count);
        let new_length = self.ins().umax(old_length, count);
        self.store_payload(length_place, Loaded::of(Types::INT, new_length));
        let place = self.element_of(array, index, VALUE_SHIFT);
        self.clear_value(place);
        self.pointer_to(place)
    }

    /// An array's first property is its length.
    pub fn length_of(&mut self, array: Value) -> Address {
        at(self.follow(array, &[c::OBJECT_PROPERTIES]), 0)
    }

    /// Goes to `failure` if the length is too large for an int.
    pub fn int_length_of(&mut self, array: Value, failure: Block) -> Value {
        let place = self.length_of(array);
        let length = self.load_value(place, Types::NUMBER);
        let is_int = self.is(length, Types::INT);
        self.guard(is_int, failure);
        self.convert(length.payload, I32)
    }
}

impl Translator<'_> {
    /// The class of array that has a fast path here.
    fn likely_class(&mut self, array: usize, index: usize) -> Option<i32> {
        let class = if self.seen.is_reached { self.seen.first_kind()? as i32 } else { c::JS_CLASS_ARRAY };
        let is_known = class == c::JS_CLASS_ARRAY || typed_element(class).is_some();
        let is_likely =
            is_known && self.can_expect(&[index], Types::NUMBER) && self.can_expect(&[array], Types::OBJECT);
        self.has_fallback |= is_likely && (self.seen.kinds & !(1 << APPENDED)).count_ones() > 1;
        is_likely.then_some(class)
    }

    pub(super) fn expect_class(&mut self, cell: usize, class: i32) -> Value {
        let object = self.expect_pointer(cell, Types::OBJECT);
        let has_class = self.ir.has_class(object, class);
        self.require(has_class);
        object
    }

    fn existing_element(&mut self, array: Value, index: Value, shift: u32) -> Address {
        let exists = self.ir.has_element(array, index);
        self.require(exists);
        self.ir.element_of(array, index, shift)
    }

    pub(super) fn get_element(&mut self) {
        let array = self.top(1);
        let index = self.top(0);
        let Some(class) = self.likely_class(array, index) else {
            if self.can_expect(&[array], Types::STRING) && self.can_expect(&[index], Types::NUMBER) {
                let character = self.character(array, index);
                return self.finish(character);
            }
            if self.has_named_key(array, index) {
                return self.get_keyed();
            }
            return self.general();
        };
        let array = self.expect_class(array, class);
        let index = self.whole_number(index);
        let Some((kind, is_signed)) = typed_element(class) else {
            let place = self.existing_element(array, index, VALUE_SHIFT);
            return self.finish_reading(place);
        };
        let place = self.existing_element(array, index, kind.bytes().ilog2());
        let element = self.ir.load(kind, place);
        let (types, payload) = match (kind, is_signed) {
            (F64, _) => (Types::FLOAT, element),
            (F32, _) => (Types::FLOAT, self.ir.ins().fpromote(F64, element)),
            (I32, true) => (Types::INT, element),
            (I32, false) => return self.finish_unsigned(element),
            (_, true) => (Types::INT, self.ir.ins().sextend(I32, element)),
            (_, false) => (Types::INT, self.ir.ins().uextend(I32, element)),
        };
        self.finish_with(types, payload);
    }

    pub(super) fn put_element(&mut self) {
        let array = self.top(2);
        let index = self.top(1);
        let value = self.top(0);
        let Some(class) = self.likely_class(array, index) else {
            return if self.has_named_key(array, index) { self.put_keyed() } else { self.general() };
        };
        let typed = typed_element(class);
        if typed.is_some() && !self.can_expect(&[value], Types::NUMBER) {
            return self.general();
        }
        let array = self.expect_class(array, class);
        let index = self.whole_number(index);
        let Some((kind, _)) = typed else {
            let failure = self.guard_failure();
            let context = self.frame.context;
            let may_append = self.seen.has_kind(APPENDED);
            let place = self.ir.first_of(I64, |ir, done| {
                let missing = if may_append { ir.block() } else { failure };
                let exists = ir.has_element(array, index);
                ir.guard(exists, missing);
                let place = ir.element_of(array, index, VALUE_SHIFT);
                let place = ir.pointer_to(place);
                if !may_append {
                    return place;
                }
                ir.jump(done, &[place]);
                ir.switch_to(missing);
                ir.appended_element(context, array, index, failure)
            });
            return self.store_top(at(place, 0), 2);
        };
        let number = if kind.is_float() { self.float(value) } else { self.truncated(value) };
        let buffer = self.ir.follow(array, &[c::OBJECT_TYPED_ARRAY, c::TYPED_ARRAY_BUFFER, c::OBJECT_ARRAY_BUFFER]);
        let is_immutable = self.ir.load(I8, at(buffer, c::ARRAY_BUFFER_IS_IMMUTABLE));
        let is_mutable = self.ir.negation(is_immutable);
        self.require(is_mutable);
        let place = self.existing_element(array, index, kind.bytes().ilog2());
        let element = if kind == F32 { self.ir.ins().fdemote(F32, number) } else { self.ir.convert(number, kind) };
        self.ir.store(place, element);
        self.replace(3, &[]);
    }
}
