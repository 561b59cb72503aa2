//! What constructors do. In each, the case that throws is left to the interpreter.

use cranelift_codegen::ir::InstBuilder;
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::{Cell, Keeper};
use crate::jit::bytecode::{Special, Variable};
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    pub(super) fn push_special(&mut self, special: Special) {
        let value = match special {
            Special::Callee => self.ir.load_value(at(self.frame.call, c::CALL_FUNCTION), Types::OBJECT),
            Special::NewTarget => {
                let given = self.ir.follow(self.frame.call, &[c::CALL_NEW_TARGET]);
                let undefined = self.ir.word(helpers::undefined().addr());
                let place = self.ir.ins().select(given, given, undefined);
                self.ir.load_value(at(place, 0), Types::ANY)
            }
        };
        self.cells.push(Cell::new(value, Keeper::Lasting));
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
