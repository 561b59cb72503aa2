//! Reads deeply nested JSON without recursing. V8 does too, so depth alone never overflows its stack.

use super::{EMPTY, Expected, Halt, Reader, Unit};
use crate::engine::{Atom, Attributes, Value};

/// Real documents stay within this, and are read by the quicker, recursive code.
pub const RECURSIVE_LEVELS: usize = 200;

enum Open {
    /// Its elements so far are on the reader's stack, from here on.
    Array { start: usize },
    /// `key` is that of the member which is being read.
    Object { object: Value, key: Atom },
}

impl<U: Unit> Reader<'_, U> {
    #[cold]
    pub(super) fn push_deep_container(&mut self) -> Result<(), Halt> {
        let mut open = Vec::new();
        loop {
            while let Some(container) = self.open_or_push(open.len())? {
                open.push(container);
            }
            loop {
                let Some(innermost) = open.last_mut() else { return Ok(()) };
                if self.goes_on(innermost)? {
                    break;
                }
                open.pop();
            }
        }
    }

    /// Opens an array or object that has members, or else pushes a whole value.
    fn open_or_push(&mut self, depth: usize) -> Result<Option<Open>, Halt> {
        let first = self.tokens.peek_past_space();
        if first != b'[' && first != b'{' {
            return self.push_value(EMPTY).map(|()| None);
        }
        if depth >= self.levels_left {
            return Err(Halt::TooDeep);
        }
        self.tokens.at += 1;
        let empty = match first {
            b'[' if self.tokens.eat(b']') => Value::array([])?,
            b'[' => return Ok(Some(Open::Array { start: self.stack.len() })),
            _ if self.tokens.eat(b'}') => Value::object(),
            _ => return Ok(Some(Open::Object { object: Value::object(), key: self.member_key(Expected::FirstKey)? })),
        };
        self.stack.push(empty);
        Ok(None)
    }

    /// Takes in the member just pushed, and tells whether another follows. If not, it pushes the finished container.
    fn goes_on(&mut self, container: &mut Open) -> Result<bool, Halt> {
        let has_more = self.tokens.eat(b',');
        match container {
            Open::Array { .. } if has_more => {}
            Open::Array { start } => {
                self.tokens.expect(b']', Expected::CommaOrBracket)?;
                let array = Value::array_from(&mut self.stack, *start)?;
                self.stack.push(array);
            }
            Open::Object { object, key } => {
                object.define(&*key, self.stack.pop().unwrap_or_default(), Attributes::Enumerable)?;
                if has_more {
                    *key = self.member_key(Expected::Key)?;
                } else {
                    self.tokens.expect(b'}', Expected::CommaOrBrace)?;
                    self.stack.push(object.clone());
                }
            }
        }
        Ok(has_more)
    }

    fn member_key(&mut self, expected: Expected) -> Result<Atom, Halt> {
        self.tokens.expect(b'"', expected)?;
        let key = self.key()?;
        self.tokens.expect(b':', Expected::Colon)?;
        Ok(key)
    }
}
