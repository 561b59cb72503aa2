//! Makes a formatter's result of the parts that a pattern writes.

use serde::Deserialize;

use crate::engine::{Atom, Attributes, Js, Value};

#[derive(Clone, Copy)]
pub enum Output {
    Text,
    Parts,
}

impl Output {
    /// The host's method that gives this.
    pub fn method(self) -> &'static str {
        match self {
            Self::Text => "format",
            Self::Parts => "formatToParts",
        }
    }

    /// With a `unit`, each part but the literal ones names it.
    #[inline]
    pub fn writer(self, unit: Option<&str>) -> Writer<'_> {
        match self {
            Self::Text => Writer::Text(String::with_capacity(64)),
            Self::Parts => {
                Writer::Parts { keys: ["type", "value", "unit"].map(Atom::new), unit, parts: Vec::with_capacity(16) }
            }
        }
    }
}

/// A numbering system's ten digits. `None` stands for ASCII's.
#[derive(Deserialize)]
pub struct Glyphs(Option<[char; 10]>);

pub enum Writer<'a> {
    Text(String),
    Parts { keys: [Atom; 3], unit: Option<&'a str>, parts: Vec<Js> },
}

impl Writer<'_> {
    #[inline]
    pub fn push(&mut self, kind: &str, text: &str) {
        match self {
            Self::Text(all) => *all += text,
            Self::Parts { keys, unit, parts } => parts.push(new_part(keys, kind, text, *unit)),
        }
    }

    /// `digits` are in ASCII.
    #[inline]
    pub fn push_digits(&mut self, kind: &str, digits: &str, glyphs: &Glyphs) {
        let Some(glyphs) = &glyphs.0 else { return self.push(kind, digits) };
        self.push(kind, &digits.bytes().map(|digit| glyphs[usize::from(digit - b'0')]).collect::<String>());
    }

    #[inline]
    pub fn finish(self) -> Js {
        match self {
            Self::Text(all) => Value::string(&all),
            Self::Parts { parts, .. } => Value::array(parts.into_iter().collect::<Js<Vec<_>>>()?),
        }
    }
}

fn new_part(keys: &[Atom; 3], kind: &str, text: &str, unit: Option<&str>) -> Js {
    let part = Value::object();
    let values = [kind, text].into_iter().chain(unit.filter(|_| kind != "literal"));
    for (key, value) in keys.iter().zip(values) {
        part.define(key, Value::string(value)?, Attributes::Enumerable)?;
    }
    Ok(part)
}
