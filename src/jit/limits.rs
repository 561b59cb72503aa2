//! The bounds on what a guest can have the compiler do.

use std::time::Duration;

use crate::limits::{KIB, MIB};

/// A larger function is left to the interpreter. Its frame is counted in values.
pub const MAX_BYTECODE: usize = 96 * KIB;
pub const MAX_FRAME: usize = 512;
/// The work of translating one function, in all its passes.
pub const MAX_TRANSLATION_STEPS: usize = 4_000_000;
/// In Cranelift's instructions. Its time grows about in step with them.
pub const MAX_OPERATIONS: usize = 100_000;
/// The same for the work that jumps put off until they meet.
pub const MAX_PENDING_WORK: usize = 400_000;
/// Where more jumps meet, locals stay floats, since each jump would need code to make integers of them.
pub const MAX_WIDE_JUMPS: usize = 4;
/// Instructions that are searched for the keys of an object literal. Later keys are added one by one.
pub const MAX_LITERAL: usize = 1_000;
/// A function that is inlined has at most this much bytecode, and may lie this deep in others.
pub const MAX_INLINED_BYTECODE: usize = 200;
pub const MAX_INLINING_DEPTH: usize = 3;
/// All that is inlined in one function, in bytes of bytecode.
pub const MAX_INLINED_TOTAL: usize = 1_200;
/// Calls that are examined for that, in the function and in its callees.
pub const MAX_EXAMINED_CALLEES: usize = 500;
/// Callers of one `finally` block that its code returns to. The interpreter returns to the others.
pub const MAX_FINALLY_CALLERS: usize = 16;

/// What is kept of a byte of bytecode takes up to about this much. A run may have only as many bytes looked up and
/// compiled as would fill the room that there is, so that it cannot keep the compiler to itself.
pub const KEPT_BYTES_PER_BYTE: usize = 256;
pub const MAX_QUEUED_FUNCTIONS: usize = 256;
/// A function that several runs have used waits this long for the compiler when no run is using it.
pub const MAX_IDLE_WAIT: Duration = Duration::from_secs(1);
/// After this much work without a rest, the compiler's thread takes at most half of a processor.
pub const BURST: Duration = Duration::from_secs(1);

/// All code and feedback together take no more than this, nor than this part of the memory budget.
pub const MAX_KEPT_BYTES: usize = 64 * MIB;
pub const BUDGET_PARTS: usize = 16;
/// Functions that only one run has used can push others out until they have this part of the room.
pub const ONE_OFF_PARTS: usize = 4;
