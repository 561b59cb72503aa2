//! `JSON.parse` without a reviver.

mod deep;

use super::keys::{After, Keys};
use super::scan::Unit;
use super::sequences::{EMPTY, Sequence};
use super::strings::Strings;
use super::syntax_error::{Expected, SyntaxError};
use super::tokens::Tokens;
use crate::engine::{Atom, Attributes, Thrown, Value, check_stack};
use crate::text::{Str, Text};

#[derive(Clone, Copy)]
pub enum Json<'a> {
    Text(Str<'a>),
    /// Malformed sequences read as U+FFFD.
    Utf8(&'a [u8]),
}

pub enum ReadError {
    Syntax { message: Text, line: usize, column: usize },
    TooDeep,
    Thrown(Thrown),
}

enum Halt {
    Syntax(SyntaxError),
    TooDeep,
    Thrown(Thrown),
}

impl From<SyntaxError> for Halt {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl From<Thrown> for Halt {
    fn from(thrown: Thrown) -> Self {
        Self::Thrown(thrown)
    }
}

pub fn read(json: Json, max_depth: usize) -> Result<Value, ReadError> {
    let result = match json {
        Json::Text(Str::Latin1(bytes)) => Reader::read(bytes, false, max_depth),
        Json::Text(Str::Utf16(units)) => Reader::read(units, false, max_depth),
        Json::Utf8(bytes) => Reader::read(bytes, true, max_depth),
    };
    let describe = |error: SyntaxError, text: Str| {
        let (line, column) = error.line_and_column(text);
        ReadError::Syntax { message: error.message(text), line, column }
    };
    result.map_err(|halt| match (halt, json) {
        (Halt::Syntax(error), Json::Text(text)) => describe(error, text),
        (Halt::Syntax(error), Json::Utf8(bytes)) => {
            let decode = |bytes| Text::from(&*String::from_utf8_lossy(bytes));
            let with_context = decode(&bytes[..bytes.len().min(error.at + 128)]);
            describe(SyntaxError { at: decode(&bytes[..error.at]).len(), ..error }, with_context.as_str())
        }
        (Halt::TooDeep, _) => ReadError::TooDeep,
        (Halt::Thrown(thrown), _) => ReadError::Thrown(thrown),
    })
}

struct Reader<'a, U> {
    tokens: Tokens<'a, U>,
    keys: Keys<'a, U>,
    strings: Strings,
    /// The finished members of every array and object that is still open.
    stack: Vec<Value>,
    levels_left: usize,
    /// With so few levels left, the reader stops recursing.
    deep_from: usize,
}

impl<'a, U: Unit> Reader<'a, U> {
    fn read(text: &'a [U], is_utf8: bool, max_depth: usize) -> Result<Value, Halt> {
        let tokens = Tokens::new(text, is_utf8);
        let mut reader = Self {
            tokens,
            keys: Keys::for_document(text.len()),
            strings: Strings::for_document(text.len()),
            stack: Vec::with_capacity(32),
            levels_left: max_depth,
            deep_from: max_depth.saturating_sub(deep::RECURSIVE_LEVELS),
        };
        reader.push_value(EMPTY)?;
        reader.tokens.peek_past_space();
        if reader.tokens.at < text.len() {
            return Err(reader.tokens.error(Expected::End).into());
        }
        Ok(reader.stack.pop().unwrap_or_default())
    }

    /// `owner` is the nearest key above the value.
    #[inline(always)]
    fn push_value(&mut self, owner: Sequence) -> Result<(), Halt> {
        let value = match self.tokens.peek_past_space() {
            b'"' => {
                self.tokens.at += 1;
                self.strings.value(self.tokens.string()?)?
            }
            b'-' | b'0'..=b'9' => self.tokens.number()?,
            b'{' | b'[' => return self.push_container(owner),
            b't' => self.tokens.literal(b"true", true.into())?,
            b'f' => self.tokens.literal(b"false", false.into())?,
            b'n' => self.tokens.literal(b"null", Value::NULL)?,
            _ => return Err(self.tokens.error(Expected::Value).into()),
        };
        self.stack.push(value);
        Ok(())
    }

    fn push_container(&mut self, owner: Sequence) -> Result<(), Halt> {
        if self.levels_left <= self.deep_from {
            return self.push_deep_container();
        }
        check_stack()?;
        self.levels_left -= 1;
        let is_array = self.tokens.peek() == b'[';
        self.tokens.at += 1;
        let value = if is_array { self.array(owner)? } else { self.object(owner)? };
        self.stack.push(value);
        self.levels_left += 1;
        Ok(())
    }

    #[inline(always)]
    fn array(&mut self, owner: Sequence) -> Result<Value, Halt> {
        let start = self.stack.len();
        if !self.tokens.eat(b']') {
            loop {
                self.push_value(owner)?;
                if !self.tokens.eat(b',') {
                    break self.tokens.expect(b']', Expected::CommaOrBracket)?;
                }
            }
        }
        Ok(Value::array_from(&mut self.stack, start)?)
    }

    #[inline(always)]
    fn object(&mut self, owner: Sequence) -> Result<Value, Halt> {
        if self.tokens.eat(b'}') {
            return Ok(Value::object());
        }
        let mut after = After { key: owner, is_first: true };
        loop {
            self.tokens.expect(b'"', if after.is_first { Expected::FirstKey } else { Expected::Key })?;
            let start = self.tokens.at;
            let key = if let Some((key, len)) = self.keys.predicted(after, &self.tokens.text[start..]) {
                self.tokens.at += len;
                key
            } else {
                let atom = self.key()?;
                match self.keys.extend(after, &self.tokens.text[start..self.tokens.at], atom) {
                    Ok(key) => key,
                    Err(atom) => return self.dictionary(after.sequence(), atom),
                }
            };
            self.tokens.expect(b':', Expected::Colon)?;
            self.push_value(key)?;
            if !self.tokens.eat(b',') {
                self.tokens.expect(b'}', Expected::CommaOrBrace)?;
                return Ok(self.keys.sequences.object(key, &mut self.stack)?);
            }
            after = After { key, is_first: false };
        }
    }

    fn key(&mut self) -> Result<Atom, Halt> {
        let key = self.tokens.string()?;
        // A name that the engine knows is found without making a string of it.
        if let Str::Latin1(bytes) = key
            && let Some(name) = bytes.is_ascii().then(|| str::from_utf8(bytes).ok()).flatten()
        {
            return Ok(Atom::new(name));
        }
        Ok(Atom::from_value(&Value::text(key)?)?)
    }

    /// Reads the rest of an object whose keys are not remembered, from after `key`.
    #[inline(never)]
    fn dictionary(&mut self, so_far: Sequence, mut key: Atom) -> Result<Value, Halt> {
        let object = self.keys.sequences.object(so_far, &mut self.stack)?;
        loop {
            self.tokens.expect(b':', Expected::Colon)?;
            self.push_value(so_far)?;
            object.define(&key, self.stack.pop().unwrap_or_default(), Attributes::Enumerable)?;
            if !self.tokens.eat(b',') {
                self.tokens.expect(b'}', Expected::CommaOrBrace)?;
                return Ok(object);
            }
            self.tokens.expect(b'"', Expected::Key)?;
            key = self.key()?;
        }
    }
}
