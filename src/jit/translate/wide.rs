//! Whole numbers that may not fit an int, such as the sums and products in a hash.
//!
//! To the engine these are floats. But a float that was converted from an integer register is calculated with, and
//! truncated, through that register, so the conversions stay off the path that a loop waits for. Each such register has a
//! range, which shows that its float is exact.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Opcode, Value};

use super::Translator;
use super::state::Cell;
use super::value::Loaded;
use crate::jit::bytecode::Arithmetic;
use crate::jit::limits::MAX_WIDE_JUMPS;
use crate::jit::types::Types;

/// The least and the greatest value that an integer can have.
#[derive(Clone, Copy)]
pub struct Range(i64, i64);

impl Range {
    const INT: Self = Self(i32::MIN as i64, i32::MAX as i64);
    pub const UNSIGNED: Self = Self(0, u32::MAX as i64);
    /// What a local can hold where jumps meet: a sum of thousands of ints, with room for a factor of nine bits.
    const CARRIED: Self = Self(-(1 << 44), 1 << 44);
    const EXACT: Self = Self(-(1 << 53), 1 << 53);

    pub fn only(int: i32) -> Self {
        Self(int.into(), int.into())
    }

    fn contains(self, other: Self) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }

    /// `None` if a float might give another result: a rounded one, or -0.
    fn after(self, operator: Arithmetic, other: Self) -> Option<Self> {
        let may_give_negative_zero = |zero: Self, negative: Self| zero.contains(Self(0, 0)) && negative.0 < 0;
        let result = match operator {
            Arithmetic::Add => Self(self.0 + other.0, self.1 + other.1),
            Arithmetic::Subtract => Self(self.0 - other.1, self.1 - other.0),
            Arithmetic::Multiply if !may_give_negative_zero(self, other) && !may_give_negative_zero(other, self) => {
                let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
                let products = corners.map(|(left, right)| left.saturating_mul(right));
                Self(products.into_iter().min()?, products.into_iter().max()?)
            }
            _ => return None,
        };
        Self::EXACT.contains(result).then_some(result)
    }
}

impl Translator<'_> {
    /// The float of a 64-bit integer that lies in `range`.
    pub(super) fn wide_float(&mut self, integer: Value, range: Range) -> Loaded {
        self.ranges.insert(integer, range);
        Loaded::of(Types::FLOAT, self.ir.ins().fcvt_from_sint(F64, integer))
    }

    /// The 64-bit integer that a cell's float was made from, if it was.
    fn integer_behind(&self, cell: &Cell) -> Option<(Value, Range)> {
        let (_, float) = cell.registers.filter(|_| cell.types == Types::FLOAT)?;
        let integer = self.ir.made_by(float, Opcode::FcvtFromSint).filter(|&from| self.ir.type_of(from) == I64)?;
        Some((integer, *self.ranges.get(&integer)?))
    }

    /// For an operand that is known to be whole, or is expected to be an int.
    fn range_of(&self, cell: usize) -> Option<Range> {
        if self.likely(cell) & Types::NUMBER != Types::INT {
            return self.integer_behind(&self.cells[cell]).map(|(_, range)| range);
        }
        let known = self.cells[cell].registers.and_then(|(_, int)| self.ranges.get(&int).copied());
        Some(known.unwrap_or(Range::INT))
    }

    fn widened(&mut self, cell: usize) -> Value {
        self.integer_behind(&self.cells[cell]).map(|(integer, _)| integer).unwrap_or_else(|| {
            let int = self.int(cell);
            self.ir.ins().sextend(I64, int)
        })
    }

    /// `None`, before anything is emitted, unless integers are sure to give what floats would.
    pub(super) fn calculate_wide(&mut self, operator: Arithmetic, cells: &[usize]) -> Option<Loaded> {
        let &[left, right] = cells else { return None };
        let range = self.range_of(left)?.after(operator, self.range_of(right)?)?;
        let [left, right] = [left, right].map(|cell| self.widened(cell));
        let result = match operator {
            Arithmetic::Add => self.ir.ins().iadd(left, right),
            Arithmetic::Subtract => self.ir.ins().isub(left, right),
            _ => self.ir.ins().imul(left, right),
        };
        Some(self.wide_float(result, range))
    }

    pub(super) fn is_wide(&self, cell: &Cell) -> bool {
        self.integer_behind(cell).is_some()
    }

    /// Whether the cell can be carried as an integer without a guard.
    pub(super) fn is_sure_to_fit(&self, cell: &Cell) -> bool {
        cell.types == Types::INT || self.integer_behind(cell).is_some_and(|(_, range)| Range::CARRIED.contains(range))
    }

    /// Whether it is wide, and a guard would hold for a while: it has at most grown by a sum since it was carried.
    pub(super) fn is_likely_to_fit(&self, cell: &Cell) -> bool {
        let Range(least, greatest) = Range::CARRIED;
        self.integer_behind(cell).is_some_and(|(_, range)| Range(2 * least, 2 * greatest).contains(range))
    }

    /// At a backward jump. A loop carries a local as an integer if some such jump brings one, and none another float.
    pub(super) fn note_wide_locals(&mut self, header: usize) {
        for local in 0..self.bytecode.local_count() {
            if self.cells[local].types.may_be(Types::FLOAT) && self.assumed.headers[&header][local].is(Types::NUMBER) {
                let known = self.assumed.wide_locals.get(&(header, local)).copied();
                let is_wide = self.is_likely_to_fit(&self.cells[local]) && known != Some(false);
                // Until the header is known, the jump may only bring the value that the loop starts with.
                if is_wide || self.headers[header].is_some() {
                    self.is_stale |= is_wide != (known == Some(true));
                    self.assumed.wide_locals.insert((header, local), is_wide);
                }
            }
        }
    }

    /// Whether this many forward jumps to the current instruction may pass a local of these types as an integer.
    pub(super) fn may_carry_wide(&self, types: Types, jumps: usize) -> bool {
        let may_exit = self.inlined.is_none() && self.index < self.instructions.len();
        may_exit && jumps <= MAX_WIDE_JUMPS && types.is(Types::NUMBER) && !self.seen.is_irregular && !self.is_exhaustive
    }

    /// For a jump to `target` that does so. The local is a float from there on, in the frame too.
    pub(super) fn carry_wide(&mut self, target: usize, local: usize) -> Value {
        let value = self.read(local);
        let (integer, range) = match self.integer_behind(&self.cells[local]) {
            Some(known) => known,
            None if value.types == Types::INT => (self.widened(local), Range::INT),
            None => (self.expect_whole(target, value), Range(i64::MIN, i64::MAX)),
        };
        if !Range::CARRIED.contains(range) {
            let failure = self.failure_at(target);
            let Range(least, greatest) = Range::CARRIED;
            let distance = self.ir.ins().iadd_imm_s(integer, -least);
            let fits = self.ir.compare(distance, IntCC::UnsignedLessThanOrEqual, greatest - least);
            self.ir.guard(fits, failure);
        }
        if value.types != Types::FLOAT {
            let float = self.ir.ins().fcvt_from_sint(F64, integer);
            self.assign(local, Loaded::of(Types::FLOAT, float));
        }
        integer
    }

    /// The local's cell where those jumps meet. It adds a parameter to the current block.
    pub(super) fn carried_wide(&mut self) -> Cell {
        let integer = self.ir.parameter(self.ir.current(), I64);
        Cell { is_stored: true, ..Cell::owned(self.wide_float(integer, Range::CARRIED)) }
    }

    fn expect_whole(&mut self, target: usize, number: Loaded) -> Value {
        let failure = self.failure_at(target);
        let ir = &mut self.ir;
        let int = ir.convert(number.payload, I32);
        let as_int = ir.ins().fcvt_from_sint(F64, int);
        let as_float = ir.convert(number.payload, F64);
        let is_float = ir.is(number, Types::FLOAT);
        let float = ir.ins().select(is_float, as_float, as_int);
        ir.exact_integer(I64, float, failure)
    }
}
