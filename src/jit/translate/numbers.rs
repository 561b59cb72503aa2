//! Arithmetic. An int and a float of the same value mean the same to the engine, so either will do as a result.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Opcode, Type, Value};

use super::Translator;
use super::ir::Ir;
use super::state::Cell;
use super::value::Loaded;
use super::wide::Range;
use crate::jit::bytecode::{Arithmetic, Bitwise};
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Ir<'_> {
    /// Guards that the float is the value of an integer of this type, which -0 is not.
    pub fn exact_integer(&mut self, kind: Type, float: Value, failure: Block) -> Value {
        let integer = self.ins().fcvt_to_sint_sat(kind, float);
        let again = self.ins().fcvt_from_sint(F64, integer);
        let bits = self.bits(float);
        let bits_again = self.bits(again);
        let is_exact = self.ins().icmp(IntCC::Equal, bits, bits_again);
        self.guard(is_exact, failure);
        integer
    }
}

impl Translator<'_> {
    /// Whether these operands, if they are numbers at all, are likely to be ints.
    pub(super) fn are_ints(&self, cells: &[usize]) -> bool {
        let is_int = |types: Types| types.may_be(Types::INT) && !(self.seen.is_reached && types.may_be(Types::FLOAT));
        cells.iter().all(|&cell| is_int(self.likely(cell)))
    }

    pub(super) fn has_given_floats(&self) -> bool {
        self.seen.result.may_be(Types::FLOAT)
    }

    pub(super) fn int(&mut self, cell: usize) -> Value {
        let value = self.expect(cell, Types::INT);
        self.ir.convert(value.payload, I32)
    }

    /// Expects a number, and converts it in one of two ways, by how it is held. Where floats were seen, a whole one is
    /// sure to come as an int before long.
    fn number(
        &mut self,
        cell: usize,
        from_int: impl FnOnce(&mut Ir, Value) -> Value,
        from_float: impl FnOnce(&mut Ir, Value) -> Value,
    ) -> Value {
        let likely = self.likely(cell) & Types::NUMBER;
        let value = self.read(cell);
        if likely == Types::INT || !value.types.may_be(Types::FLOAT) {
            let int = self.int(cell);
            return from_int(&mut self.ir, int);
        }
        if !value.types.may_be(Types::INT) {
            let float = self.expect(cell, Types::FLOAT);
            let float = self.ir.convert(float.payload, F64);
            return from_float(&mut self.ir, float);
        }
        let failure = (!value.types.is(Types::NUMBER)).then(|| self.guard_failure());
        let ir = &mut self.ir;
        let not_float = if likely == Types::FLOAT { ir.cold_block() } else { ir.block() };
        let done = ir.block();
        let is_float = ir.is(value, Types::FLOAT);
        ir.guard(is_float, not_float);
        let float = ir.convert(value.payload, F64);
        let converted = from_float(ir, float);
        ir.jump(done, &[converted]);
        ir.switch_to(not_float);
        if let Some(failure) = failure {
            let is_int = ir.is(value, Types::INT);
            ir.guard(is_int, failure);
        }
        let int = ir.convert(value.payload, I32);
        let converted = from_int(ir, int);
        ir.jump(done, &[converted]);
        ir.switch_to(done);
        let result = ir.parameter(done, ir.type_of(converted));
        self.narrow(cell, Types::NUMBER);
        result
    }

    pub(super) fn float(&mut self, cell: usize) -> Value {
        self.number(cell, |ir, int| ir.ins().fcvt_from_sint(F64, int), |_, float| float)
    }

    /// The standard's ToInt32.
    pub(super) fn truncated(&mut self, cell: usize) -> Value {
        let context = self.frame.context;
        let truncate = |ir: &mut Ir, float| {
            let in_range = |ir: &mut Ir, too_large| {
                let whole = ir.ins().fcvt_to_sint_sat(I64, float);
                let (_, may_have_saturated) = ir.ins().sadd_overflow(whole, whole);
                ir.jump_if(may_have_saturated, too_large, &[]);
                whole
            };
            let whole = ir.made_by(float, Opcode::FcvtFromSint).unwrap_or_else(|| {
                ir.or_rarely(I64, in_range, |ir| ir.ask(I64, helpers::jit_to_int32 as _, &[context, float]))
            });
            ir.convert(whole, I32)
        };
        self.number(cell, |_, int| int, truncate)
    }

    fn exact_int(&mut self, float: Value) -> Value {
        let failure = self.guard_failure();
        self.ir.exact_integer(I32, float, failure)
    }

    /// Expects a number that is an int, however it is held.
    pub(super) fn whole_number(&mut self, cell: usize) -> Value {
        if self.are_ints(&[cell]) {
            return self.int(cell);
        }
        let float = self.float(cell);
        self.exact_int(float)
    }

    /// As an int if the instruction has only ever given ints, since what follows is then likely to want one.
    pub(super) fn narrowed(&mut self, float: Value) -> Loaded {
        if self.seen.result == Types::INT {
            Loaded::of(Types::INT, self.exact_int(float))
        } else {
            Loaded::of(Types::FLOAT, float)
        }
    }

    fn int_operation(&mut self, operator: Arithmetic, left: Value, right: Value) -> Value {
        // A comparison and a branch make one operation, while Cranelift tests an overflow in three.
        if let (Arithmetic::Add | Arithmetic::Subtract, Some(size @ 1..=127)) = (operator, self.ir.constant_in(right)) {
            let (order, edge, step) = match operator {
                Arithmetic::Add => (IntCC::SignedLessThanOrEqual, i32::MAX, size),
                _ => (IntCC::SignedGreaterThanOrEqual, i32::MIN, -size),
            };
            let has_room = self.ir.compare(left, order, i64::from(edge) - step);
            self.require(has_room);
            return self.ir.ins().iadd_imm_s(left, step);
        }
        let (result, has_failed) = match operator {
            Arithmetic::Add => self.ir.ins().sadd_overflow(left, right),
            Arithmetic::Subtract => self.ir.ins().ssub_overflow(left, right),
            Arithmetic::Multiply => self.ir.ins().smul_overflow(left, right),
            _ => {
                // The remainder of a negative number may be -0.
                let is_natural = self.ir.compare(left, IntCC::SignedGreaterThanOrEqual, 0);
                self.require(is_natural);
                let is_positive = self.ir.compare(right, IntCC::SignedGreaterThan, 0);
                self.require(is_positive);
                return self.ir.ins().urem(left, right);
            }
        };
        let failure = self.guard_failure();
        self.ir.jump_if(has_failed, failure, &[]);
        if operator == Arithmetic::Multiply {
            let is_zero = self.ir.equals(result, 0);
            self.ir.when_rarely(is_zero, |ir| {
                let signs = ir.ins().bor(left, right);
                let is_negative_zero = ir.compare(signs, IntCC::SignedLessThan, 0);
                ir.jump_if(is_negative_zero, failure, &[]);
            });
        }
        result
    }

    pub(super) fn float_operation(&mut self, operator: Arithmetic, left: Value, right: Value) -> Loaded {
        let result = match operator {
            Arithmetic::Add => return Loaded::of(Types::FLOAT, self.ir.ins().fadd(left, right)),
            Arithmetic::Subtract => return Loaded::of(Types::FLOAT, self.ir.ins().fsub(left, right)),
            Arithmetic::Multiply => return Loaded::of(Types::FLOAT, self.ir.ins().fmul(left, right)),
            Arithmetic::Divide => self.ir.ins().fdiv(left, right),
            Arithmetic::Remainder => self.ir.ask(F64, helpers::jit_remainder as _, &[left, right]),
            Arithmetic::Power
                if self.ir.made_by(right, Opcode::FcvtFromSint).and_then(|int| self.ir.constant_in(int)) == Some(2) =>
            {
                self.ir.ins().fmul(left, left)
            }
            Arithmetic::Power => self.ir.ask(F64, helpers::jit_power as _, &[left, right]),
        };
        self.narrowed(result)
    }

    /// Of two cells, or of one and the number 1. `None` if they are not likely to be numbers.
    fn calculate(&mut self, operator: Arithmetic, cells: &[usize]) -> Option<Loaded> {
        if !self.can_expect(cells, Types::NUMBER) {
            return None;
        }
        let has_int_form = !matches!(operator, Arithmetic::Divide | Arithmetic::Power);
        // An irregular instruction may be one whose ints overflow in a way that the feedback did not show. But `++` also
        // counts the elements of a spread, where the engine insists on an int.
        let may_overflow = self.has_given_floats() || (self.seen.is_irregular && cells.len() == 2);
        if has_int_form && self.are_ints(cells) && !may_overflow {
            let left = self.int(cells[0]);
            let right = if cells.len() == 2 { self.int(cells[1]) } else { self.ir.constant(I32, 1) };
            return Some(Loaded::of(Types::INT, self.int_operation(operator, left, right)));
        }
        if let Some(result) = self.calculate_wide(operator, cells) {
            return Some(result);
        }
        let left = self.float(cells[0]);
        let right = if cells.len() == 2 { self.float(cells[1]) } else { self.ir.ins().f64const(1.0) };
        Some(self.float_operation(operator, left, right))
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic) {
        let cells = [self.top(1), self.top(0)];
        if operator == Arithmetic::Add && self.are_likely(&cells, Types::STRING) {
            return self.concatenate();
        }
        match self.calculate(operator, &cells) {
            Some(result) => self.finish(Cell::owned(result)),
            None => self.general(),
        }
    }

    pub(super) fn increment(&mut self, operator: Arithmetic) {
        match self.calculate(operator, &[self.top(0)]) {
            Some(result) => self.finish(Cell::owned(result)),
            None => self.general(),
        }
    }

    pub(super) fn update(&mut self, local: usize, operator: Arithmetic) {
        let cells: Vec<_> = [local].into_iter().chain(self.popped_cells()).collect();
        let Some(result) = self.calculate(operator, &cells) else { return self.general() };
        self.replace(self.instruction.pops, &[]);
        self.assign(local, result);
    }

    pub(super) fn negate(&mut self) {
        let cell = self.top(0);
        if !self.can_expect(&[cell], Types::NUMBER) {
            return self.general();
        }
        let float = self.float(cell);
        let negated = self.ir.ins().fneg(float);
        let result = self.narrowed(negated);
        self.finish(Cell::owned(result));
    }

    /// The operands of a bitwise operator, as ints. `None` if they are not likely to have a fast path. Not all need be
    /// numbers: `words[i] |= bit` counts on `undefined` being 0.
    fn bitwise_operands<const N: usize>(&mut self, cells: [usize; N]) -> Option<[Value; N]> {
        let wanted = cells.map(|cell| match self.likely(cell) {
            likely if likely.is(Types::INT_LIKE) && likely != Types::INT => (cell, Types::INT_LIKE),
            _ => (cell, Types::NUMBER),
        });
        if !wanted.iter().all(|&(cell, types)| self.can_expect(&[cell], types)) {
            return None;
        }
        Some(wanted.map(|(cell, types)| {
            if types == Types::NUMBER {
                return self.truncated(cell);
            }
            let value = self.expect(cell, types);
            self.ir.convert(value.payload, I32)
        }))
    }

    pub(super) fn bitwise(&mut self, operator: Bitwise) {
        let Some([left, right]) = self.bitwise_operands([self.top(1), self.top(0)]) else { return self.general() };
        // Cranelift takes a shift count modulo 32, as JavaScript does.
        let result = match operator {
            Bitwise::And => self.ir.ins().band(left, right),
            Bitwise::Or => self.ir.ins().bor(left, right),
            Bitwise::Xor => self.ir.ins().bxor(left, right),
            Bitwise::ShiftLeft => self.ir.ins().ishl(left, right),
            Bitwise::ShiftRight => self.ir.ins().sshr(left, right),
            Bitwise::ShiftRightUnsigned => {
                let shifted = self.ir.ins().ushr(left, right);
                return self.finish_unsigned(shifted);
            }
        };
        self.finish_with(Types::INT, result);
    }

    pub(super) fn finish_unsigned(&mut self, unsigned: Value) {
        if self.has_given_floats() || self.seen.is_irregular {
            let wide = self.ir.bits(unsigned);
            let float = self.wide_float(wide, Range::UNSIGNED);
            return self.finish(Cell::owned(float));
        }
        let fits = self.ir.compare(unsigned, IntCC::SignedGreaterThanOrEqual, 0);
        self.require(fits);
        self.finish_with(Types::INT, unsigned);
    }

    pub(super) fn bitwise_not(&mut self) {
        let Some([int]) = self.bitwise_operands([self.top(0)]) else { return self.general() };
        let result = self.ir.ins().bnot(int);
        self.finish_with(Types::INT, result);
    }
}
