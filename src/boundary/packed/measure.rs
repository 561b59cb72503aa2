//! The size that a packed value would have as JSON, which is what the limits are stated in. In a clone, bytes
//! count as their length, and each operation that JSON has no text for as a few bytes.

use super::Packed;
use super::clone::COUNTED_BYTES;
use super::operations::Operation;
use crate::boundary::scan::quoted_len;
use crate::text::Str;

pub(super) const SHORTEST_FLOAT: usize = "0.5".len();
const LONGEST_NUMBER: usize = "-0.0000012345678901234567".len();
const LONGEST_ESCAPE: usize = r"\u0000".len();

fn longest_text_len(text: Str) -> usize {
    2 + LONGEST_ESCAPE * text.len()
}

fn float_len(float: f64) -> usize {
    dragonbox_ecma::Buffer::new().format(float).len()
}

impl Packed {
    /// Whether a value that the host has packed takes more than `limit` bytes as JSON. One that is far from the limit
    /// is not measured closely.
    pub fn exceeds(&self, limit: usize) -> bool {
        self.json_len(longest_text_len, |_| LONGEST_NUMBER) > limit && self.json_len(quoted_len, float_len) > limit
    }

    fn json_len(&self, text_len: impl Fn(Str) -> usize, float_len: impl Fn(f64) -> usize) -> usize {
        // What each key sequence adds to the opening brace: every key, with a colon, and a comma or the closing brace.
        let mut keys_len = vec![0];
        let mut total = 0;
        let mut last = 0;
        for operation in self.operations() {
            last = match operation {
                Operation::Null | Operation::Absent | Operation::Boolean(true) => "null".len(),
                Operation::Boolean(false) => "false".len(),
                Operation::Int(int) => itoa::Buffer::new().format(int).len(),
                Operation::Float(float) => float_len(float),
                Operation::Text(text) => text_len(text),
                Operation::Array(len) => 1 + len.max(1),
                Operation::Object(sequence) => 1 + keys_len[sequence].max(1),
                Operation::Dictionary(sequence) => 1 + keys_len[sequence],
                Operation::Entry => 2,
                Operation::Clone(operation) => COUNTED_BYTES + operation.bytes.len(),
                Operation::Key(parent) => {
                    // The key was counted as a string. It counts for each object that has it instead.
                    keys_len.push(keys_len[parent] + last + 2);
                    total -= last;
                    0
                }
                Operation::Keys | Operation::ForHost => unreachable!("the host does not write this operation"),
            };
            total += last;
        }
        total
    }

    /// What the numbers and strings of a value for the host take as JSON, beyond the least that the writer counted.
    pub(super) fn json_excess(&self) -> usize {
        let mut total = 0;
        let mut last = 0;
        for operation in self.operations() {
            last = match operation {
                Operation::Int(int) => itoa::Buffer::new().format(int).len() - 1,
                Operation::Float(float) => float_len(float).saturating_sub(SHORTEST_FLOAT),
                Operation::Text(text) => quoted_len(text) - text.len() - 2,
                Operation::Keys => {
                    // The string before was a list of keys, which the writer counted exactly.
                    total -= last;
                    0
                }
                _ => 0,
            };
            total += last;
        }
        total
    }
}
