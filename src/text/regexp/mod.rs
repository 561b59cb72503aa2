//! Matches regular expressions.
//!
//! The engine parses a pattern, and this module runs the result, so the grammar is written once. It backtracks as the
//! standard describes, and saves work where looking at one unit shows that a path cannot match.

mod decode;
mod filter;
mod matcher;
mod outlook;
mod program;
mod set;

pub use matcher::{Groups, Scratch};
pub use program::Program;

/// Whether `index` is between the two halves of a surrogate pair.
#[inline]
fn splits_pair<U: Into<u32> + Copy>(text: &[U], index: usize) -> bool {
    let is_half = |index: usize, half: u32| text.get(index).is_some_and(|&unit| unit.into() & 0xFC00 == half);
    is_half(index, 0xDC00) && is_half(index.wrapping_sub(1), 0xD800)
}
