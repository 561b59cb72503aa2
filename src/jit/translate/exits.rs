//! What the code does when an instruction's fast path does not apply.
//!
//! At first it *deoptimizes*: the interpreter takes the frame over at the start of that instruction, and notes what was new.
//! Where that has happened before, the code has a *fallback* instead, and goes on. Either way an instruction must
//! change nothing before its last guard.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::Keeper;
use crate::debug;
use crate::jit::code::{Exit, Missing, Position, Reason};
use crate::jit::feedback::WATCHED_OPERANDS;
use crate::jit::limits::MAX_FRAME;
use crate::jit::types::Types;

/// An index into the frame, as an exit's table holds it.
fn place(index: usize) -> u16 {
    const { assert!(MAX_FRAME <= u16::MAX as usize) };
    index as u16
}

impl Translator<'_> {
    /// The types that an operand is likely to have.
    pub(super) fn likely(&self, cell: usize) -> Types {
        let is_local = cell < self.bytecode.local_count();
        let index = if is_local { WATCHED_OPERANDS - 1 } else { self.top(0) - cell };
        let possible = self.cells[cell].types;
        let seen = self.seen.operands.get(index).copied().unwrap_or_default();
        if possible.may_be(seen) { possible & seen } else { possible }
    }

    /// Whether a fast path for operands of the `wanted` types is worth having. If it will not always do, the instruction
    /// gets a fallback.
    pub(super) fn can_expect(&mut self, cells: &[usize], wanted: Types) -> bool {
        let is_worthwhile = cells.iter().all(|&cell| self.likely(cell).may_be(wanted));
        self.has_fallback |= is_worthwhile && !self.are_likely(cells, wanted);
        is_worthwhile
    }

    pub(super) fn are_likely(&self, cells: &[usize], wanted: Types) -> bool {
        cells.iter().all(|&cell| self.likely(cell).is(wanted))
    }

    /// Guards that `condition` holds.
    pub(super) fn require(&mut self, condition: Value) {
        let failure = self.guard_failure();
        self.ir.guard(condition, failure);
    }

    /// The block that the current instruction goes to when a guard fails. Ask for it before the instruction changes or
    /// makes anything, since a test may have the code go there at once.
    pub(super) fn guard_failure(&mut self) -> Block {
        if self.failure_block.is_none() {
            let block =
                if self.has_fallback { self.aside(Self::fall_back) } else { self.exit_block_for(Reason::GuardFailed) };
            self.failure_block = Some(block);
            self.fail_at_random(block);
        }
        self.failure_block.expect("it has just been made")
    }

    /// For testing: takes the way of a failed guard now and then. That is no reason to make the code again.
    fn fail_at_random(&mut self, failure: Block) {
        let Some(odds) = debug::switches().deoptimize else { return };
        let target = if self.has_fallback { failure } else { self.exit_block_for(Reason::Leave) };
        // A linear congruential generator, whose upper bits are the good ones.
        let dice = at(self.frame.context, c::CONTEXT_DICE);
        let last = self.ir.load(I32, dice);
        let product = self.ir.ins().imul_imm_s(last, 1_664_525);
        let next = self.ir.ins().iadd_imm_s(product, 1_013_904_223);
        self.ir.store(dice, next);
        let throw = self.ir.ins().ushr_imm_u(next, 16);
        let fails = self.ir.compare(throw, IntCC::UnsignedLessThan, i64::from((1 << 16) / odds));
        self.ir.jump_if(fails, target, &[]);
    }

    /// Exits unless `condition` holds, for a case in which the interpreter will throw.
    pub(super) fn leave_unless(&mut self, condition: Value) {
        let exit = self.exit_block_for(Reason::Leave);
        self.ir.guard(condition, exit);
    }

    /// A block that exits, from the cells as they are now.
    pub(super) fn exit_block_for(&mut self, reason: Reason) -> Block {
        match self.inlined.filter(|_| self.owned_from(0).is_empty()) {
            Some(call) => call.exit_for(reason),
            None => self.aside(|translator| translator.exit(reason)),
        }
    }

    /// The same, for a guard on the way to another instruction, where the interpreter then goes on.
    pub(super) fn failure_at(&mut self, target: usize) -> Block {
        let current = (self.index, self.instruction);
        (self.index, self.instruction) = (target, self.instructions[target]);
        let failure = self.exit_block_for(Reason::GuardFailed);
        (self.index, self.instruction) = current;
        failure
    }

    /// Fills a cold block that starts from the cells as they are now, and leaves them so.
    fn aside(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let current = self.ir.current();
        let cells = self.cells.clone();
        let block = self.ir.cold_block();
        self.ir.switch_to(block);
        fill(self);
        self.ir.switch_to(current);
        self.cells = cells;
        block
    }

    fn fall_back(&mut self) {
        self.general();
        self.go_on();
    }

    /// Readies the frame for a call that the code makes itself.
    pub(super) fn before_call(&mut self) {
        self.expose_frame();
        let pc = self.address_in_bytecode(self.instruction.next_pc);
        self.ir.store(self.frame.header.plus(c::FRAME_PC), pc);
    }

    /// After such a call, has the interpreter handle the exception if `threw`.
    pub(super) fn throw_if(&mut self, threw: Value) {
        self.throw_from(Some(self.position(self.instruction.next_pc)), threw);
    }

    pub(super) fn throw_from(&mut self, position: Option<Position>, threw: Value) {
        let exit = self.aside(|translator| translator.exit_at(position, Reason::Throw));
        self.ir.jump_if(threw, exit, &[]);
    }

    pub(super) fn address_in_bytecode(&mut self, pc: u32) -> Value {
        let start = self.ir.load(I64, self.frame.bytecode);
        self.ir.pointer_to(at(start, pc as usize))
    }

    fn position(&self, pc: u32) -> Position {
        Position { pc, depth: self.operand_cells().len() }
    }

    /// Ends the current block, with the interpreter at the start of the current instruction.
    pub(super) fn exit(&mut self, reason: Reason) {
        self.exit_at(Some(self.position(self.instruction.pc)), reason);
    }

    /// Stores as much of an operand as only the code knows, and tells what that leaves out.
    fn store_least(&mut self, cell: usize) -> Option<Missing> {
        if self.cells[cell].is_stored {
            return None;
        }
        if let Keeper::Local(local) = self.cells[cell].keeper {
            let variable = local.checked_sub(self.bytecode.argument_count);
            return Some(variable.map(place).map_or(Missing::Argument(place(local)), Missing::Variable));
        }
        let value = self.read(cell);
        let tag = value.types.tag();
        match tag {
            Some(_) => self.ir.store_payload(self.frame.address_of(cell), value),
            None => self.store(cell),
        }
        tag.map(|tag| Missing::Tag(tag as i8))
    }

    fn exit_at(&mut self, position: Option<Position>, reason: Reason) {
        if let Some(call) = self.inlined {
            self.release_cells();
            return self.ir.jump(call.exit_for(reason), &[]);
        }
        let operands = self.operand_cells();
        let missing: Box<[_]> =
            operands.clone().filter_map(|cell| Some((place(cell - operands.start), self.store_least(cell)?))).collect();
        let borrowed: Box<[_]> =
            (0..operands.len()).filter(|depth| self.cells[operands.start + depth].is_borrowed()).map(place).collect();
        let entry = self.entry;
        let instruction = self.index;
        let exit =
            Box::new(Exit { entry, instruction, reason, position, missing, borrowed, has_deoptimized: false.into() });
        self.table_room -= exit.table_bytes().cast_signed();
        let address = self.ir.word(std::ptr::from_ref(&*exit).addr());
        self.exits.push(exit);
        self.ir.jump(self.exit_block, &[address]);
    }
}
