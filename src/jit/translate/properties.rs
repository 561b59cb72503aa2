//! Properties with a fixed or a computed name, and global variables. quickjs/c/jit/properties.c is the other half.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use quickjs::layout as c;

use super::Translator;
use super::caches::{Cache, Cases, Lacking};
use super::ir::{Address, Ir, at};
use super::state::{Cell, Keeper};
use super::value::Loaded;
use crate::jit::bytecode::Constant;
use crate::jit::code::Site;
use crate::jit::feedback::{ACCESSORS, ARRAY_LENGTH, INHERITED_ACCESSOR, NOT_OWN, OWN, OWN_ACCESSOR, TYPED_LENGTH};
use crate::jit::intrinsic::Intrinsic;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// The place that `cached` gives. Else that of `helper`, given the context, the site, `pointers` and `number`.
    fn place(
        &mut self,
        site: Site,
        cached: impl FnOnce(&mut Ir, Cache, Block) -> Value,
        helper: *const (),
        pointers: &[Value],
        number: i32,
    ) -> Address {
        let cache = Cache { context: self.frame.context, site: self.site(site) };
        let failure = self.guard_failure();
        let look_up = |ir: &mut Ir| {
            let arguments =
                [&[cache.context, ir.pointer_to(cache.site)], pointers, &[ir.word(number as usize)]].concat();
            let place = ir.ask(I64, helper, &arguments);
            ir.guard(place, failure);
            place
        };
        at(self.ir.or_rarely(I64, |ir, missed| cached(ir, cache, missed), look_up), 0)
    }

    /// The site for the name that follows the current opcode, or that the opcode stands for.
    fn named_site(&self) -> Site {
        let is_length = i32::from(self.instruction.opcode) == c::OP_get_length;
        if is_length { Site::Predefined(c::JS_ATOM_length) } else { Site::Name(self.instruction.pc + 1) }
    }

    /// Whether every access so far needed the interpreter.
    fn is_always_irregular(&self) -> bool {
        self.seen.is_irregular && self.seen.kinds == 0
    }

    /// A place that is cached by the object's shape, and that `helper` finds otherwise.
    pub(super) fn place_by_shape(
        &mut self,
        site: Site,
        object: Value,
        cases: Cases,
        helper: *const (),
        access: i32,
    ) -> Address {
        let cached = |ir: &mut Ir, cache: Cache, missed| cache.place(ir, object, cases, missed);
        self.place(site, cached, helper, &[object], access)
    }

    fn readable(&mut self, object: Value, access: i32, cases: Cases) -> Address {
        self.place_by_shape(self.named_site(), object, cases, helpers::jit_find_property as _, access)
    }

    pub(super) fn finish_reading(&mut self, place: Address) {
        let value = self.ir.load_value(place, Types::ANY);
        self.finish(Cell::new(value, Keeper::Heap));
    }

    pub(super) fn get_field(&mut self, is_length: bool) {
        let cell = self.top(0);
        let seen = self.seen;
        if is_length && seen.is_reached && self.can_expect(&[cell], Types::STRING) {
            let string = self.expect_pointer(cell, Types::STRING);
            let length = self.ir.string_length(string);
            return self.finish_with(Types::INT, length);
        }
        if seen.has_kind(TYPED_LENGTH) {
            return self.get_typed_length();
        }
        if self.is_always_irregular() {
            return self.general();
        }
        if !self.can_expect(&[cell], Types::OBJECT) {
            return if is_length { self.general() } else { self.get_from_primitive() };
        }
        if seen.kinds == 1 << ARRAY_LENGTH {
            return self.get_array_length();
        }
        if self.is_always_accessor() {
            let result = self.use_accessor(cell, c::PROPERTY_GETTER);
            return self.finish(result);
        }
        let object = self.expect_pointer(cell, Types::OBJECT);
        let is_own = seen.may_have_kind(OWN) || seen.has_kind(ARRAY_LENGTH);
        let cases = Cases::of_read(is_own, seen.may_have_kind(NOT_OWN));
        let place = self.readable(object, c::JIT_READ, cases);
        self.finish_reading(place);
    }

    fn get_from_primitive(&mut self) {
        let cell = self.top(0);
        let primitives = [(Types::STRING, c::JS_CLASS_STRING), (Types::NUMBER, c::JS_CLASS_NUMBER)];
        let Some((types, class)) = primitives.into_iter().find(|&(types, _)| self.can_expect(&[cell], types)) else {
            return self.general();
        };
        self.expect(cell, types);
        let cached = |ir: &mut Ir, cache: Cache, missed| cache.found(ir, missed);
        let place = self.place(self.named_site(), cached, helpers::jit_find_in_class as _, &[], class);
        self.finish_reading(place);
    }

    fn get_array_length(&mut self) {
        let array = self.expect_class(self.top(0), c::JS_CLASS_ARRAY);
        let failure = self.guard_failure();
        let length = self.ir.int_length_of(array, failure);
        self.finish_with(Types::INT, length);
    }

    /// If only some were, the instruction gets a fallback.
    fn is_always_accessor(&mut self) -> bool {
        let is_always = self.seen.kinds != 0 && self.seen.kinds & !ACCESSORS == 0;
        self.has_fallback |= !is_always && self.seen.kinds & ACCESSORS != 0;
        is_always
    }

    /// Calls the getter or the setter, by its offset in the property, of the object in this cell.
    fn use_accessor(&mut self, cell: usize, offset: usize) -> Cell {
        let object = self.expect_pointer(cell, Types::OBJECT);
        let cases = Cases::of_read(self.seen.has_kind(OWN_ACCESSOR), self.seen.has_kind(INHERITED_ACCESSOR));
        let accessor = self.readable(object, c::JIT_ACCESSOR, cases);
        let function = self.ir.load(I64, accessor.plus(offset));
        self.require(function);
        self.call_accessor(function, cell)
    }

    fn get_typed_length(&mut self) {
        self.has_fallback |= self.seen.kinds != 1 << TYPED_LENGTH;
        let array = self.expect_pointer(self.top(0), Types::OBJECT);
        let is_typed = self.ir.is_typed_array(array);
        self.require(is_typed);
        let accessor = self.readable(array, c::JIT_ACCESSOR, Cases::of_read(false, true));
        let getter = self.ir.load(I64, accessor.plus(c::PROPERTY_GETTER));
        self.require_intrinsic(getter, Intrinsic::TypedLength);
        let length = self.ir.load(I32, at(array, c::OBJECT_ELEMENT_COUNT));
        self.finish_with(Types::INT, length);
    }

    pub(super) fn require_intrinsic(&mut self, function: Value, intrinsic: Intrinsic) {
        let original = self.constant(Types::OBJECT, Constant::Intrinsic(intrinsic));
        let is_original = self.ir.ins().icmp(IntCC::Equal, function, original.payload);
        self.require(is_original);
    }

    /// Where the top operand goes in the object under it. Finding that may add the property, so no guard may follow.
    pub(super) fn own_property(&mut self, access: i32) -> Address {
        let object = self.expect_pointer(self.top(1), Types::OBJECT);
        let lacking = self.seen.may_have_kind(NOT_OWN).then_some(Lacking::Added);
        let cases = Cases { own: self.seen.may_have_kind(OWN), lacking };
        self.place_by_shape(self.named_site(), object, cases, helpers::jit_find_or_add_property as _, access)
    }

    pub(super) fn put_field(&mut self) {
        if !self.can_expect(&[self.top(1)], Types::OBJECT) {
            return self.general();
        }
        if self.is_always_accessor() {
            let ignored = self.use_accessor(self.top(1), c::PROPERTY_SETTER);
            self.cells.push(ignored);
            return self.replace(3, &[]);
        }
        let place = self.own_property(c::JIT_WRITE);
        self.store_top(place, 1);
    }

    pub(super) fn has_named_key(&mut self, object: usize, key: usize) -> bool {
        self.can_expect(&[key], Types::STRING) && self.can_expect(&[object], Types::OBJECT)
    }

    /// A property whose name is a string or a private symbol on the stack. The site remembers the last one.
    fn keyed_property(&mut self, object: usize, key: usize, key_type: Types, access: i32) -> Address {
        let object = self.expect_pointer(object, Types::OBJECT);
        let key = self.expect_pointer(key, key_type);
        self.keyed_place(object, key, key_type, access)
    }

    pub(super) fn keyed_place(&mut self, object: Value, key: Value, key_type: Types, access: i32) -> Address {
        let find = if key_type == Types::STRING { helpers::jit_find_keyed } else { helpers::jit_find_private };
        let cached = |ir: &mut Ir, cache: Cache, missed| {
            ir.guard_stored(cache.site.plus(c::SITE_CONSTANT), key, missed);
            cache.place(ir, object, Cases::OWN, missed)
        };
        self.place(Site::Key, cached, find as _, &[object, key], access)
    }

    pub(super) fn get_keyed(&mut self) {
        let place = self.keyed_property(self.top(1), self.top(0), Types::STRING, c::JIT_READ);
        self.finish_reading(place);
    }

    pub(super) fn put_keyed(&mut self) {
        let place = self.keyed_property(self.top(2), self.top(1), Types::STRING, c::JIT_WRITE);
        self.store_top(place, 2);
    }

    /// A private field is an own property, whose key is a symbol.
    pub(super) fn get_private(&mut self) {
        let place = self.keyed_property(self.top(1), self.top(0), Types::SYMBOL, c::JIT_READ);
        self.finish_reading(place);
    }

    pub(super) fn put_private(&mut self) {
        let place = self.keyed_property(self.top(2), self.top(0), Types::SYMBOL, c::JIT_WRITE);
        // The object keeps the symbol alive, so dropping it frees nothing.
        self.replace(1, &[]);
        self.store_top(place, 1);
    }

    fn global(&mut self, access: i32) -> (Address, Loaded) {
        let cached = |ir: &mut Ir, cache: Cache, missed| cache.found(ir, missed);
        let place = self.place(self.named_site(), cached, helpers::jit_find_global as _, &[], access);
        let value = self.ir.load_value(place, Types::ANY_VARIABLE);
        (place, self.check_initialized(value))
    }

    pub(super) fn get_global(&mut self) {
        if self.is_always_irregular() {
            return self.general();
        }
        let (_, value) = self.global(c::JIT_READ);
        self.cells.push(Cell::new(value, Keeper::Heap));
    }

    pub(super) fn put_global(&mut self) {
        let (place, _) = self.global(c::JIT_WRITE);
        self.store_top(place, 0);
    }
}
