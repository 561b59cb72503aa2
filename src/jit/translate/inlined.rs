//! Translates a pure function in the place of a call to it. ../inlining.rs says which those are.
//!
//! Its cells are only in registers. An exit from it releases what they hold, and goes on to the exit of the call. It releases
//! only references that it took itself, so whatever the caller has borrowed stays alive.

use std::mem::{replace, take};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use quickjs::layout as c;

use super::Translator;
use super::frame::{call_bytes, changes_arguments};
use super::ir::at;
use super::state::{Cell, Keeper};
use super::value::Loaded;
use crate::jit::code::{Reason, Site};
use crate::jit::inlining::Callee;
use crate::jit::runtime::on_callee;

#[derive(Clone, Copy)]
pub struct InlinedCall {
    pub function: Value,
    pub this: Loaded,
    /// The index of its [`Site::Callee`].
    pub site: usize,
    /// The instruction that it is part of, in the function that is being compiled.
    outermost_index: usize,
    /// What its callers would have been charged for their frames, and have not been.
    uncharged_bytes: i64,
    failure: Block,
    leave: Block,
}

impl InlinedCall {
    /// The caller's exit, after which the interpreter makes the call.
    pub fn exit_for(self, reason: Reason) -> Block {
        if reason == Reason::Leave { self.leave } else { self.failure }
    }
}

impl<'a> Translator<'a> {
    pub(super) fn callee_to_inline(&self) -> Option<&'a Callee> {
        let is_real = self.inlined.is_none() && self.assumed.real_calls.contains(&self.index);
        self.knowledge.callees.get(&self.index).filter(|_| !is_real && !self.has_fallback)
    }

    /// For an instruction that turns out not to be pure. The translation starts again, with a real call.
    pub(super) fn give_up_inlining(&mut self) {
        if let Some(call) = self.inlined {
            self.assumed.real_calls.insert(call.outermost_index);
            self.is_stale = true;
        }
    }

    /// Gives the result of calling `function` with the cells from `first_argument` on. The caller's cells stay as they are.
    pub(super) fn inline(
        &mut self,
        callee: &'a Callee,
        function: Value,
        receiver: Option<usize>,
        first_argument: usize,
    ) -> Cell {
        let bytecode = &callee.function.bytecode;
        let instructions = &callee.function.profile().expect("it has been watched").instructions;
        let call = self.guard_call(callee, function, receiver);
        let are_owned = changes_arguments(bytecode, instructions);
        let mut locals = Vec::new();
        for cell in first_argument..self.cells.len().min(first_argument + bytecode.argument_count) {
            let argument = self.read(cell);
            if are_owned {
                self.ir.retain(argument);
            }
            locals.push(Cell::new(argument, if are_owned { Keeper::Own } else { Keeper::Lasting }));
        }
        locals.resize(bytecode.local_count(), Cell::owned(self.ir.undefined()));

        let caller = (self.bytecode, self.instructions, self.knowledge, self.inlined);
        let place = (self.index, self.instruction, self.seen, self.has_fallback, self.failure_block);
        let cells = replace(&mut self.cells, locals);
        let edges = replace(&mut self.edges, (0..=instructions.len()).map(|_| Vec::new()).collect());
        let literal_keys = take(&mut self.literal_keys);
        (self.bytecode, self.instructions, self.knowledge) = (bytecode, instructions, &callee.knowledge);
        self.inlined = Some(call);
        let result = self.inlined_result();
        (self.bytecode, self.instructions, self.knowledge, self.inlined) = caller;
        (self.index, self.instruction, self.seen, self.has_fallback, self.failure_block) = place;
        (self.cells, self.edges, self.literal_keys) = (cells, edges, literal_keys);
        Cell::owned(result)
    }

    /// Guards that `function` is the callee, and that a real call would not be too deep.
    fn guard_call(&mut self, callee: &Callee, function: Value, receiver: Option<usize>) -> InlinedCall {
        let failure = self.guard_failure();
        let leave = self.exit_block_for(Reason::Leave);
        let is_script = self.ir.has_class(function, c::JS_CLASS_BYTECODE_FUNCTION);
        self.ir.guard(is_script, failure);
        let site = self.site(Site::Callee(self.callees.len()));
        self.callees.push(callee.function.bytecode.clone());
        let id = self.ir.follow(function, &[c::FUNCTION_BYTECODE, c::BYTECODE_ID]);
        let admitted = self.ir.load(self.ir.type_of(id), site.plus(c::SITE_OWN_ID));
        let is_new = self.ir.ins().icmp(IntCC::NotEqual, id, admitted);
        let own_call = self.frame.call;
        self.ir.when_rarely(is_new, |ir| {
            let arguments = [own_call, ir.pointer_to(site), function];
            let is_admitted = ir.ask(I8, on_callee as _, &arguments);
            ir.guard(is_admitted, failure);
        });

        let is_charged = self.inlined.is_none() && !self.assumed.is_leaf;
        let uncharged_bytes = self.inlined.map_or(0, |outer| outer.uncharged_bytes)
            + if is_charged { 0 } else { call_bytes(self.bytecode) };
        let runtime = self.ir.follow(self.frame.context, &[c::CONTEXT_RUNTIME]);
        let bytes_left = self.ir.load(I32, at(runtime, c::RUNTIME_CALL_BYTES_LEFT));
        let may_call = self.ir.compare(bytes_left, IntCC::SignedGreaterThan, uncharged_bytes);
        self.ir.guard(may_call, leave);

        InlinedCall {
            function,
            this: match receiver {
                Some(cell) => self.read(cell),
                None => self.ir.undefined(),
            },
            site: self.sites.len() - 1,
            outermost_index: self.inlined.map_or(self.index, |outer| outer.outermost_index),
            uncharged_bytes,
            failure,
            leave,
        }
    }

    fn inlined_result(&mut self) -> Loaded {
        self.fall_into(0);
        if self.translate_body() != Some(true) {
            self.give_up_inlining();
            let unreached = self.ir.hot_block();
            self.ir.switch_to(unreached);
            return self.ir.undefined();
        }
        let result = self.take();
        self.release_cells();
        result
    }

    pub(super) fn release_cells(&mut self) {
        for value in self.owned_from(0) {
            self.ir.release(self.frame.context, value);
        }
    }
}
