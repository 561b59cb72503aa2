//! The bounds on what a guest can have the compiler do.

use std::time::Duration;

use crate::limits::{KIB, MIB};

/// A larger function is left to the interpreter. Its frame is counted in values.
pub const MAX_BYTECODE: usize = 24 * KIB;
pub const MAX_FRAME: usize = 512;
/// The work of translating one function, in all its passes.
pub const MAX_TRANSLATION_STEPS: usize = 4_000_000;
/// In Cranelift's instructions. Its time grows about in step with them.
pub const MAX_OPERATIONS: usize = 100_000;

/// The bytes of bytecode that one run may have looked up and compiled.
pub const MAX_BYTECODE_PER_RUN: usize = 512 * KIB;
pub const MAX_QUEUED_FUNCTIONS: usize = 256;
/// After this much work without a rest, the compiler's thread takes at most half of a processor.
pub const BURST: Duration = Duration::from_secs(1);

/// All code and feedback together take no more than this, nor than this part of the memory budget.
pub const MAX_KEPT_BYTES: usize = 64 * MIB;
pub const BUDGET_PARTS: usize = 16;
