//! The key sequences that a value for the host has used so far. Each is written once, and then named by its number.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Op, OpLimit, Packed};
use crate::boundary::writer::Members;
use crate::engine::{Atom, Class, Js, Value};
use crate::text::Text;

/// Past this, objects are being used as dictionaries, and remembering their keys gains nothing.
const MAX_SEQUENCES: usize = 16_384;

pub struct Sequence {
    pub number: usize,
    pub members: Members,
    /// Whether the keys take as many bytes in UTF-8 as they have units.
    pub is_ascii: bool,
}

pub enum Keys {
    Sequence(Rc<Sequence>),
    /// Too many or too long for a sequence, or there is no room for another.
    Dictionary(Vec<Atom>),
}

#[derive(Default)]
pub struct Sequences {
    by_shape: FxHashMap<usize, Rc<Sequence>>,
    /// Objects with the same keys need not share a shape, so the numbers go by the keys as they are packed.
    numbers: FxHashMap<Vec<u8>, usize>,
}

impl Sequences {
    /// Writes the sequence to `out` if it is a new one.
    #[inline]
    pub fn keys_of(&mut self, object: &Value, out: &mut Packed) -> Js<Keys> {
        match self.by_shape.get(&object.shape_identity()) {
            // Objects of other classes can have the same shape, and keys beyond it.
            Some(sequence) if object.class() == Class::Plain => Ok(Keys::Sequence(sequence.clone())),
            _ => self.learn(object, out),
        }
    }

    fn learn(&mut self, object: &Value, out: &mut Packed) -> Js<Keys> {
        let keys = object.keys()?;
        if keys.len() > OpLimit::KeyCount as usize || self.numbers.len() >= MAX_SEQUENCES {
            return Ok(Keys::Dictionary(keys));
        }
        let members = Members::of(object, keys)?;
        let list = key_list(&members);
        if list.len() > OpLimit::KeysLength as usize {
            return Ok(Keys::Dictionary(members.into_keys()));
        }
        let is_ascii = list.as_str().utf8_len() == list.len();
        let sequence = Rc::new(Sequence { number: self.number_of(&list, out), members, is_ascii });
        if sequence.members.has_shape() && self.by_shape.len() < MAX_SEQUENCES {
            self.by_shape.insert(object.shape_identity(), sequence.clone());
        }
        Ok(Keys::Sequence(sequence))
    }

    fn number_of(&mut self, list: &Text, out: &mut Packed) -> usize {
        let start = out.len();
        out.push_text(list.as_str());
        if let Some(&number) = self.numbers.get(&out.0[start..]) {
            out.0.truncate(start);
            return number;
        }
        let number = self.numbers.len() + 1;
        self.numbers.insert(out.0[start..].to_vec(), number);
        out.push(Op::Keys, 0);
        number
    }
}

/// The keys as a JSON array.
fn key_list(members: &Members) -> Text {
    let mut list = Text::with_room(128, false);
    list.push_byte(b'[');
    for label in members.labels() {
        if list.len() > 1 {
            list.push_byte(b',');
        }
        list.push(label.truncated(label.len() - ":".len()));
    }
    list.push_byte(b']');
    list
}
