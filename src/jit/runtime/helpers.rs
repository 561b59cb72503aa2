//! The C functions in quickjs/c/jit. Compiled code calls most of them, and only needs their addresses.

use std::ffi::c_void;

use quickjs::{JSAtom, JSContext, JSValue};

use crate::fdlibm;
use crate::jit::intrinsic::Intrinsic;

type Pointer = *mut c_void;

unsafe extern "C" {
    static jit_undefined: JSValue;

    pub fn jit_step(context: Pointer, call: Pointer, pc: Pointer, stack_pointer: Pointer) -> i64;
    pub fn jit_hand_over(context: Pointer, call: Pointer, first_owned: Pointer);
    pub fn jit_call_other(context: Pointer, call: Pointer);
    pub fn jit_construct(context: Pointer, call: Pointer);
    pub fn jit_overflow(context: Pointer, call: Pointer);
    pub fn jit_poll(context: Pointer);
    pub fn jit_new_closure(context: Pointer, frame: Pointer, constant: i64) -> Pointer;
    pub fn jit_close_variables(context: Pointer, frame: Pointer);
    pub fn jit_close_variable(context: Pointer, frame: Pointer, index: i64);

    pub fn jit_add(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_calculate(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_calculate_unary(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_bitwise(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_compare(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_loosely_equal(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_spread(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_in(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_instance_of(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_start_for_in(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_next_for_in(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_start_for_of(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_next_for_of(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;
    pub fn jit_close_iterator(context: Pointer, stack_pointer: Pointer, operand: i64) -> i32;

    pub safe fn jit_value_of(opcode: u8) -> *const ();
    pub safe fn jit_effect_of(opcode: u8) -> *const ();

    pub fn engine_iterates_by_index(context: *mut JSContext, object: Pointer) -> bool;
    pub fn engine_is_array_iterator_untouched(context: Pointer) -> bool;
    pub fn engine_is_string_iterator_untouched(context: Pointer) -> bool;
    pub fn engine_closes_silently(context: Pointer) -> bool;

    pub fn jit_find_property(context: Pointer, site: Pointer, object: Pointer, access: i64) -> Pointer;
    pub fn jit_find_in_class(context: Pointer, site: Pointer, class: i64) -> Pointer;
    pub fn jit_find_or_add_property(context: Pointer, site: Pointer, object: Pointer, access: i64) -> Pointer;
    pub fn jit_find_uninherited(context: Pointer, site: Pointer, object: Pointer, access: i64) -> Pointer;
    pub fn jit_find_keyed(context: Pointer, site: Pointer, object: Pointer, key: Pointer, access: i64) -> Pointer;
    pub fn jit_find_private(context: Pointer, site: Pointer, object: Pointer, key: Pointer, access: i64) -> Pointer;
    pub fn jit_find_global(context: Pointer, site: Pointer, access: i64) -> Pointer;
    pub fn jit_new_literal(context: Pointer, site: Pointer, count: i64, expected: i64) -> Pointer;
    pub fn jit_new_array(context: Pointer, count: i64) -> Pointer;
    pub fn jit_append_element(context: Pointer, array: Pointer, index: i64) -> Pointer;

    pub fn jit_free(context: Pointer, tag: i64, payload: u64);
    pub fn jit_release_all(context: Pointer, values: Pointer, count: i64);
    pub fn jit_is_truthy(context: Pointer, tag: i64, payload: u64) -> i64;
    pub fn jit_is_function(context: Pointer, tag: i64, payload: u64) -> i64;
    pub fn jit_type_name(context: Pointer, tag: i64, payload: u64) -> Pointer;
    pub fn jit_strictly_equal(context: Pointer, left_tag: i64, left: u64, right_tag: i64, right: u64) -> i64;
    pub fn jit_strings_equal(context: Pointer, left: Pointer, right: Pointer) -> i64;
    pub fn jit_compare_strings(left: Pointer, right: Pointer) -> i64;
    pub fn jit_concatenate(context: Pointer, left: Pointer, right: Pointer) -> Pointer;
    pub fn jit_new_character(context: Pointer, unit: i64) -> Pointer;
    pub fn engine_string_units(string: Pointer) -> *const u8;
    pub fn jit_to_int32(context: Pointer, number: f64) -> i64;
    pub fn jit_power(base: f64, exponent: f64) -> f64;
    pub fn jit_remainder(dividend: f64, divisor: f64) -> f64;

    // The hooks call these themselves.
    pub(super) fn jit_start(context: *mut JSContext, hooks: *const super::Hooks, threshold: i32);
    pub(super) safe fn jit_opcode(number: u8) -> super::snapshot::OpcodeFacts;
    pub(super) safe fn jit_opcode_name(number: u8) -> *const std::ffi::c_char;
    pub(super) fn jit_atom_kind(context: *mut JSContext, atom: JSAtom) -> u32;
    pub(super) fn jit_property_kind(context: *mut JSContext, value: JSValue, atom: JSAtom, is_read: bool) -> i32;
    pub(super) fn jit_element_count(value: JSValue) -> i64;
    pub(super) fn jit_getter_of(context: *mut JSContext, value: JSValue, atom: JSAtom) -> Pointer;
    pub(super) fn jit_forget_key(context: *mut JSContext, key: u64);
    pub(super) fn jit_forget_literal(context: *mut JSContext, shape: u64);
    pub(super) fn jit_has_plain_global(context: *mut JSContext, atom: JSAtom) -> bool;
    pub(super) fn engine_original(context: *mut JSContext, original: i32) -> Pointer;
}

/// An `undefined` that is always there to point at.
pub fn undefined() -> *const JSValue {
    &raw const jit_undefined
}

/// What one of `Math`'s built-ins calls, for an intrinsic that the processor has no instruction for.
pub fn unary_math(intrinsic: Intrinsic) -> extern "C" fn(f64) -> f64 {
    macro_rules! callable {
        ($function:path) => {{
            extern "C" fn call(number: f64) -> f64 {
                $function(number)
            }
            call
        }};
    }
    match intrinsic {
        Intrinsic::Sin => callable!(fdlibm::sin),
        Intrinsic::Cos => callable!(fdlibm::cos),
        Intrinsic::Asin => callable!(libm::asin),
        Intrinsic::Acos => callable!(libm::acos),
        Intrinsic::Atan => callable!(libm::atan),
        Intrinsic::Exp => callable!(fdlibm::exp),
        Intrinsic::Log => callable!(fdlibm::log),
        _ => unreachable!("it is no such function"),
    }
}
