//! JavaScript values in registers, and their reference counts.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I16, I32, I64, I64X2};
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use quickjs::JSValue;
use quickjs::layout as c;

use super::ir::{Address, Ir, at};
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

pub const VALUE_BYTES: usize = size_of::<JSValue>();
pub const VALUE_SHIFT: u32 = VALUE_BYTES.ilog2();
pub const TAG: usize = offset_of!(JSValue, tag);

/// A value in registers.
#[derive(Clone, Copy, PartialEq)]
pub struct Loaded {
    pub types: Types,
    /// Not needed when there is only one type.
    pub tag: Option<Value>,
    /// In whichever type of register it was made: see [`Ir::convert`].
    pub payload: Value,
}

impl Loaded {
    pub fn of(types: Types, payload: Value) -> Self {
        Self { types, tag: None, payload }
    }
}

/// The type of register that suits the payload of these types.
pub fn register_for(types: Types) -> Type {
    match types {
        Types::INT | Types::BOOL => I32,
        Types::FLOAT => F64,
        _ => I64,
    }
}

impl Ir<'_> {
    pub fn tag(&mut self, value: Loaded) -> Value {
        match value.types.tag() {
            Some(tag) => self.constant(I64, tag.into()),
            None => value.tag.expect("a value of several types has a tag"),
        }
    }

    pub fn load_value(&mut self, address: Address, types: Types) -> Loaded {
        let tag = types.tag().is_none().then(|| self.load(I64, address.plus(TAG)));
        Loaded { types, tag, payload: self.load(register_for(types), address) }
    }

    /// Writes all eight bytes, since a wider load of a narrower store has to wait for it.
    pub fn store_payload(&mut self, address: Address, value: Loaded) {
        let payload = if self.type_of(value.payload) == F64 { value.payload } else { self.bits(value.payload) };
        self.store(address, payload);
    }

    pub fn store_value(&mut self, address: Address, value: Loaded) {
        self.store_payload(address, value);
        let tag = self.tag(value);
        self.store(address.plus(TAG), tag);
    }

    /// Makes a new place hold something that needs no release, for a store that is about to follow.
    pub fn clear_value(&mut self, address: Address) {
        self.store_constant(address.plus(TAG), I64, quickjs::JS_TAG_UNDEFINED.into());
    }

    /// A value with no payload, in one register, so that one store writes it.
    pub fn whole_value(&mut self, types: Types) -> Value {
        let tag = i64::from(types.tag().expect("it has one type"));
        let bytes = [0, tag].map(i64::to_le_bytes).concat();
        let constant = self.function().dfg.constants.insert(bytes.into());
        self.ins().vconst(I64X2, constant)
    }

    pub fn undefined(&mut self) -> Loaded {
        Loaded::of(Types::UNDEFINED, self.word(0))
    }

    /// Whether the value has one of the `wanted` types.
    pub fn is(&mut self, value: Loaded, wanted: Types) -> Value {
        if value.types.is(wanted) || !value.types.may_be(wanted) {
            return self.constant(I8, value.types.is(wanted).into());
        }
        let tag = self.tag(value);
        if let Some(only) = (value.types & wanted).tag() {
            return self.equals(tag, only);
        }
        if let Some(only_other) = (value.types - wanted).tag() {
            return self.compare(tag, IntCC::NotEqual, only_other.into());
        }
        let set = self.constant(I32, wanted.0.into());
        let shifted = self.ins().ushr(set, tag);
        let bit = self.ins().band_imm_u(shifted, 1);
        self.compare(bit, IntCC::NotEqual, 0)
    }

    pub fn has_class(&mut self, object: Value, class: i32) -> Value {
        let actual = self.load(I16, at(object, c::OBJECT_CLASS));
        let actual = self.ins().uextend(I32, actual);
        self.equals(actual, class)
    }

    /// Runs `body` with the value's reference count, if it has one.
    fn if_counted(&mut self, value: Loaded, body: impl FnOnce(&mut Self, Address)) {
        if !value.types.may_be(Types::COUNTED) {
            return;
        }
        let count = at(self.bits(value.payload), 0).minus(c::REFERENCE_COUNT_DISTANCE);
        if value.types.is(Types::COUNTED) {
            return body(self, count);
        }
        let tag = self.tag(value);
        let is_counted = self.compare(tag, IntCC::SignedLessThan, 0);
        self.when(is_counted, |ir| body(ir, count));
    }

    pub fn retain(&mut self, value: Loaded) {
        self.if_counted(value, |ir, count| {
            ir.count(count, 1);
        });
    }

    /// Freeing runs no guest code, but can free whatever the value holds.
    pub fn release(&mut self, context: Value, value: Loaded) {
        self.if_counted(value, |ir, count| {
            let left = ir.count(count, -1);
            let was_last = ir.compare(left, IntCC::SignedLessThanOrEqual, 0);
            ir.when_rarely(was_last, |ir| ir.run_with(helpers::jit_free as _, context, value));
        });
    }

    fn run_with(&mut self, helper: *const (), context: Value, value: Loaded) {
        let arguments = [context, self.tag(value), self.bits(value.payload)];
        self.run(helper, &arguments);
    }

    /// Calls a helper that takes the context, and each value as its tag and payload.
    pub fn ask_about(&mut self, helper: *const (), context: Value, values: &[Loaded]) -> Value {
        let mut arguments = vec![context];
        for &value in values {
            arguments.extend([self.tag(value), self.bits(value.payload)]);
        }
        self.ask(I64, helper, &arguments)
    }
}
