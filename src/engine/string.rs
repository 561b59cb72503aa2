//! Strings, read in place.

use quickjs as qjs;

use super::layout;
use super::runtime::context;
use super::value::{Js, Type, Value};
use crate::text::{Str, Text};

/// A string whose units lie in one piece.
#[derive(Clone)]
pub struct JsString(Value);

impl JsString {
    #[inline]
    pub fn units(&self) -> Str<'_> {
        // SAFETY: only flat strings are wrapped.
        unsafe { layout::units_of(&self.0) }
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

    /// The standard's ToString.
    #[inline]
    pub fn to_string(&self) -> Js<JsString> {
        if self.tag() == qjs::JS_TAG_STRING {
            return Ok(JsString(self.clone()));
        }
        // SAFETY: the value is live, and the result is flat: the engine joins a rope here.
        unsafe { Self::returned(qjs::JS_ToString(context(), self.0)) }.map(JsString)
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
