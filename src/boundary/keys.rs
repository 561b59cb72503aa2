//! Finds an object's key sequence in JSON text. Records repeat theirs, so the next key is nearly always the predicted one.

use rustc_hash::FxHashMap;

use super::scan::Unit;
use super::sequences::{EMPTY, Sequence, Sequences};
use crate::engine::Atom;

/// Past these, objects are being used as dictionaries, and remembering their keys gains nothing.
const MAX_KEYS: usize = 4096;
const MAX_SEQUENCE: usize = 256;
/// In units of the document. A shorter one has too few objects to repay remembering their keys.
const WORTH_REMEMBERING_FROM: usize = 1024;

/// A sequence's last key.
struct Key<'a, U> {
    /// With its closing quote.
    written: &'a [U],
    /// What followed this key last time, and the first key of the last object in its value.
    predicted: [Sequence; 2],
}

/// Where a key stands: after `key` in the same object, or first in an object that is in `key`'s value.
#[derive(Clone, Copy)]
pub struct After {
    pub key: Sequence,
    pub is_first: bool,
}

impl After {
    pub fn sequence(self) -> Sequence {
        if self.is_first { EMPTY } else { self.key }
    }
}

pub struct Keys<'a, U> {
    pub sequences: Sequences,
    keys: Vec<Key<'a, U>>,
    children: FxHashMap<(Sequence, &'a [U]), Sequence>,
    max_keys: usize,
}

impl<'a, U: Unit> Keys<'a, U> {
    pub fn for_document(len: usize) -> Self {
        let keys = vec![Key { written: &[], predicted: [EMPTY; 2] }];
        let max_keys = if len >= WORTH_REMEMBERING_FROM { MAX_KEYS } else { 0 };
        Self { sequences: Sequences::new(), keys, children: FxHashMap::default(), max_keys }
    }

    /// If `rest` starts with the predicted key, the longer sequence and the length of the key as written.
    #[inline]
    pub fn predicted(&self, after: After, rest: &[U]) -> Option<(Sequence, usize)> {
        let next = self.keys[after.key].predicted[usize::from(after.is_first)];
        let written = self.keys[next].written;
        (next != EMPTY && rest.starts_with(written)).then_some((next, written.len()))
    }

    /// The sequence with this key added, or the key's atom if there is no room to remember it.
    pub fn extend(&mut self, after: After, written: &'a [U], atom: Atom) -> Result<Sequence, Atom> {
        let parent = after.sequence();
        let next = match self.children.get(&(parent, written)) {
            Some(&known) => known,
            None if self.keys.len() >= self.max_keys || self.sequences.len_of(parent) >= MAX_SEQUENCE => {
                return Err(atom);
            }
            None => {
                self.keys.push(Key { written, predicted: [EMPTY; 2] });
                *self.children.entry((parent, written)).or_insert(self.sequences.extend(parent, atom))
            }
        };
        self.keys[after.key].predicted[usize::from(after.is_first)] = next;
        Ok(next)
    }
}
