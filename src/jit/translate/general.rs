//! Instructions for any operands, which the engine carries out.

use cranelift_codegen::ir::types::{I32, I64};

use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::{Cell, Keeper};
use crate::jit::bytecode::{Arithmetic, EngineCall, Instruction, Op};
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

const ANY: Types = Types::ANY;

impl Translator<'_> {
    /// The current instruction, without a fast path.
    pub(super) fn general(&mut self) {
        let Instruction { op, opcode, pops, pushes, .. } = self.instruction;
        let (value, effect) = (helpers::jit_value_of(opcode), helpers::jit_effect_of(opcode));
        // Of what `special_object` makes, only `arguments` has such a function.
        if !value.is_null() && (i32::from(opcode) != c::OP_special_object || op == Op::PushArguments) {
            let result = self.evaluate(value);
            return self.finish(result);
        }
        if !effect.is_null() {
            self.evaluate(effect);
            return self.replace(pops - pushes, &[]);
        }
        match op {
            Op::Call { has_receiver, .. } => self.call_function(has_receiver),
            Op::Arithmetic(Arithmetic::Add) => self.operate(helpers::jit_add as _, 0, &[ANY]),
            Op::Arithmetic(_) => self.operate(helpers::jit_calculate as _, opcode.into(), &[ANY]),
            Op::Negate | Op::ToNumber => self.operate(helpers::jit_calculate_unary as _, opcode.into(), &[ANY]),
            Op::Bitwise(_) => self.operate(helpers::jit_bitwise as _, opcode.into(), &[ANY]),
            Op::Compare(_) => self.operate(helpers::jit_compare as _, opcode.into(), &[Types::BOOL]),
            Op::Equal { is_strict: false, is_negated } => {
                self.operate(helpers::jit_loosely_equal as _, is_negated.into(), &[Types::BOOL]);
            }
            Op::EngineCall(operation) => {
                let (helper, results): (*const (), &[Types]) = match operation {
                    EngineCall::In => (helpers::jit_in as _, &[Types::BOOL]),
                    EngineCall::InstanceOf => (helpers::jit_instance_of as _, &[Types::BOOL]),
                    EngineCall::StartForIn => (helpers::jit_start_for_in as _, &[ANY]),
                    EngineCall::NextForIn => (helpers::jit_next_for_in as _, &[ANY, ANY, Types::BOOL]),
                    EngineCall::Spread => (helpers::jit_spread as _, &[ANY, ANY]),
                };
                self.operate(helper, 0, results);
            }
            Op::StartForOf => self.operate(helpers::jit_start_for_of as _, 0, &[ANY, ANY, Types::CATCH]),
            Op::CloseIterator => self.operate(helpers::jit_close_iterator as _, 0, &[]),
            Op::NextOf => {
                // Of the operands, only the record can change.
                let others = self.popped_cells().skip(2).map(|cell| self.cells[cell].types);
                let results: Vec<_> = [ANY, ANY].into_iter().chain(others).chain([ANY, Types::BOOL]).collect();
                self.operate(helpers::jit_next_for_of as _, self.instruction.pops, &results);
            }
            Op::Step(result) => self.step(result),
            Op::Equal { .. } => self.step(Types::BOOL),
            Op::NewObject(_) | Op::PushThis | Op::ToObject => self.step(Types::OBJECT),
            Op::Update(local, _) => {
                self.secure(|keeper| keeper == Keeper::Local(local));
                self.step(ANY);
                self.cells[local] = Cell::stored(Types::ANY_VARIABLE);
            }
            _ => self.step(ANY),
        }
    }

    /// The engine releases the operands that it pops.
    fn own_popped(&mut self) {
        for cell in self.popped_cells() {
            self.own(cell);
        }
    }

    /// Calls a function of quickjs/c/jit/operations.c, which leaves `results` in place of the popped operands.
    fn operate(&mut self, helper: *const (), operand: usize, results: &[Types]) {
        self.own_popped();
        self.before_call();
        let stack_pointer = self.ir.pointer_to(self.frame.address_of(self.cells.len()));
        let operand = self.ir.word(operand);
        let threw = self.ir.ask(I32, helper, &[self.frame.context, stack_pointer, operand]);
        self.throw_if(threw);
        self.cells.truncate(self.popped_cells().start);
        self.cells.extend(results.iter().copied().map(Cell::stored));
    }

    /// Calls a function of quickjs/c/jit/expressions.c. Exits if that throws.
    fn evaluate(&mut self, expression: *const ()) -> Cell {
        self.before_call();
        let stack_pointer = self.ir.pointer_to(self.frame.address_of(self.cells.len()));
        let pc = self.address_in_bytecode(self.instruction.pc + 1);
        self.ir.run(expression, &[self.frame.context, self.frame.call, stack_pointer, pc]);
        self.result_in(at(self.frame.call, 0))
    }

    /// Has the interpreter run the current instruction.
    fn step(&mut self, result: Types) {
        self.own_popped();
        self.expose_frame();
        let pc = self.address_in_bytecode(self.instruction.pc);
        let stack_pointer = self.ir.pointer_to(self.frame.address_of(self.cells.len()));
        let threw = self.ir.ask(I64, helpers::jit_step as _, &[self.frame.context, self.frame.call, pc, stack_pointer]);
        self.cells.truncate(self.popped_cells().start);
        self.throw_from(None, threw);
        self.cells.extend(std::iter::repeat_n(Cell::stored(result), self.instruction.pushes));
    }
}
