//! `JSON.stringify`.

mod members;

use std::rc::Rc;

use super::conversion::{Key, ToJson, unboxed};
use super::scan::push_quoted;
use super::write_error::{Unwritable, Written};
use crate::engine::{Atom, Class, Js, Type, Value, check_stack, local};
use crate::text::Text;
pub(super) use members::{MemberCache, Members};

/// Gets each BigInt and each object that is neither plain nor an array, and says whether it has written it.
pub type Describe = fn(&mut Writer, &Value) -> Written<bool>;

pub struct Style {
    pub replacer: Option<Value>,
    pub only_keys: Option<Vec<Atom>>,
    pub indent: Text,
    /// In UTF-16 units.
    pub max_len: usize,
    pub max_depth: usize,
    /// With this, the text is for people: a cycle is marked, not refused.
    pub describe: Option<Describe>,
}

impl Style {
    pub fn limited(max_len: usize, max_depth: usize) -> Self {
        Self { replacer: None, only_keys: None, indent: Text::default(), max_len, max_depth, describe: None }
    }
}

pub struct Writer<'a> {
    pub out: &'a mut Text,
    style: Style,
    only_members: Option<Rc<Members>>,
    /// The addresses of the objects being written, outermost first.
    open: Vec<usize>,
    members: MemberCache,
    to_json: &'static ToJson,
}

/// Appends `value` to `out`, and tells whether it has a JSON form. After an error, `out` holds what was written so far.
pub fn write(out: &mut Text, value: &Value, mut style: Style) -> Written<bool> {
    let only_members = style.only_keys.take().map(Members::new).transpose()?.map(Rc::new);
    let mut holder = Value::UNDEFINED;
    if style.replacer.is_some() {
        holder = Value::object();
        holder.define("", value.clone(), crate::engine::Attributes::Enumerable)?;
    }
    let to_json = local::<ToJson>();
    let mut writer = Writer { out, style, only_members, open: Vec::new(), members: MemberCache::get(), to_json };
    writer.member(&holder, Key::Root, value.clone())
}

/// The value as JSON of at most `max_bytes` in UTF-8. One that has no JSON form becomes `null`.
pub fn json_of(value: &Value, max_bytes: usize, max_depth: usize) -> Written<Text> {
    let mut json = Text::with_room(256, false);
    if !write(&mut json, value, Style::limited(max_bytes, max_depth))? {
        json = "null".into();
    }
    if json.as_str().exceeds(max_bytes) { Err(Unwritable::TooLong.into()) } else { Ok(json) }
}

impl Writer<'_> {
    /// Writes a value within something that a [`Describe`] is writing.
    pub fn nested(&mut self, value: Value) -> Written<bool> {
        self.member(&Value::UNDEFINED, Key::Root, value)
    }

    #[inline(always)]
    fn member(&mut self, holder: &Value, key: Key, mut value: Value) -> Written<bool> {
        if matches!(value.type_of(), Type::Object | Type::BigInt) || self.style.replacer.is_some() {
            value = self.converted(holder, key, value)?;
        }
        match value.type_of() {
            Type::String => self.string(&value)?,
            Type::Number => self.number(&value),
            Type::Boolean => self.out.push_latin1(if value.is_truthy() { b"true" } else { b"false" }),
            Type::Null => self.out.push_latin1(b"null"),
            Type::Undefined | Type::Symbol => return Ok(false),
            Type::Object | Type::BigInt => return self.composite(&value),
        }
        Ok(true)
    }

    /// Applies `toJSON` and the replacer, and unwraps a boxed primitive.
    fn converted(&self, holder: &Value, key: Key, value: Value) -> Js {
        let mut value = self.to_json.apply(value, key)?;
        if let Some(replacer) = &self.style.replacer {
            value = replacer.call(holder, &[key.to_argument()?, value])?;
        }
        unboxed(value)
    }

    #[inline]
    fn string(&mut self, value: &Value) -> Written {
        let string = value.to_string()?;
        let room = self.style.max_len.saturating_sub(self.out.len());
        push_quoted(self.out, string.units().truncated(room));
        self.check_len()
    }

    #[inline]
    fn number(&mut self, value: &Value) {
        match (value.as_int(), value.as_number()) {
            (Some(int), _) => self.out.push_latin1(itoa::Buffer::new().format(int).as_bytes()),
            (_, Some(float)) if float.is_finite() => {
                self.out.push_latin1(dragonbox_ecma::Buffer::new().format_finite(float).as_bytes());
            }
            _ => self.out.push_latin1(b"null"),
        }
    }

    #[inline]
    pub fn check_len(&self) -> Written {
        if self.out.len() > self.style.max_len { Err(Unwritable::TooLong.into()) } else { Ok(()) }
    }

    fn composite(&mut self, value: &Value) -> Written<bool> {
        let class = value.class();
        if class == Class::Other && value.is_function() {
            return Ok(false);
        }
        if value.is_object() && self.open.contains(&value.address()) {
            self.style.describe.ok_or_else(|| Unwritable::Cycle(value.clone()))?;
            self.out.push_latin1(b"\"[Circular]\"");
            return Ok(true);
        }
        check_stack()?;
        if self.open.len() >= self.style.max_depth {
            return Err(Unwritable::TooDeep.into());
        }
        self.open.push(value.address());
        match class {
            Class::Plain => self.object(value)?,
            Class::Array => self.array(value)?,
            _ => self.unusual(value)?,
        }
        self.open.pop();
        Ok(true)
    }

    #[inline(never)]
    fn unusual(&mut self, value: &Value) -> Written {
        if self.style.describe.map_or(Ok(false), |describe| describe(self, value))? {
            Ok(())
        } else if !value.is_object() {
            Err(Unwritable::BigInt.into())
        } else if value.class() == Class::RawJson {
            self.out.push(value.get("rawJSON")?.to_string()?.units());
            Ok(())
        } else if value.is_array()? {
            self.array(value)
        } else {
            self.object(value)
        }
    }

    #[inline]
    fn break_line(&mut self, depth: usize) {
        if self.style.indent.len() > 0 {
            self.out.push_byte(b'\n');
            (0..depth).for_each(|_| self.out.push(self.style.indent.as_str()));
        }
    }

    fn array(&mut self, array: &Value) -> Written {
        let len = array.length()?;
        let depth = self.open.len();
        self.out.push_byte(b'[');
        for index in 0..len {
            if index > 0 {
                self.out.push_byte(b',');
            }
            self.break_line(depth);
            let key = Key::Index(index);
            if !self.member(array, key, array.get_index(index)?).map_err(|error| error.within(array, key))? {
                self.out.push_latin1(b"null");
            }
            self.check_len()?;
        }
        if len > 0 {
            self.break_line(depth - 1);
        }
        self.out.push_byte(b']');
        Ok(())
    }

    fn object(&mut self, object: &Value) -> Written {
        let members = self.only_members.clone().map_or_else(|| self.members.members_of(object), Ok)?;
        self.out.push_byte(b'{');
        let start = self.out.len();
        let depth = self.open.len();
        for (atom, label, value) in members.iter(object) {
            let before = self.out.len();
            if before > start {
                self.out.push_byte(b',');
            }
            self.break_line(depth);
            self.out.push(label);
            if self.style.indent.len() > 0 {
                self.out.push_byte(b' ');
            }
            let key = Key::Name(atom);
            if !self.member(object, key, value?).map_err(|error| error.within(object, key))? {
                self.out.truncate(before);
            }
        }
        if self.out.len() > start {
            self.break_line(depth - 1);
        }
        self.out.push_byte(b'}');
        self.check_len()
    }
}
