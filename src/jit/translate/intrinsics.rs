//! The built-in functions that are done in place.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F64, I8, I32};
use cranelift_codegen::ir::{InstBuilder, Value};
use quickjs::layout as c;

use super::Translator;
use super::ir::{Ir, at};
use super::state::Cell;
use super::value::Loaded;
use crate::jit::bytecode::Arithmetic;
use crate::jit::feedback::WATCHED_OPERANDS;
use crate::jit::intrinsic::Intrinsic;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// `None`, before anything is emitted, if the operands do not suit it.
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, callee: usize, has_receiver: bool) -> Option<Cell> {
        use Intrinsic::*;
        let arguments: Vec<_> = (callee + 1..self.cells.len()).collect();
        let is_suited = match intrinsic {
            Floor | Ceil | Trunc | Round | Abs | Sqrt | IsArray => arguments.len() == 1,
            Sin | Cos | Asin | Acos | Atan | Exp | Log => arguments.len() == 1,
            Min | Max => (1..=WATCHED_OPERANDS).contains(&arguments.len()),
            Pow | Imul => arguments.len() == 2,
            CharCodeAt | CharAt => {
                has_receiver && arguments.len() == 1 && self.can_expect(&[callee - 1], Types::STRING)
            }
            Push => has_receiver && arguments.len() == 1,
            TypedLength => false,
        };
        if !is_suited || (!matches!(intrinsic, Push | IsArray) && !self.can_expect(&arguments, Types::NUMBER)) {
            return None;
        }
        let function = self.expect_pointer(callee, Types::OBJECT);
        self.require_intrinsic(function, intrinsic);
        Some(match intrinsic {
            CharAt => self.character(callee - 1, arguments[0]),
            CharCodeAt => Cell::owned(Loaded::of(Types::INT, self.code_unit(callee - 1, arguments[0]))),
            IsArray => self.is_array(arguments[0]),
            Push => self.push_element(callee - 1),
            _ => Cell::owned(self.math(intrinsic, &arguments)),
        })
    }

    fn is_array(&mut self, cell: usize) -> Cell {
        let value = self.read(cell);
        let failure = self.guard_failure();
        let answer = self.ir.first_of(I8, |ir, done| {
            let is_primitive = ir.is(value, Types::ANY_VARIABLE - Types::OBJECT);
            let no = ir.constant(I8, 0);
            ir.jump_if(is_primitive, done, &[no]);
            let object = ir.bits(value.payload);
            let is_proxy = ir.has_class(object, c::JS_CLASS_PROXY);
            ir.jump_if(is_proxy, failure, &[]);
            ir.has_class(object, c::JS_CLASS_ARRAY)
        });
        Cell::owned(Loaded::of(Types::BOOL, answer))
    }

    fn push_element(&mut self, array: usize) -> Cell {
        self.give_up_inlining();
        let array = self.expect_class(array, c::JS_CLASS_ARRAY);
        let length = self.ir.length_of(array);
        // If the length is no int, nothing is appended, whatever the index.
        let index = self.ir.load(I32, length);
        let failure = self.guard_failure();
        let place = self.ir.appended_element(self.frame.context, array, index, failure);
        let value = self.take();
        self.ir.store_value(at(place, 0), value);
        // In place of the argument, which has moved into the array.
        self.push_small(Types::UNDEFINED, 0);
        Cell::owned(Loaded::of(Types::INT, self.ir.ins().iadd_imm_s(index, 1)))
    }

    fn math(&mut self, intrinsic: Intrinsic, arguments: &[usize]) -> Loaded {
        use Intrinsic::*;
        if intrinsic == Imul {
            let left = self.truncated(arguments[0]);
            let right = self.truncated(arguments[1]);
            return Loaded::of(Types::INT, self.ir.ins().imul(left, right));
        }
        if matches!(intrinsic, Min | Max | Floor | Ceil | Trunc | Round) && self.are_ints(arguments) {
            let ints: Vec<_> = arguments.iter().map(|&cell| self.int(cell)).collect();
            let pick = |a, b| if intrinsic == Min { self.ir.ins().smin(a, b) } else { self.ir.ins().smax(a, b) };
            return Loaded::of(Types::INT, ints.into_iter().reduce(pick).expect("there is an argument"));
        }
        let floats: Vec<_> = arguments.iter().map(|&cell| self.float(cell)).collect();
        let ir = &mut self.ir;
        let first = floats[0];
        // Cranelift's minimum and maximum treat NaN and -0 as JavaScript's do.
        let result = match intrinsic {
            Floor => ir.ins().floor(first),
            Ceil => ir.ins().ceil(first),
            Trunc => ir.ins().trunc(first),
            Round => round(ir, first),
            Sin | Cos | Asin | Acos | Atan | Exp | Log => ir.ask(F64, helpers::unary_math(intrinsic) as _, &[first]),
            Abs => ir.ins().fabs(first),
            Sqrt => ir.ins().sqrt(first),
            Min => floats[1..].iter().fold(first, |least, &float| ir.ins().fmin(least, float)),
            Max => floats[1..].iter().fold(first, |most, &float| ir.ins().fmax(most, float)),
            _ => return self.float_operation(Arithmetic::Power, first, floats[1]),
        };
        self.narrowed(result)
    }
}

/// A half rounds up. Adding it first would lose the last bit, and the sign of a zero.
fn round(ir: &mut Ir, number: Value) -> Value {
    let above = ir.ins().ceil(number);
    let [half, one] = [0.5, 1.0].map(|constant| ir.ins().f64const(constant));
    let middle = ir.ins().fsub(above, half);
    let below = ir.ins().fsub(above, one);
    let is_below = ir.ins().fcmp(FloatCC::GreaterThan, middle, number);
    ir.ins().select(is_below, below, above)
}
