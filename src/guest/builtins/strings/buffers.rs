//! Memory for results under construction. It is kept between calls, since most results cost less than allocating it.
//! A result that is begun while another is unfinished has memory of its own.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use crate::engine::{self, Js, Value};
use crate::text::Text;

/// A buffer with room for more items than this is given back after use.
const KEPT_ITEMS: usize = 4096;

#[derive(Default)]
struct Buffers {
    bytes: Cell<Vec<u8>>,
    values: Cell<Vec<Value>>,
}

pub struct Unfinished<T> {
    content: T,
    buffers: &'static Buffers,
}

/// A text that becomes a string.
pub type Builder = Unfinished<Text>;
/// Values that become an array.
pub type Elements = Unfinished<Vec<Value>>;

#[inline]
fn keep<T>(mut buffer: Vec<T>, place: &Cell<Vec<T>>) {
    if buffer.capacity() <= KEPT_ITEMS {
        buffer.clear();
        place.set(buffer);
    }
}

impl Builder {
    #[inline]
    pub fn new() -> Self {
        let buffers = engine::local::<Buffers>();
        Self { content: Text::Latin1(buffers.bytes.take()), buffers }
    }

    #[inline]
    pub fn finish(self) -> Js {
        let string = Value::text(self.content.as_str());
        if let Text::Latin1(bytes) = self.content {
            keep(bytes, &self.buffers.bytes);
        }
        string
    }
}

impl Elements {
    #[inline]
    pub fn new() -> Self {
        let buffers = engine::local::<Buffers>();
        Self { content: buffers.values.take(), buffers }
    }

    #[inline]
    pub fn finish(mut self) -> Js {
        let array = Value::array_from(&mut self.content, 0);
        keep(self.content, &self.buffers.values);
        array
    }
}

impl<T> Deref for Unfinished<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T> DerefMut for Unfinished<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.content
    }
}
