//! Reads a value that src/host/pack has packed, and counts the bytes that it would take as JSON.
//!
//! Each operation is a 32-bit word: its code in the low four bits, and an operand. A float's or a string's data follows
//! it. Every operation pushes a value on a stack, or joins values that are there.

use super::scan::quoted_len;
use super::sequences::Sequences;
use super::strings::Strings;
use crate::engine::{Atom, Attributes, Js, Value};
use crate::text::Str;

const NULL: u32 = 0;
const BOOLEAN: u32 = 1;
const INT: u32 = 2;
const FLOAT: u32 = 3;
const LATIN1: u32 = 4;
const UTF16: u32 = 5;
/// Of as many values as the operand says.
const ARRAY: u32 = 6;
/// Makes the next key sequence, from the operand's and a string.
const KEY: u32 = 7;
/// With the operand's key sequence.
const OBJECT: u32 = 8;
/// The same, for an object that has entries to come.
const DICTIONARY: u32 = 9;
/// Adds a value, and the key that follows it, to the dictionary before them.
const ENTRY: u32 = 10;

enum Operation<'a> {
    Null,
    Boolean(bool),
    Int(i32),
    Float(f64),
    Text(Str<'a>),
    Array(usize),
    Key(usize),
    Object(usize),
    Dictionary(usize),
    Entry,
}

struct Operations<'a>(&'a [u32]);

impl<'a> Operations<'a> {
    #[inline]
    fn data<T: bytemuck::Pod>(&mut self, len: usize) -> &'a [T] {
        let words = self.0.split_off(..(len * size_of::<T>()).div_ceil(4)).expect("the data follows its operation");
        &bytemuck::cast_slice(words)[..len]
    }
}

impl<'a> Iterator for Operations<'a> {
    type Item = Operation<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Operation<'a>> {
        let word = *self.0.split_off_first()?;
        let operand = (word >> 4) as usize;
        Some(match word & 15 {
            NULL => Operation::Null,
            BOOLEAN => Operation::Boolean(operand == 1),
            INT => Operation::Int(word as i32 >> 4),
            FLOAT => Operation::Float(bytemuck::pod_read_unaligned(self.data(8))),
            LATIN1 => Operation::Text(Str::Latin1(self.data(operand))),
            UTF16 => Operation::Text(Str::Utf16(self.data(operand))),
            ARRAY => Operation::Array(operand),
            KEY => Operation::Key(operand),
            OBJECT => Operation::Object(operand),
            DICTIONARY => Operation::Dictionary(operand),
            ENTRY => Operation::Entry,
            code => unreachable!("no operation has the code {code}"),
        })
    }
}

pub fn unpack(words: &[u32]) -> Js {
    let (mut sequences, mut strings) = (Sequences::new(), Strings::for_document(size_of_val(words)));
    let mut stack = Vec::with_capacity(32);
    let pop = |stack: &mut Vec<Value>| stack.pop().expect("the operation has its values");
    for operation in Operations(words) {
        let value = match operation {
            Operation::Null => Value::NULL,
            Operation::Boolean(boolean) => boolean.into(),
            Operation::Int(int) => int.into(),
            Operation::Float(float) => float.into(),
            Operation::Text(text) => strings.value(text)?,
            Operation::Array(len) => {
                let start = stack.len() - len;
                Value::array_from(&mut stack, start)?
            }
            Operation::Object(sequence) | Operation::Dictionary(sequence) => sequences.object(sequence, &mut stack)?,
            Operation::Key(parent) => {
                sequences.extend(parent, Atom::from_value(&pop(&mut stack))?);
                continue;
            }
            Operation::Entry => {
                let (key, value, object) = (pop(&mut stack), pop(&mut stack), pop(&mut stack));
                object.define(&Atom::from_value(&key)?, value, Attributes::Enumerable)?;
                object
            }
        };
        stack.push(value);
    }
    Ok(pop(&mut stack))
}

/// Whether the value takes more than `limit` bytes as JSON. One that is far from it is not measured closely.
pub fn packed_exceeds(words: &[u32], limit: usize) -> bool {
    const LONGEST_NUMBER: usize = 25;
    let number_len = |number| ryu_js::Buffer::new().format_finite(number).len();
    json_len(words, |text| 2 + 6 * text.len(), |_| LONGEST_NUMBER) > limit
        && json_len(words, quoted_len, number_len) > limit
}

fn json_len(words: &[u32], text_len: impl Fn(Str) -> usize, float_len: impl Fn(f64) -> usize) -> usize {
    // What each key sequence adds to the opening brace: every key, with a colon, and a comma or the closing brace.
    let mut keys_len = vec![0];
    let (mut total, mut last) = (0, 0);
    for operation in Operations(words) {
        last = match operation {
            Operation::Null => "null".len(),
            Operation::Boolean(boolean) => {
                if boolean {
                    "true".len()
                } else {
                    "false".len()
                }
            }
            Operation::Int(int) => itoa::Buffer::new().format(int).len(),
            Operation::Float(float) => float_len(float),
            Operation::Text(text) => text_len(text),
            Operation::Array(len) => 1 + len.max(1),
            Operation::Object(sequence) => 1 + keys_len[sequence].max(1),
            Operation::Dictionary(sequence) => 1 + keys_len[sequence],
            Operation::Entry => 2,
            Operation::Key(parent) => {
                keys_len.push(keys_len[parent] + last + 2);
                total -= last;
                0
            }
        };
        total += last;
    }
    total
}
