//! Matches regular expressions.
//!
//! The engine parses a pattern, and this module runs the result, so the grammar is written once. It backtracks as the
//! standard describes, and saves work where looking at one unit shows that a path cannot match. A search that still
//! backtracks too much starts to remember what has failed.

mod choices;
mod decode;
mod filter;
mod matcher;
mod opening;
mod outlook;
mod program;
mod remembering;
mod set;
mod simplify;
#[cfg(test)]
mod tests;

pub use matcher::{Groups, Scratch, Visit};
pub use program::CompiledPattern;
