//! The key sequences of the objects read so far. An object with a known sequence is made in one step.

use crate::engine::{Atom, Attributes, Js, Shape, Value};

/// The index of a sequence's last key.
pub type Sequence = usize;
pub const EMPTY: Sequence = 0;

struct Node {
    atom: Atom,
    parent: Sequence,
    len: usize,
    objects_made: u8,
    shape: Option<Shape>,
}

pub struct Sequences(Vec<Node>);

impl Sequences {
    pub fn new() -> Self {
        let mut nodes = Vec::with_capacity(16);
        nodes.push(Node { atom: Atom::new(""), parent: EMPTY, len: 0, objects_made: 0, shape: None });
        Self(nodes)
    }

    pub fn len_of(&self, sequence: Sequence) -> usize {
        self.0[sequence].len
    }

    /// Sequences are numbered in the order of these calls.
    pub fn extend(&mut self, parent: Sequence, atom: Atom) -> Sequence {
        self.0.push(Node { atom, parent, len: self.len_of(parent) + 1, objects_made: 0, shape: None });
        self.0.len() - 1
    }

    /// Makes an object from the last values of `stack`, one for each key of `sequence`.
    #[inline]
    pub fn object(&mut self, sequence: Sequence, stack: &mut Vec<Value>) -> Js {
        match &self.0[sequence].shape {
            Some(shape) => Ok(shape.build(stack)),
            None => self.object_key_by_key(sequence, stack),
        }
    }

    fn object_key_by_key(&mut self, sequence: Sequence, stack: &mut Vec<Value>) -> Js {
        let last_to_first = std::iter::successors(Some(&self.0[sequence]), |node| Some(&self.0[node.parent]));
        let atoms: Vec<_> = last_to_first.take(self.len_of(sequence)).map(|node| &node.atom).collect();
        let object = Value::object();
        for (atom, value) in atoms.iter().rev().zip(stack.drain(stack.len() - atoms.len()..)) {
            object.define(*atom, value, Attributes::Enumerable)?;
        }
        // A sequence that occurs once is not worth a shape, and one with a repeated key never gets one.
        let shape = (self.0[sequence].objects_made == 1).then(|| Shape::of(&object, atoms.into_iter().rev()));
        let node = &mut self.0[sequence];
        node.shape = shape.flatten();
        node.objects_made = node.objects_made.saturating_add(1);
        Ok(object)
    }
}
