//! Makes a formatter's result of the parts that a pattern writes.

use crate::engine::{Atom, Attributes, Js, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Text,
    Parts,
}

/// Takes a part's type and its text.
pub type Push<'a> = &'a mut dyn FnMut(&str, &str);

impl Output {
    /// The host's method that gives this.
    pub fn method(self) -> &'static str {
        match self {
            Self::Text => "format",
            Self::Parts => "formatToParts",
        }
    }

    /// `None` if `write` gives up. With a `unit`, each part but the literal ones names it.
    #[inline]
    pub fn collect(self, unit: Option<&str>, write: impl FnOnce(Push) -> Option<()>) -> Option<Js> {
        if self == Self::Text {
            let mut text = String::with_capacity(64);
            write(&mut |_, part| text += part)?;
            return Some(Value::string(&text));
        }
        let keys = ["type", "value", "unit"].map(Atom::new);
        let describe = |kind: &str, text: &str| {
            let part = Value::object();
            let values = [kind, text].into_iter().chain(unit.filter(|_| kind != "literal"));
            for (key, value) in keys.iter().zip(values) {
                part.define(key, Value::string(value)?, Attributes::Enumerable)?;
            }
            Ok(part)
        };
        let mut parts = Vec::with_capacity(16);
        write(&mut |kind, text| parts.push(describe(kind, text)))?;
        Some(parts.into_iter().collect::<Js<Vec<_>>>().and_then(Value::array))
    }
}

/// A numbering system's ten digits. `None` stands for ASCII's.
#[derive(serde::Deserialize)]
pub struct Glyphs(Option<[char; 10]>);

impl Glyphs {
    /// Pushes ASCII digits as one part.
    #[inline]
    pub fn push(&self, kind: &str, digits: &str, push: Push) {
        match &self.0 {
            None => push(kind, digits),
            Some(glyphs) => {
                push(kind, &digits.bytes().map(|digit| glyphs[usize::from(digit - b'0')]).collect::<String>())
            }
        }
    }
}
