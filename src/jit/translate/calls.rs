//! Calls, and the built-in functions that are done in place.

use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use quickjs as qjs;
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::Cell;
use super::value::Loaded;
use crate::jit::bytecode::Arithmetic;
use crate::jit::code::Way;
use crate::jit::feedback::{SCRIPT_FUNCTION, WATCHED_OPERANDS, WIDE_STRING};
use crate::jit::intrinsic::Intrinsic;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// The operands are the receiver, if there is one, the function, and then the arguments.
    fn callee_cell(&self, has_receiver: bool) -> usize {
        self.popped_cells().start + usize::from(has_receiver)
    }

    pub(super) fn call(&mut self, has_receiver: bool) {
        let callee = self.callee_cell(has_receiver);
        let only_callee = self.seen.first_kind().filter(|_| (self.seen.kinds & !(1 << WIDE_STRING)).is_power_of_two());
        let intrinsic = only_callee.and_then(|kind| Intrinsic::ALL.get(kind as usize));
        match intrinsic.and_then(|&(intrinsic, _)| self.call_intrinsic(intrinsic, callee, has_receiver)) {
            Some(result) => self.replace(self.instruction.pops, &[result]),
            None => self.call_function(has_receiver),
        }
    }

    pub(super) fn call_function(&mut self, has_receiver: bool) {
        let callee = self.callee_cell(has_receiver);
        let function = self.prepare_call(callee, callee + 1);
        let (ir, frame) = (&mut self.ir, self.frame);
        let this = if has_receiver {
            ir.pointer_to(frame.address_of(callee - 1))
        } else {
            ir.word(helpers::undefined().addr())
        };
        ir.store(frame.outgoing.plus(c::CALL_THIS), this);
        ir.store_constant(frame.outgoing.plus(c::CALL_SEARCH_END), I32, 0);
        ir.store_constant(frame.outgoing.plus(c::CALL_NEW_TARGET), I64, 0);

        let other = ir.word((helpers::jit_call_other as *const ()).addr());
        if self.seen.is_reached && !self.seen.has_kind(SCRIPT_FUNCTION) {
            return self.finish_call(other);
        }
        let entry = ir.first_of(I64, |ir, done| {
            let is_script = ir.has_class(function, c::JS_CLASS_BYTECODE_FUNCTION);
            let is_other = ir.negation(is_script);
            ir.jump_if(is_other, done, &[other]);
            let compiled = ir.follow(function, &[c::FUNCTION_BYTECODE, c::BYTECODE_ENTRIES + Way::Call.offset()]);
            ir.ins().select(compiled, compiled, other)
        });
        self.finish_call(entry);
    }

    /// The operands are the constructor, `new.target`, and then the arguments.
    pub(super) fn construct(&mut self) {
        let callee = self.callee_cell(false);
        self.prepare_call(callee, callee + 2);
        let new_target = self.ir.pointer_to(self.frame.address_of(callee + 1));
        self.ir.store(self.frame.outgoing.plus(c::CALL_NEW_TARGET), new_target);
        let entry = self.ir.word((helpers::jit_construct as *const ()).addr());
        self.finish_call(entry);
    }

    /// Fills in the function and the arguments of the outgoing call, and gives the function.
    fn prepare_call(&mut self, callee: usize, first_argument: usize) -> Value {
        let function = self.read(callee);
        let is_object = self.ir.is(function, Types::OBJECT);
        self.leave_unless(is_object);
        self.cells[callee].types = Types::OBJECT;
        let function = self.ir.bits(function.payload);
        self.before_call();
        let outgoing = self.frame.outgoing;
        let arguments = self.ir.pointer_to(self.frame.address_of(first_argument));
        self.ir.store(outgoing.plus(c::CALL_FUNCTION), function);
        self.ir.store(outgoing.plus(c::CALL_ARGUMENTS), arguments);
        self.ir.store_constant(outgoing.plus(c::CALL_ARGUMENT_COUNT), I32, (self.cells.len() - first_argument) as i64);
        function
    }

    fn finish_call(&mut self, entry: Value) {
        let outgoing = self.ir.pointer_to(self.frame.outgoing);
        self.ir.call(entry, &[self.frame.context, outgoing], None);
        let result = self.ir.load_value(self.frame.outgoing.plus(c::CALL_RESULT), Types::ANY);
        let threw = self.ir.is(result, Types::of(qjs::JS_TAG_EXCEPTION));
        self.throw_if(threw);
        self.replace(self.instruction.pops, &[Cell::owned(result)]);
    }

    /// `None`, before anything is emitted, if the operands do not suit it.
    fn call_intrinsic(&mut self, intrinsic: Intrinsic, callee: usize, has_receiver: bool) -> Option<Cell> {
        use Intrinsic::*;
        let arguments: Vec<_> = (callee + 1..self.cells.len()).collect();
        let is_suited = match intrinsic {
            Floor | Ceil | Trunc | Round | Abs | Sqrt | IsArray => arguments.len() == 1,
            Min | Max => (1..=WATCHED_OPERANDS).contains(&arguments.len()),
            Pow | Imul => arguments.len() == 2,
            CharCodeAt | CharAt => {
                has_receiver && arguments.len() == 1 && self.can_expect(&[callee - 1], Types::STRING)
            }
            Push => has_receiver && arguments.len() == 1,
            TypedLength | NextElement => false,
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
        let miss = self.miss();
        let answer = self.ir.first_of(I8, |ir, done| {
            let is_primitive = ir.is(value, Types::ANY_VARIABLE - Types::OBJECT);
            let no = ir.constant(I8, 0);
            ir.jump_if(is_primitive, done, &[no]);
            let object = ir.bits(value.payload);
            let is_proxy = ir.has_class(object, c::JS_CLASS_PROXY);
            ir.jump_if(is_proxy, miss, &[]);
            ir.has_class(object, c::JS_CLASS_ARRAY)
        });
        Cell::owned(Loaded::of(Types::BOOL, answer))
    }

    fn push_element(&mut self, array: usize) -> Cell {
        let array = self.expect_class(array, c::JS_CLASS_ARRAY);
        let properties = self.ir.follow(array, &[c::OBJECT_PROPERTIES]);
        // An array's first property is its length. If that is no int, nothing is appended, whatever the index.
        let (index, miss) = (self.ir.load(I32, at(properties, 0)), self.miss());
        let place = self.ir.appended_element(self.frame.context, array, index, miss);
        let value = self.take();
        self.ir.store_value(at(place, 0), value);
        // In place of the argument, which has moved into the array.
        self.push_small(Types::UNDEFINED, 0);
        Cell::owned(Loaded::of(Types::INT, self.ir.ins().iadd_imm_s(index, 1)))
    }

    fn math(&mut self, intrinsic: Intrinsic, arguments: &[usize]) -> Loaded {
        use Intrinsic::*;
        if intrinsic == Imul {
            let (left, right) = (self.truncated(arguments[0]), self.truncated(arguments[1]));
            return Loaded::of(Types::INT, self.ir.ins().imul(left, right));
        }
        if matches!(intrinsic, Min | Max | Floor | Ceil | Trunc | Round) && self.are_ints(arguments) {
            let ints: Vec<_> = arguments.iter().map(|&cell| self.int(cell)).collect();
            let pick = |a, b| if intrinsic == Min { self.ir.ins().smin(a, b) } else { self.ir.ins().smax(a, b) };
            return Loaded::of(Types::INT, ints.into_iter().reduce(pick).expect("there is an argument"));
        }
        let floats: Vec<_> = arguments.iter().map(|&cell| self.float(cell)).collect();
        let (ir, first) = (&mut self.ir, floats[0]);
        // Cranelift's minimum and maximum treat NaN and -0 as JavaScript's do.
        let result = match intrinsic {
            Floor => ir.ins().floor(first),
            Ceil => ir.ins().ceil(first),
            Trunc => ir.ins().trunc(first),
            Round => ir.ask(F64, helpers::jit_round as _, &[first]),
            Abs => ir.ins().fabs(first),
            Sqrt => ir.ins().sqrt(first),
            Min => floats[1..].iter().fold(first, |least, &float| ir.ins().fmin(least, float)),
            Max => floats[1..].iter().fold(first, |most, &float| ir.ins().fmax(most, float)),
            _ => return self.float_operation(Arithmetic::Power, first, floats[1]),
        };
        self.narrowed(result)
    }
}
