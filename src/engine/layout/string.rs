//! Strings, read and made without a conversion.

use std::ffi::c_void;

use quickjs as qjs;
use quickjs::layout as c;

use super::{bit_field, field};
use crate::engine::runtime::context;
use crate::engine::{Js, Value};
use crate::text::Str;

// From quickjs/c/structures.c and text/short-strings.c.
unsafe extern "C" {
    fn engine_char_string(context: *mut qjs::JSContext, unit: u16) -> qjs::JSValue;
    fn engine_new_string(context: *mut qjs::JSContext, length: usize, is_wide: bool) -> qjs::JSValue;
    fn engine_string_units(string: *mut c_void) -> *const u8;
}

/// # Safety
/// `string` has the tag of a string.
#[inline]
pub(in crate::engine) unsafe fn units_of(string: &Value) -> Str<'_> {
    // SAFETY: the units follow the header unless the string's kind says otherwise. They never move or change while
    // we hold a reference.
    unsafe {
        let raw = string.raw().u.ptr;
        let is_inline = bit_field(raw, c::STRING_KIND) == c::JS_STRING_KIND_NORMAL as u32;
        let units = if is_inline { field(raw, c::STRING_HEADER) } else { engine_string_units(raw) };
        let len = bit_field(raw, c::STRING_LENGTH) as usize;
        if bit_field(raw, c::STRING_IS_WIDE) == 0 {
            Str::Latin1(std::slice::from_raw_parts(units, len))
        } else {
            Str::Utf16(std::slice::from_raw_parts(units.cast(), len))
        }
    }
}

impl Value {
    /// A string of one unit.
    #[inline]
    pub fn character(unit: u16) -> Self {
        // SAFETY: it takes a plain number, and gives a new reference.
        unsafe { Self::from_raw(engine_char_string(context(), unit)) }
    }
}

/// The C interface has no way to make a string from Latin-1.
#[inline]
pub(in crate::engine) fn new_string(text: Str) -> Js {
    let len = text.len();
    if let Some(unit) = text.unit(0).filter(|_| len == 1) {
        return Ok(Value::character(unit));
    }
    let is_wide = matches!(text, Str::Utf16(units) if units.iter().any(|&unit| unit > 0xFF));
    // SAFETY: the new string has room after its header for this many units of this width.
    unsafe {
        let string = Value::returned(engine_new_string(context(), len, is_wide))?;
        let bytes = field::<u8>(string.raw().u.ptr, c::STRING_HEADER);
        match text {
            Str::Latin1(units) => bytes.copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) if is_wide => bytes.cast::<u16>().copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) => units.iter().enumerate().for_each(|(at, &unit)| bytes.add(at).write(unit as u8)),
        }
        Ok(string)
    }
}
