//! Builds Cranelift's IR, with the few patterns that the translation uses throughout.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, DataFlowGraph, Function, InstBuilder, InstructionData, MemFlagsData, Opcode, Signature,
    StackSlot, StackSlotData, StackSlotKind, Type, Value,
};
use quickjs::layout::Bits;
use rustc_hash::FxHashSet;

pub struct Ir<'a> {
    cursor: FuncCursor<'a>,
    /// Blocks that are made while a cold one is being filled are cold too.
    cold: FxHashSet<Block>,
}

/// A place in memory.
#[derive(Clone, Copy)]
pub struct Address {
    base: Base,
    offset: i32,
}

#[derive(Clone, Copy)]
enum Base {
    Pointer(Value),
    /// With its address, which all loads and stores share.
    Stack(StackSlot, Value),
}

pub fn at(pointer: Value, offset: usize) -> Address {
    Address { base: Base::Pointer(pointer), offset: offset as i32 }
}

impl Address {
    pub fn plus(self, offset: usize) -> Self {
        Self { offset: self.offset + offset as i32, ..self }
    }

    pub fn minus(self, offset: usize) -> Self {
        Self { offset: self.offset - offset as i32, ..self }
    }
}

fn block_arguments(values: &[Value]) -> Vec<BlockArg> {
    values.iter().copied().map(BlockArg::Value).collect()
}

pub fn constant_in(graph: &DataFlowGraph, value: Value) -> Option<i64> {
    match graph.insts[graph.value_def(value).inst()?] {
        InstructionData::UnaryImm { imm, .. } => Some(imm.bits()),
        _ => None,
    }
}

impl<'a> Ir<'a> {
    pub fn new(function: &'a mut Function) -> Self {
        Self { cursor: FuncCursor::new(function), cold: FxHashSet::default() }
    }

    pub fn function(&mut self) -> &mut Function {
        self.cursor.func
    }

    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    /// The operand of the instruction that made `value`, if that has this opcode.
    pub fn made_by(&self, value: Value, opcode: Opcode) -> Option<Value> {
        let graph = &self.cursor.func.dfg;
        let instruction = graph.value_def(value).inst().filter(|&maker| graph.insts[maker].opcode() == opcode)?;
        graph.inst_args(instruction).first().copied()
    }

    pub fn constant_in(&self, value: Value) -> Option<i64> {
        constant_in(&self.cursor.func.dfg, value)
    }

    /// The condition that this one is the opposite of, if that is how it was made.
    fn negated_in(&self, condition: Value) -> Option<Value> {
        let graph = &self.cursor.func.dfg;
        match graph.insts[graph.value_def(condition).inst()?] {
            InstructionData::IntCompare { cond: IntCC::Equal, args: [left, right], .. } => {
                (self.type_of(left) == I8 && self.constant_in(right) == Some(0)).then_some(left)
            }
            _ => None,
        }
    }

    // Blocks.

    pub fn current(&self) -> Block {
        self.cursor.current_block().expect("a block is being filled")
    }

    pub fn hot_block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.hot_block();
        self.cold.insert(block);
        block
    }

    /// A block as cold as the current one.
    pub fn block(&mut self) -> Block {
        if self.cold.contains(&self.current()) { self.cold_block() } else { self.hot_block() }
    }

    pub fn parameter(&mut self, block: Block, kind: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, kind)
    }

    pub fn switch_to(&mut self, block: Block) {
        let layout = &mut self.cursor.func.layout;
        if !layout.is_block_inserted(block) {
            layout.append_block(block);
            if self.cold.contains(&block) {
                layout.set_cold(block);
            }
        }
        self.cursor.goto_bottom(block);
    }

    pub fn jump(&mut self, target: Block, arguments: &[Value]) {
        self.ins().jump(target, &block_arguments(arguments));
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        if let Some(opposite) = self.negated_in(condition) {
            return self.branch(opposite, if_false, if_true);
        }
        match self.constant_in(condition) {
            Some(known) => self.jump(if known != 0 { if_true } else { if_false }, &[]),
            None => _ = self.ins().brif(condition, if_true, &[], if_false, &[]),
        }
    }

    /// Goes on if `condition` holds, and else to `failure`.
    pub fn guard(&mut self, condition: Value, failure: Block) {
        let next = self.block();
        self.branch(condition, next, failure);
        self.switch_to(next);
    }

    /// Guards that this place holds `wanted`.
    pub fn guard_stored(&mut self, place: Address, wanted: Value, failure: Block) {
        let stored = self.load(self.type_of(wanted), place);
        let is_same = self.ins().icmp(IntCC::Equal, wanted, stored);
        self.guard(is_same, failure);
    }

    /// Guards that some of a structure's flags are set and others are clear. All lie in one word.
    pub fn guard_flags(&mut self, structure: Value, set: &[Bits], clear: &[Bits], failure: Block) {
        let offset = set[0].offset;
        assert!(set.iter().chain(clear).all(|flag| flag.offset == offset));
        let mask_of = |flags: &[Bits]| flags.iter().fold(0, |mask, flag| mask | flag.mask);
        let actual = self.masked(structure, Bits { offset, mask: mask_of(set) | mask_of(clear) });
        let are_as_wanted = self.equals(actual, mask_of(set).cast_signed());
        self.guard(are_as_wanted, failure);
    }

    /// Goes to `target` if `condition` holds, and else on.
    pub fn jump_if(&mut self, condition: Value, target: Block, arguments: &[Value]) {
        let next = self.block();
        self.ins().brif(condition, target, &block_arguments(arguments), next, &[]);
        self.switch_to(next);
    }

    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let block = self.block();
        self.run_if(condition, block, body);
    }

    pub fn when_rarely(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let block = self.cold_block();
        self.run_if(condition, block, body);
    }

    fn run_if(&mut self, condition: Value, block: Block, body: impl FnOnce(&mut Self)) {
        let done = self.block();
        self.branch(condition, block, done);
        self.switch_to(block);
        body(self);
        self.jump(done, &[]);
        self.switch_to(done);
    }

    /// The value that `body` returns, or that it passes to the block that it is given.
    pub fn first_of(&mut self, kind: Type, body: impl FnOnce(&mut Self, Block) -> Value) -> Value {
        let done = self.block();
        let result = self.parameter(done, kind);
        let last = body(self, done);
        self.jump(done, &[last]);
        self.switch_to(done);
        result
    }

    /// The value of `usual`, unless that goes to the block that it is given. Then the value of `unusual`.
    pub fn or_rarely(
        &mut self,
        kind: Type,
        usual: impl FnOnce(&mut Self, Block) -> Value,
        unusual: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        self.first_of(kind, |ir, done| {
            let otherwise = ir.cold_block();
            let value = usual(ir, otherwise);
            ir.jump(done, &[value]);
            ir.switch_to(otherwise);
            unusual(ir)
        })
    }

    // Numbers.

    pub fn constant(&mut self, kind: Type, number: i64) -> Value {
        self.ins().iconst(kind, number)
    }

    pub fn word(&mut self, number: usize) -> Value {
        self.constant(I64, number as i64)
    }

    pub fn compare(&mut self, value: Value, condition: IntCC, number: i64) -> Value {
        self.ins().icmp_imm_s(condition, value, number)
    }

    pub fn equals(&mut self, value: Value, number: impl Into<i64>) -> Value {
        self.compare(value, IntCC::Equal, number.into())
    }

    /// The opposite of a condition. A comparison is turned round, so that a branch can still use its flags.
    pub fn negation(&mut self, condition: Value) -> Value {
        let graph = &self.cursor.func.dfg;
        match graph.value_def(condition).inst().map(|maker| graph.insts[maker]) {
            Some(InstructionData::IntCompare { cond, args, .. }) => {
                self.ins().icmp(cond.complement(), args[0], args[1])
            }
            _ => self.equals(condition, 0),
        }
    }

    /// A payload's bits, from whichever type of register holds it.
    pub fn bits(&mut self, payload: Value) -> Value {
        match self.type_of(payload) {
            I64 => payload,
            F64 => self.ins().bitcast(I64, MemFlagsData::new(), payload),
            _ => self.ins().uextend(I64, payload),
        }
    }

    /// A payload in a register of this type.
    pub fn convert(&mut self, payload: Value, kind: Type) -> Value {
        match (self.type_of(payload), kind) {
            (from, to) if from == to => payload,
            (I8, I32) => self.ins().uextend(I32, payload),
            (_, I64) => self.bits(payload),
            (_, F64) => {
                let bits = self.bits(payload);
                self.ins().bitcast(F64, MemFlagsData::new(), bits)
            }
            _ => {
                let bits = self.bits(payload);
                self.ins().ireduce(kind, bits)
            }
        }
    }

    // Memory.

    pub fn stack_space(&mut self, bytes: usize) -> Address {
        let space = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 4);
        let space = self.cursor.func.create_sized_stack_slot(space);
        Address { base: Base::Stack(space, self.ins().stack_addr(I64, space, 0)), offset: 0 }
    }

    pub fn pointer_to(&mut self, address: Address) -> Value {
        match address.base {
            Base::Pointer(pointer) if address.offset == 0 => pointer,
            Base::Pointer(pointer) => self.ins().iadd_imm_s(pointer, i64::from(address.offset)),
            Base::Stack(space, _) => self.ins().stack_addr(I64, space, address.offset),
        }
    }

    pub fn load(&mut self, kind: Type, address: Address) -> Value {
        let (Base::Pointer(base) | Base::Stack(_, base)) = address.base;
        self.ins().load(kind, MemFlagsData::new().with_notrap(), base, address.offset)
    }

    pub fn store(&mut self, address: Address, value: Value) {
        let (Base::Pointer(base) | Base::Stack(_, base)) = address.base;
        self.ins().store(MemFlagsData::new().with_notrap(), value, base, address.offset);
    }

    pub fn store_constant(&mut self, address: Address, kind: Type, number: i64) {
        let value = self.constant(kind, number);
        self.store(address, value);
    }

    /// Follows a chain of pointers, each at an offset in the structure before.
    pub fn follow(&mut self, pointer: Value, offsets: &[usize]) -> Value {
        offsets.iter().fold(pointer, |structure, &offset| self.load(I64, at(structure, offset)))
    }

    /// A bit field, left where it is in its word.
    pub fn masked(&mut self, structure: Value, field: Bits) -> Value {
        let word = self.load(I32, at(structure, field.offset));
        self.ins().band_imm_u(word, i64::from(field.mask))
    }

    /// Adds to a 32-bit counter, and gives the sum.
    pub fn count(&mut self, counter: Address, step: i64) -> Value {
        let before = self.load(I32, counter);
        let after = self.ins().iadd_imm_s(before, step);
        self.store(counter, after);
        after
    }

    /// The address of an element whose size is 2 to the power of `shift`, for an index that is not negative.
    pub fn element(&mut self, start: Value, index: Value, shift: u32) -> Address {
        let index = self.bits(index);
        let offset = if shift == 0 { index } else { self.ins().ishl_imm_u(index, i64::from(shift)) };
        at(self.ins().iadd(start, offset), 0)
    }

    // Calls.

    pub fn call(&mut self, callee: Value, arguments: &[Value], result: Option<Type>) -> Option<Value> {
        let mut signature = Signature::new(self.cursor.func.signature.call_conv);
        signature.params.extend(arguments.iter().map(|&argument| AbiParam::new(self.type_of(argument))));
        signature.returns.extend(result.map(AbiParam::new));
        let signature = self.cursor.func.import_signature(signature);
        let call = self.ins().call_indirect(signature, callee, arguments);
        self.cursor.func.dfg.inst_results(call).first().copied()
    }

    /// Calls one of the functions in `runtime::helpers`.
    pub fn run(&mut self, helper: *const (), arguments: &[Value]) {
        let callee = self.word(helper.addr());
        self.call(callee, arguments, None);
    }

    /// The same, for one that has a result.
    pub fn ask(&mut self, kind: Type, helper: *const (), arguments: &[Value]) -> Value {
        let callee = self.word(helper.addr());
        self.call(callee, arguments, Some(kind)).expect("the signature has a result")
    }
}
