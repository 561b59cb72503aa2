//! Leaving a `try` or a `for…of` by another way than an exception, which is the interpreter's to handle.

use super::Translator;
use super::state::Cell;
use crate::jit::bytecode::Constant;
use crate::jit::code::Reason;
use crate::jit::limits::MAX_FINALLY_CALLERS;
use crate::jit::types::Types;

/// An instruction that runs a `finally` block.
#[derive(Clone, Copy)]
pub struct FinallyCall {
    index: usize,
    target: usize,
    cell_count: usize,
}

impl Translator<'_> {
    pub(super) fn enter_finally(&mut self, target: usize) {
        self.finally_calls.push(FinallyCall { index: self.index, target, cell_count: self.cells.len() });
        self.push_constant(Types::INT, Constant::Payload(self.instruction.next_pc.into()));
        self.go_to(target);
    }

    /// Goes back to whichever of the block's known callers has its offset on the stack. The interpreter has any other.
    pub(super) fn end_finally(&mut self) {
        let fits = |call: &&FinallyCall| call.cell_count == self.top(0) && call.target <= self.index;
        let candidates: Vec<_> = self.finally_calls.iter().filter(fits).copied().collect();
        self.steps += self.finally_calls.len();
        let block_start = candidates.iter().map(|call| call.target).max();
        let offset = self.int(self.top(0));
        let offset_cell = self.cells.pop().expect("it has just been read");
        for call in candidates.iter().filter(|call| Some(call.target) == block_start).take(MAX_FINALLY_CALLERS) {
            let is_caller = self.ir.equals(offset, self.instructions[call.index].next_pc);
            self.jump_if(is_caller, true, call.index + 1);
        }
        self.cells.push(offset_cell);
        self.exit(Reason::Leave);
    }

    pub(super) fn unwind(&mut self) {
        let Some(marker) = self.operand_cells().rev().skip(1).find(|&cell| self.cells[cell].types == Types::CATCH)
        else {
            self.exit(Reason::Leave);
            return;
        };
        for cell in marker + 1..self.top(0) {
            let value = self.read(cell);
            let is_ordinary = self.ir.is(value, Types::ANY_VARIABLE - Types::CATCH);
            self.leave_unless(is_ordinary);
        }
        let result = Cell::owned(self.take());
        self.replace(self.cells.len() - marker, &[result]);
        self.go_on();
    }
}
