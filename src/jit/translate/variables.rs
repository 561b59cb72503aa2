//! Constants, variables, and moving operands about.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I32, I64};
use quickjs::layout as c;

use super::Translator;
use super::ir::{Address, at};
use super::state::{Cell, Keeper};
use super::value::{Loaded, register_for};
use super::wide::Range;
use crate::jit::bytecode::{Constant, Variable};
use crate::jit::code::Site;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    pub(super) fn push_small(&mut self, types: Types, payload: i32) {
        let register = self.ir.constant(I32, payload.cast_unsigned().into());
        self.ranges.insert(register, Range::only(payload));
        self.cells.push(Cell::owned(Loaded::of(types, register)));
    }

    /// Constants are read from a site. As bytes in the code, they could be instructions of the guest's choice.
    pub(super) fn constant(&mut self, types: Types, constant: Constant) -> Loaded {
        let site = self.site(Site::Constant(constant));
        Loaded::of(types, self.ir.load(register_for(types), site.plus(c::SITE_CONSTANT)))
    }

    pub(super) fn push_constant(&mut self, types: Types, constant: Constant) {
        let value = self.constant(types, constant);
        if matches!(constant, Constant::Atom(offset) if i32::from(self.bytecode.code[offset as usize]) <= c::JIT_ATOM_LENGTH)
        {
            self.interned.insert(value.payload);
        }
        if let (Types::INT, Constant::Payload(int)) = (types, constant) {
            self.ranges.insert(value.payload, Range::only(int as i32));
        }
        self.cells.push(Cell::new(value, Keeper::Lasting));
    }

    pub(super) fn push_this(&mut self) {
        let mut value = self.inlined.map(|call| call.this).unwrap_or_else(|| {
            let this = self.ir.follow(self.frame.call, &[c::CALL_THIS]);
            self.ir.load_value(at(this, 0), Types::ANY)
        });
        if !self.bytecode.is_strict {
            let needs_no_wrapper = self.ir.is(value, Types::OBJECT | Types::NULLISH);
            self.require(needs_no_wrapper);
            let is_object = self.ir.is(value, Types::OBJECT);
            let global = self.ir.follow(self.frame.context, &[c::CONTEXT_GLOBAL_OBJECT]);
            let given = self.ir.bits(value.payload);
            value = Loaded::of(Types::OBJECT, self.ir.ins().select(is_object, given, global));
        }
        self.cells.push(Cell::new(value, Keeper::Lasting));
    }

    pub(super) fn shuffle(&mut self, order: &[usize]) {
        let popped = self.popped_cells();
        // A keeper that is popped may move or go.
        self.secure(|keeper| matches!(keeper, Keeper::Operand(cell) if cell >= popped.start));
        let mut results = Vec::new();
        for (position, &source) in order.iter().enumerate() {
            let cell = popped.start + source;
            if self.cells[cell].unmade.is_none() {
                self.read(cell);
            }
            let keeper =
                match (self.cells[cell].keeper, order[..position].iter().position(|&earlier| earlier == source)) {
                    (Keeper::Own, Some(first)) => Keeper::Operand(popped.start + first),
                    (keeper, _) => keeper,
                };
            let is_stored = self.cells[cell].is_stored && position == source;
            results.push(Cell { keeper, is_stored, literal: None, ..self.cells[cell] });
        }
        // These have passed their references on.
        for &source in order {
            self.cells[popped.start + source].keeper = Keeper::Lasting;
        }
        self.replace(popped.len(), &results);
    }

    /// A conversion that leaves the `unchanged` types as they are.
    pub(super) fn pass_if(&mut self, unchanged: Types) {
        if self.can_expect(&[self.top(0)], unchanged) {
            self.expect(self.top(0), unchanged);
        } else {
            self.general();
        }
    }

    /// A number need not be turned into a key yet, since nothing can observe that.
    pub(super) fn pass_key(&mut self) {
        if self.instruction.pops == 2 {
            let object = self.read(self.top(1));
            let is_present = self.ir.is(object, Types::ANY - Types::NULLISH);
            self.leave_unless(is_present);
        }
        let keys = Types::NUMBER | Types::STRING | Types::SYMBOL;
        let likely = self.likely(self.top(0));
        self.pass_if(if likely.is(keys) { likely } else { keys });
    }

    fn outer_variable(&mut self, index: usize) -> Address {
        let references = match self.inlined {
            Some(call) => self.ir.follow(call.function, &[c::FUNCTION_REFERENCES]),
            None => self.frame.outer_variables,
        };
        at(self.ir.follow(references, &[index * size_of::<usize>(), c::REFERENCE_PLACE]), 0)
    }

    pub(super) fn check_initialized(&mut self, value: Loaded) -> Loaded {
        if !value.types.may_be(Types::UNINITIALIZED) {
            return value;
        }
        let is_initialized = self.ir.is(value, Types::ANY);
        self.leave_unless(is_initialized);
        // If no type is left, the code from here on is never reached.
        let types = if value.types.may_be(Types::ANY) { value.types & Types::ANY } else { Types::UNDEFINED };
        Loaded { types, ..value }
    }

    fn read_local(&mut self, local: usize, is_checked: bool) -> Loaded {
        let mut value = self.read(local);
        if is_checked {
            value = self.check_initialized(value);
            self.cells[local].types = value.types;
        }
        value
    }

    pub(super) fn get(&mut self, variable: Variable, is_checked: bool) {
        let cell = match variable {
            Variable::Local(local) => Cell::new(self.read_local(local, is_checked), Keeper::Local(local)),
            Variable::Outer(index) => {
                let place = self.outer_variable(index);
                let value = self.ir.load_value(place, Types::ANY_VARIABLE);
                Cell::new(if is_checked { self.check_initialized(value) } else { value }, Keeper::Heap)
            }
        };
        self.cells.push(cell);
    }

    pub(super) fn get_first_two_variables(&mut self) {
        for variable in 0..2 {
            self.get(Variable::Local(self.bytecode.argument_count + variable), false);
        }
    }

    pub(super) fn put(&mut self, variable: Variable, is_checked: bool) {
        let stays = self.instruction.pushes == 1;
        match variable {
            Variable::Local(local) => {
                self.read_local(local, is_checked);
                let value = self.take();
                self.assign(local, value);
                if stays {
                    self.cells.push(Cell::new(value, Keeper::Local(local)));
                }
            }
            Variable::Outer(index) => {
                let place = self.outer_variable(index);
                if is_checked {
                    let old = self.ir.load_value(place, Types::ANY_VARIABLE);
                    self.check_initialized(old);
                }
                if stays {
                    let value = self.read(self.top(0));
                    self.cells.push(Cell::new(value, Keeper::Heap));
                }
                self.store_top(place, 0);
            }
        }
    }

    /// Pops the top operand into a place in the heap, and then `below` operands more.
    pub(super) fn store_top(&mut self, place: Address, below: usize) {
        let value = self.take();
        let old = self.ir.load_value(place, Types::ANY_VARIABLE);
        self.ir.store_value(place, value);
        // What was read from the heap is still alive here: the old value is released last.
        self.replace(below, &[]);
        self.release(old);
    }

    pub(super) fn uninitialize(&mut self, local: usize) {
        let payload = self.ir.constant(I64, 0);
        self.assign(local, Loaded::of(Types::UNINITIALIZED, payload));
    }

    pub(super) fn new_closure(&mut self, constant: usize) {
        self.require_frame();
        let arguments = [self.frame.context, self.ir.pointer_to(self.frame.header), self.ir.word(constant)];
        let closure = self.ir.ask(I64, helpers::jit_new_closure as _, &arguments);
        self.finish_with(Types::OBJECT, closure);
    }

    pub(super) fn close(&mut self, local: usize) {
        self.require_frame();
        let variable = self.ir.word(local - self.bytecode.argument_count);
        let header = self.ir.pointer_to(self.frame.header);
        self.ir.run(helpers::jit_close_variable as _, &[self.frame.context, header, variable]);
    }
}
