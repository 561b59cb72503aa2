//! Remembers the key sequences of the objects read so far. Records repeat theirs, so the next key is nearly always the
//! predicted one, and an object with a known sequence is made in one step.

use rustc_hash::FxHashMap;

use super::scan::Unit;
use crate::engine::{Atom, Attributes, Js, Shape, Value};

/// Past these, objects are being used as dictionaries, and remembering their keys gains nothing.
const MAX_KEYS: usize = 4096;
const MAX_SEQUENCE: usize = 256;

/// The index of a sequence's last key.
pub type Sequence = usize;
pub const EMPTY: Sequence = 0;

struct Node<'a, U> {
    /// The key as written, with its closing quote.
    written: &'a [U],
    atom: Atom,
    parent: Sequence,
    len: usize,
    /// What followed this key last time, and the first key of the last object in its value.
    predicted: [Sequence; 2],
    objects_made: u8,
    shape: Option<Shape>,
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
    nodes: Vec<Node<'a, U>>,
    children: FxHashMap<(Sequence, &'a [U]), Sequence>,
}

impl<'a, U: Unit> Keys<'a, U> {
    pub fn new() -> Self {
        let mut keys = Self { nodes: Vec::with_capacity(16), children: FxHashMap::default() };
        keys.push(&[], Atom::new(""), EMPTY, 0);
        keys
    }

    fn push(&mut self, written: &'a [U], atom: Atom, parent: Sequence, len: usize) -> Sequence {
        self.nodes.push(Node { written, atom, parent, len, predicted: [EMPTY; 2], objects_made: 0, shape: None });
        self.nodes.len() - 1
    }

    /// If `rest` starts with the predicted key, the longer sequence and the length of the key as written.
    #[inline]
    pub fn predicted(&self, after: After, rest: &[U]) -> Option<(Sequence, usize)> {
        let next = self.nodes[after.key].predicted[usize::from(after.is_first)];
        let written = self.nodes[next].written;
        (next != EMPTY && rest.starts_with(written)).then_some((next, written.len()))
    }

    /// The sequence with this key added, or the key's atom if there is no room to remember it.
    pub fn extend(&mut self, after: After, written: &'a [U], atom: Atom) -> Result<Sequence, Atom> {
        let parent = after.sequence();
        let len = self.nodes[parent].len + 1;
        let next = match self.children.get(&(parent, written)) {
            Some(&known) => known,
            None if self.nodes.len() >= MAX_KEYS || len > MAX_SEQUENCE => return Err(atom),
            None => {
                let new = self.push(written, atom, parent, len);
                self.children.insert((parent, written), new);
                new
            }
        };
        self.nodes[after.key].predicted[usize::from(after.is_first)] = next;
        Ok(next)
    }

    /// Makes an object from the last values of `stack`, one for each key of `sequence`.
    #[inline]
    pub fn object(&mut self, sequence: Sequence, stack: &mut Vec<Value>) -> Js {
        match &self.nodes[sequence].shape {
            Some(shape) => Ok(shape.build(stack)),
            None => self.object_key_by_key(sequence, stack),
        }
    }

    fn object_key_by_key(&mut self, sequence: Sequence, stack: &mut Vec<Value>) -> Js {
        let last_to_first = std::iter::successors(Some(&self.nodes[sequence]), |node| Some(&self.nodes[node.parent]));
        let atoms: Vec<_> = last_to_first.take(self.nodes[sequence].len).map(|node| &node.atom).collect();
        let object = Value::object();
        for (atom, value) in atoms.iter().rev().zip(stack.drain(stack.len() - atoms.len()..)) {
            object.define(*atom, value, Attributes::Enumerable)?;
        }
        // A sequence that occurs once is not worth a shape, and one with a repeated key never gets one.
        let shape = (self.nodes[sequence].objects_made == 1).then(|| Shape::of(&object, atoms.into_iter().rev()));
        let node = &mut self.nodes[sequence];
        (node.shape, node.objects_made) = (shape.flatten(), node.objects_made.saturating_add(1));
        Ok(object)
    }
}
