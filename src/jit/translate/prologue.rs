//! How a call begins: its frame joins the engine's stack of frames, and its variables are set.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I64};
use quickjs::layout as c;

use super::Translator;
use super::frame::call_bytes;
use super::ir::at;
use super::state::Cell;
use crate::jit::bytecode::Op;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

impl Translator<'_> {
    /// Sets the variables up, and leaves the way to the first instruction open.
    pub(super) fn start_call(&mut self) {
        if !self.assumed.is_leaf {
            self.link_frame();
            self.poll();
        }
        self.ir.jump(self.body, &[]);
        self.ir.switch_to(self.body);
        self.cells = vec![Cell::stored(Types::ANY); self.bytecode.argument_count];
        self.cells.resize(self.bytecode.local_count(), Cell::stored(Types::UNDEFINED));
        // Nothing reads a `let` or a `const` before its scope begins, so those of the outermost can start as they will be.
        for instruction in self.instructions {
            match instruction.op {
                Op::Uninitialize(local) => self.cells[local].types = Types::UNINITIALIZED,
                Op::Jump(_) | Op::JumpIf(..) => break,
                _ => {}
            }
        }
        for types in [Types::UNDEFINED, Types::UNINITIALIZED] {
            let value = self.ir.whole_value(types);
            for variable in
                (self.bytecode.argument_count..self.cells.len()).filter(|&cell| self.cells[cell].types == types)
            {
                self.ir.store(self.frame.address_of(variable), value);
            }
        }
    }

    /// A *leaf* calls nothing that could look at the stack, so it fills its frame's header in only if it exits.
    pub(super) fn require_frame(&mut self) {
        self.give_up_inlining();
        self.is_stale |= self.inlined.is_none() && std::mem::take(&mut self.assumed.is_leaf);
    }

    pub(super) fn link_frame(&mut self) {
        let Self { ir, frame, bytecode, .. } = self;
        let field = |offset| frame.header.plus(offset);
        let references = frame.address_of(bytecode.local_count() + bytecode.stack_size);
        for index in 0..bytecode.reference_count {
            ir.store_constant(references.plus(index * size_of::<usize>()), I64, 0);
        }
        for (offset, address) in [
            (c::FRAME_ARGUMENTS, frame.arguments),
            (c::FRAME_VARIABLES, frame.variables),
            (c::FRAME_REFERENCES, references),
        ] {
            let pointer = ir.pointer_to(address);
            ir.store(field(offset), pointer);
        }
        let function = ir.load_value(at(frame.call, c::CALL_FUNCTION), Types::OBJECT);
        ir.store_value(field(c::FRAME_FUNCTION), function);
        ir.store_constant(field(c::FRAME_PC), I64, 0);
        ir.store_constant(field(c::FRAME_OWNER), I64, 0);
        ir.store_constant(field(c::FRAME_REFERENCE_COUNT), I16, bytecode.reference_count as i64);
        ir.store_constant(field(c::FRAME_IS_STRICT), I8, bytecode.is_strict.into());
        let new_target = ir.follow(frame.call, &[c::CALL_NEW_TARGET]);
        let is_constructor = ir.compare(new_target, IntCC::NotEqual, 0);
        ir.store(field(c::FRAME_IS_CONSTRUCTOR), is_constructor);

        let runtime = ir.follow(frame.context, &[c::CONTEXT_RUNTIME]);
        let caller = ir.follow(runtime, &[c::RUNTIME_FRAME]);
        let header = ir.pointer_to(frame.header);
        ir.store(field(c::FRAME_CALLER), caller);
        ir.store(at(runtime, c::RUNTIME_FRAME), header);
        ir.count(at(runtime, c::RUNTIME_CALL_BYTES_LEFT), -call_bytes(bytecode));
    }

    /// Lets the engine end the slice or collect, as often as the interpreter would. Neither changes a live value.
    pub(super) fn poll(&mut self) {
        let context = self.frame.context;
        let left = self.ir.count(at(context, c::CONTEXT_POLL_COUNTER), -1);
        let is_due = self.ir.compare(left, IntCC::SignedLessThanOrEqual, 0);
        self.ir.when_rarely(is_due, |ir| ir.run(helpers::jit_poll as _, &[context]));
    }
}
