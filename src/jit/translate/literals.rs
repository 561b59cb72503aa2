//! Object literals, which are made with all of their keys at once.

use std::collections::BTreeMap;

use cranelift_codegen::ir::types::I64;
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::Cell;
use super::value::{Loaded, VALUE_BYTES};
use crate::jit::bytecode::{Instruction, Op};
use crate::jit::code::Site;
use crate::jit::limits::MAX_LITERAL;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    pub(super) fn define_field(&mut self) {
        let object = self.top(1);
        let key =
            self.literal_keys.get(&self.index).filter(|(literal, _)| self.cells[object].literal == Some(*literal));
        let Some(&(_, position)) = key else {
            self.give_up_inlining();
            let place = self.own_property(c::JIT_DEFINE);
            return self.store_top(place, 0);
        };
        // The literal was made with this key in this position, and nothing has been stored there yet.
        let object = self.expect_pointer(object, Types::OBJECT);
        let value = self.take();
        let properties = self.ir.follow(object, &[c::OBJECT_PROPERTIES]);
        self.ir.store_value(at(properties, position * VALUE_BYTES), value);
    }

    /// If the interpreter takes over half-way, it defines the other keys a second time, which changes only their values.
    pub(super) fn new_object(&mut self, expected: usize) {
        let mut keys = literal_keys(self.instructions, self.index);
        keys.truncate(expected);
        self.steps += MAX_LITERAL;
        let site = self.site(Site::Literal);
        for (position, &key) in keys.iter().enumerate() {
            self.site(Site::Name(self.instructions[key].pc + 1));
            self.literal_keys.insert(key, (self.index, position));
        }
        let arguments =
            [self.frame.context, self.ir.pointer_to(site), self.ir.word(keys.len()), self.ir.word(expected)];
        let failure = self.guard_failure();
        let object = self.ir.ask(I64, helpers::jit_new_literal as _, &arguments);
        self.ir.guard(object, failure);
        self.cells.push(Cell { literal: Some(self.index), ..Cell::owned(Loaded::of(Types::OBJECT, object)) });
    }
}

/// The `DefineField` instructions that follow the `NewObject` at `start`, up to the first other use of the object.
fn literal_keys(instructions: &[Instruction], start: usize) -> Vec<usize> {
    let mut keys = Vec::new();
    // How many operands lie above the object: here, and at the targets of the jumps so far.
    let mut above = Some(0);
    let mut above_at_target = BTreeMap::new();
    for (index, instruction) in instructions.iter().enumerate().skip(start + 1).take(MAX_LITERAL) {
        let Some(count) = above_at_target.remove(&index).or(above) else { break };
        if instruction.op == Op::DefineField && count == 1 {
            keys.push(index);
            above = Some(0);
            continue;
        }
        // A spread or a method reaches further down than it pops, or defines keys of its own: both pop the object too.
        let Some(count) = usize::checked_sub(count, instruction.pops) else { break };
        above = Some(count + instruction.pushes);
        match instruction.op {
            Op::JumpIf(_, target) if target > index => above_at_target.extend([(target, count)]),
            Op::Jump(target) if target > index => above_at_target.extend(above.take().map(|count| (target, count))),
            Op::Jump(_) | Op::JumpIf(..) | Op::Return | Op::Call { is_tail: true, .. } | Op::Leave => break,
            Op::Finally(_) | Op::EndFinally | Op::Unwind => break,
            _ => {}
        }
    }
    keys
}
