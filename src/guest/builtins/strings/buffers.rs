//! Memory for results under construction. It is kept between calls, since most results are smaller than the cost of
//! allocating it.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use crate::engine::{self, Js, Value};
use crate::text::Text;

/// A larger buffer is given back after use.
const KEPT_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub struct Buffers {
    bytes: Cell<Vec<u8>>,
    pub values: Cell<Vec<Value>>,
}

/// Makes an array of the values, which leave the vector.
#[inline]
pub fn take_array(values: &mut Vec<Value>) -> Js {
    let array = Value::array_from(values, 0);
    values.shrink_to(KEPT_BYTES / size_of::<Value>());
    array
}

/// A text that becomes a string. One that is begun while another is unfinished has memory of its own.
pub struct Builder {
    text: Text,
    buffers: &'static Buffers,
}

impl Builder {
    #[inline]
    pub fn new() -> Self {
        let buffers = engine::local::<Buffers>();
        Self { text: Text::Latin1(buffers.bytes.take()), buffers }
    }

    #[inline]
    pub fn finish(self) -> Js {
        let string = Value::text(self.text.as_str());
        if let Text::Latin1(mut bytes) = self.text
            && bytes.capacity() <= KEPT_BYTES
        {
            bytes.clear();
            self.buffers.bytes.set(bytes);
        }
        string
    }
}

impl Deref for Builder {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.text
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Text {
        &mut self.text
    }
}
