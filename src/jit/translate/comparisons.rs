//! Comparisons, truth and `typeof`.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use quickjs::layout::{self as c, Bits};

use super::Translator;
use super::ir::Ir;
use super::state::{Cell, Keeper};
use super::value::Loaded;
use crate::jit::bytecode::Comparison;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

/// Of a string's kind of atom, the bit that both kinds of symbol have.
const SYMBOL_BIT: u32 = c::STRING_ATOM_KIND.holding(c::JS_ATOM_TYPE_GLOBAL_SYMBOL as u32);
const _: () = assert!(c::STRING_HASH.offset == c::STRING_ATOM_KIND.offset && c::STRING_HASH.mask & 1 == 1);
const _: () = assert!(c::STRING_ATOM_KIND.holding(c::JS_ATOM_TYPE_SYMBOL as u32) & SYMBOL_BIT != 0);

impl Ir<'_> {
    fn is_nonzero(&mut self, value: Value) -> Value {
        self.compare(value, IntCC::NotEqual, 0)
    }

    /// Whether two strings differ is hard to predict, and so is whether their lengths do. So there is one branch for both.
    fn strings_equal(&mut self, context: Value, left: Value, right: Value) -> Value {
        const HASH_AND_KIND: Bits = Bits { mask: c::STRING_HASH.mask | SYMBOL_BIT, ..c::STRING_HASH };
        self.first_of(I8, |ir, done| {
            let yes = ir.constant(I8, 1);
            let no = ir.constant(I8, 0);
            let are_identical = ir.ins().icmp(IntCC::Equal, left, right);
            ir.jump_if(are_identical, done, &[yes]);
            let [left_length, right_length] = [left, right].map(|string| ir.string_length(string));
            let lengths_differ = ir.ins().icmp(IntCC::NotEqual, left_length, right_length);
            // One less than the hash, which comes out too large if there is none, or if it is a symbol's.
            let [left_hash, right_hash] = [left, right].map(|string| {
                let hash = ir.masked(string, HASH_AND_KIND);
                ir.ins().iadd_imm_s(hash, -1)
            });
            let larger = ir.ins().umax(left_hash, right_hash);
            let are_hashed = ir.compare(larger, IntCC::UnsignedLessThan, c::STRING_HASH.mask.into());
            let hashes_differ = ir.ins().icmp(IntCC::NotEqual, left_hash, right_hash);
            let hashes_differ = ir.ins().band(are_hashed, hashes_differ);
            let differ = ir.ins().bor(lengths_differ, hashes_differ);
            ir.jump_if(differ, done, &[no]);
            let answer = ir.ask(I64, helpers::jit_strings_equal as _, &[context, left, right]);
            ir.is_nonzero(answer)
        })
    }

    /// What `typeof` gave for the last value with this tag. Of objects, only plain ones and arrays are sure to be alike.
    fn remembered_type_name(&mut self, context: Value, value: Loaded, other: Block) -> Value {
        if value.types.may_be(Types::OBJECT) {
            let is_object = self.is(value, Types::OBJECT);
            self.when(is_object, |ir| {
                let object = ir.bits(value.payload);
                let [is_plain, is_array] =
                    [c::JS_CLASS_OBJECT, c::JS_CLASS_ARRAY].map(|class| ir.has_class(object, class));
                let is_either = ir.ins().bor(is_plain, is_array);
                ir.guard(is_either, other);
            });
        }
        let tag = self.tag(value);
        let index = self.ins().band_imm_u(tag, i64::from(c::JIT_TYPE_NAMES - 1));
        let place = self.element(context, index, size_of::<usize>().ilog2());
        let name = self.load(I64, place.plus(c::CONTEXT_TYPE_NAMES));
        self.guard(name, other);
        name
    }

    /// The engine's ToBoolean, for values of one of the types that have a short way.
    fn truthiness_of(&mut self, value: Loaded, types: Types) -> Value {
        match types {
            Types::OBJECT => self.constant(I8, 1),
            Types::STRING => {
                let string = self.bits(value.payload);
                let length = self.string_length(string);
                self.is_nonzero(length)
            }
            _ if self.type_of(value.payload) == I8 => value.payload,
            _ => {
                let payload = self.convert(value.payload, I32);
                self.is_nonzero(payload)
            }
        }
    }
}

impl Translator<'_> {
    /// Whether the top operand is truthy.
    pub(super) fn truthiness(&mut self) -> Value {
        let value = self.read(self.top(0));
        let likely = self.likely(self.top(0));
        let context = self.frame.context;
        let short_ways = [Types::INT_LIKE, Types::OBJECT, Types::STRING];
        if let Some(&types) = short_ways.iter().find(|&&types| value.types.is(types)) {
            return self.ir.truthiness_of(value, types);
        }
        self.ir.first_of(I8, |ir, done| {
            for types in short_ways.into_iter().filter(|&types| likely.may_be(types)) {
                let other = ir.block();
                let applies = ir.is(value, types);
                ir.guard(applies, other);
                let answer = ir.truthiness_of(value, types);
                ir.jump(done, &[answer]);
                ir.switch_to(other);
            }
            let rest = ir.cold_block();
            ir.jump(rest, &[]);
            ir.switch_to(rest);
            let answer = ir.ask_about(helpers::jit_is_truthy as _, context, &[value]);
            ir.is_nonzero(answer)
        })
    }

    pub(super) fn not(&mut self) {
        let is_truthy = self.truthiness();
        let is_falsy = self.ir.negation(is_truthy);
        self.finish_with(Types::BOOL, is_falsy);
    }

    pub(super) fn is(&mut self, types: Types) {
        let value = self.read(self.top(0));
        let answer = self.ir.is(value, types);
        self.finish_with(Types::BOOL, answer);
    }

    pub(super) fn type_of(&mut self) {
        let value = self.read(self.top(0));
        let context = self.frame.context;
        let remembered = |ir: &mut Ir, other| ir.remembered_type_name(context, value, other);
        let name =
            self.ir.or_rarely(I64, remembered, |ir| ir.ask_about(helpers::jit_type_name as _, context, &[value]));
        self.interned.insert(name);
        self.finish(Cell::new(Loaded::of(Types::STRING, name), Keeper::Lasting));
    }

    pub(super) fn type_of_is_function(&mut self) {
        let value = self.read(self.top(0));
        let answer = self.ir.ask_about(helpers::jit_is_function as _, self.frame.context, &[value]);
        let answer = self.ir.is_nonzero(answer);
        self.finish_with(Types::BOOL, answer);
    }

    fn compare_numbers(&mut self, of_ints: IntCC, of_floats: FloatCC) -> Value {
        let cells = [self.top(1), self.top(0)];
        if self.are_ints(&cells) {
            let [left, right] = cells.map(|cell| self.int(cell));
            return self.ir.ins().icmp(of_ints, left, right);
        }
        let [left, right] = cells.map(|cell| self.float(cell));
        self.ir.ins().fcmp(of_floats, left, right)
    }

    pub(super) fn compare(&mut self, comparison: Comparison) {
        let (of_ints, of_floats) = match comparison {
            Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Comparison::GreaterOrEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        };
        let cells = [self.top(1), self.top(0)];
        let answer = if self.can_expect(&cells, Types::NUMBER) {
            self.compare_numbers(of_ints, of_floats)
        } else if self.can_expect(&cells, Types::STRING) {
            let strings = cells.map(|cell| self.expect_pointer(cell, Types::STRING));
            let order = self.ir.ask(I64, helpers::jit_compare_strings as _, &strings);
            self.ir.compare(order, of_ints, 0)
        } else {
            return self.general();
        };
        self.finish_with(Types::BOOL, answer);
    }

    pub(super) fn equal(&mut self, is_strict: bool, is_negated: bool) {
        let cells = [self.top(1), self.top(0)];
        let answer = if self.are_likely(&cells, Types::NUMBER) {
            self.compare_numbers(IntCC::Equal, FloatCC::Equal)
        } else if self.are_likely(&cells, Types::STRING) {
            let [left, right] = cells.map(|cell| self.expect_pointer(cell, Types::STRING));
            if self.interned.contains(&left) && self.interned.contains(&right) {
                self.ir.ins().icmp(IntCC::Equal, left, right)
            } else {
                self.ir.strings_equal(self.frame.context, left, right)
            }
        } else if is_strict {
            self.strictly_equal(cells)
        } else if let Some((_, other)) = self.expect_either(cells, Types::NULLISH) {
            self.ir.is(other, Types::NULLISH)
        } else {
            return self.general();
        };
        let answer = if is_negated { self.ir.negation(answer) } else { answer };
        self.finish_with(Types::BOOL, answer);
    }

    /// If one of the two is likely to be of the `wanted` types, expects that, and gives it before the other.
    fn expect_either(&mut self, [left, right]: [usize; 2], wanted: Types) -> Option<(Loaded, Loaded)> {
        let (one, other) =
            [(right, left), (left, right)].into_iter().find(|&(one, _)| self.are_likely(&[one], wanted))?;
        Some((self.expect(one, wanted), self.read(other)))
    }

    fn strictly_equal(&mut self, cells: [usize; 2]) -> Value {
        for types in [Types::UNDEFINED, Types::NULL, Types::BOOL, Types::OBJECT, Types::STRING] {
            let Some((one, other)) = self.expect_either(cells, types) else { continue };
            let has_same_type = self.ir.is(other, types);
            if types.is(Types::NULLISH) {
                return has_same_type;
            }
            return self.ir.first_of(I8, |ir, done| {
                let type_differs = ir.negation(has_same_type);
                let no = ir.constant(I8, 0);
                ir.jump_if(type_differs, done, &[no]);
                let [one, other] =
                    [one, other].map(|value| ir.convert(value.payload, super::value::register_for(types)));
                if types == Types::STRING {
                    ir.strings_equal(self.frame.context, one, other)
                } else {
                    ir.ins().icmp(IntCC::Equal, one, other)
                }
            });
        }
        let values = cells.map(|cell| self.read(cell));
        let answer = self.ir.ask_about(helpers::jit_strictly_equal as _, self.frame.context, &values);
        self.ir.is_nonzero(answer)
    }
}
