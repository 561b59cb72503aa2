//! What constructors and methods do. In each, the case that throws is left to the interpreter.

use cranelift_codegen::ir::InstBuilder;
use quickjs::layout as c;

use super::Translator;
use super::caches::Cases;
use super::ir::at;
use super::state::{Cell, Keeper};
use super::value::Loaded;
use crate::jit::bytecode::{Special, Variable};
use crate::jit::code::Site;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    pub(super) fn push_special(&mut self, special: Special) {
        let value = match special {
            Special::Callee => self.ir.load_value(at(self.frame.call, c::CALL_FUNCTION), Types::OBJECT),
            Special::Home => {
                let home = self.ir.follow(self.frame.call, &[c::CALL_FUNCTION, c::FUNCTION_HOME]);
                self.leave_unless(home);
                Loaded::of(Types::OBJECT, home)
            }
            Special::NewTarget => {
                let given = self.ir.follow(self.frame.call, &[c::CALL_NEW_TARGET]);
                let undefined = self.ir.word(helpers::undefined().addr());
                let place = self.ir.ins().select(given, given, undefined);
                self.ir.load_value(at(place, 0), Types::ANY)
            }
        };
        self.cells.push(Cell::new(value, Keeper::Lasting));
    }

    pub(super) fn get_super(&mut self) {
        let object = self.expect_pointer(self.top(0), Types::OBJECT);
        // A proxy's shape has no prototype.
        let prototype = self.ir.follow(object, &[c::OBJECT_SHAPE, c::SHAPE_PROTOTYPE]);
        self.require(prototype);
        self.finish(Cell::new(Loaded::of(Types::OBJECT, prototype), Keeper::Heap));
    }

    /// A class's brand is a private symbol. Its methods' home has it as a value, and its instances as a key.
    pub(super) fn check_brand(&mut self) {
        let method = self.expect_class(self.top(0), c::JS_CLASS_BYTECODE_FUNCTION);
        let object = self.expect_pointer(self.top(1), Types::OBJECT);
        let home = self.ir.follow(method, &[c::FUNCTION_HOME]);
        self.require(home);
        let site = Site::Predefined(c::JS_ATOM_Private_brand);
        let place = self.place_by_shape(site, home, Cases::OWN, helpers::jit_find_uninherited as _, c::JIT_READ);
        let brand = self.ir.load_value(place, Types::ANY);
        let is_symbol = self.ir.is(brand, Types::SYMBOL);
        self.require(is_symbol);
        self.keyed_place(object, brand.payload, Types::SYMBOL, c::JIT_READ);
    }

    pub(super) fn check_constructing(&mut self) {
        let new_target = self.ir.follow(self.frame.call, &[c::CALL_NEW_TARGET]);
        self.leave_unless(new_target);
    }

    pub(super) fn check_constructor_result(&mut self) {
        let result = self.read(self.top(0));
        let is_allowed = self.ir.is(result, Types::OBJECT | Types::UNDEFINED);
        self.leave_unless(is_allowed);
        let is_undefined = self.ir.is(result, Types::UNDEFINED);
        self.finish_with(Types::BOOL, is_undefined);
    }

    pub(super) fn initialize_once(&mut self, local: usize) {
        let old = self.read(local);
        let is_first = self.ir.is(old, Types::UNINITIALIZED);
        self.leave_unless(is_first);
        self.put(Variable::Local(local), false);
    }
}
