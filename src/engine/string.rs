//! Strings, read in place.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use quickjs as qjs;

use super::layout;
use super::runtime::context;
use super::value::{Js, Type, Value};
use crate::text::{Str, Text};

// From quickjs/c/text/short-strings.c and libunicode.c.
unsafe extern "C" {
    fn engine_substring(context: *mut qjs::JSContext, string: *mut c_void, start: c_int, end: c_int) -> qjs::JSValue;
    safe fn lre_case_conv(converted: &mut [u32; 3], character: u32, is_lower: c_int) -> c_int;
}

/// A unit in lower or upper case, if that is one unit too.
pub fn other_case(unit: u16, is_lower: bool) -> Option<u16> {
    let mut converted = [0; 3];
    let len = lre_case_conv(&mut converted, unit.into(), is_lower.into());
    converted[0].try_into().ok().filter(|_| len == 1)
}

#[derive(Clone)]
#[repr(transparent)]
pub struct JsString(Value);

impl JsString {
    #[inline]
    pub fn units(&self) -> Str<'_> {
        // SAFETY: only strings are wrapped.
        unsafe { layout::units_of(&self.0) }
    }

    /// A long one shares this string's memory.
    #[inline]
    pub fn substring(&self, range: Range<usize>) -> Value {
        // SAFETY: the value is a string, and the range is checked to lie within it.
        unsafe {
            assert!(range.start <= range.end && range.end <= self.units().len());
            Value::from_raw(engine_substring(context(), self.0.raw().u.ptr, range.start as c_int, range.end as c_int))
        }
    }

    pub fn to_utf8(&self) -> std::borrow::Cow<'_, str> {
        self.units().to_utf8()
    }
}

impl From<JsString> for Value {
    fn from(string: JsString) -> Self {
        string.0
    }
}

impl Value {
    #[inline]
    pub fn text(text: Str) -> Js {
        layout::new_string(text)
    }

    pub fn string(text: &str) -> Js {
        if text.is_ascii() { Self::text(Str::Latin1(text.as_bytes())) } else { Self::text(Text::from(text).as_str()) }
    }

    #[inline]
    pub fn as_string(&self) -> Option<&JsString> {
        // SAFETY: `JsString` is a transparent wrapper for a value with this tag.
        (self.tag() == qjs::JS_TAG_STRING).then(|| unsafe { &*std::ptr::from_ref(self).cast() })
    }

    /// The standard's ToString.
    #[inline]
    pub fn to_string(&self) -> Js<JsString> {
        if self.tag() == qjs::JS_TAG_STRING {
            return Ok(JsString(self.clone()));
        }
        // SAFETY: the value is live, and the result is a string.
        unsafe { Self::returned(qjs::JS_ToString(context(), self.raw())) }.map(JsString)
    }

    /// `String(value)`, which unlike ToString accepts a symbol.
    pub fn display(&self) -> Js<JsString> {
        if self.type_of() != Type::Symbol {
            return self.to_string();
        }
        let description = self.get("description")?;
        let description = if description.is_string() { description.to_utf8()? } else { String::new() };
        Self::string(&format!("Symbol({description})"))?.to_string()
    }

    /// ToString, as UTF-8.
    pub fn to_utf8(&self) -> Js<String> {
        Ok(self.to_string()?.to_utf8().into_owned())
    }
}
