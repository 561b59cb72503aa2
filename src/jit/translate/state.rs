//! What is known of each local and each operand at a point in the code, and who keeps its value alive.
//!
//! A frame's *cells* are its locals and then its operand stack. A local is always up to date in the frame, and owns its
//! value. An operand is written to the frame only when something outside the code may look, and is counted only when
//! the reference that it was read through might go away.

use cranelift_codegen::ir::Value;

use super::Translator;
use super::value::{Loaded, TAG};
use crate::jit::types::Types;

/// Who keeps a cell's value alive.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeper {
    /// The cell has a reference of its own.
    Own,
    /// This local has the same value. That must hold for a number too, since an exit copies the operand from there.
    Local(usize),
    /// The operand in this cell has the same value, and a reference of its own. It lies lower, so it is popped later.
    Operand(usize),
    /// Something in the heap. That is good until the next store, release or call.
    Heap,
    /// The caller or the bytecode, for as long as the function runs.
    Lasting,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Cell {
    pub types: Types,
    pub keeper: Keeper,
    /// At least one of these two has the value, unless it is unmade.
    pub registers: Option<(Option<Value>, Value)>,
    pub is_stored: bool,
    /// The value is a new object literal, from the instruction with this index, which nothing else has seen yet.
    pub literal: Option<usize>,
    /// The value is an array that has not been made yet, with this number: see `arrays`.
    pub unmade: Option<usize>,
}

impl Cell {
    pub fn stored(types: Types) -> Self {
        Self { types, keeper: Keeper::Own, registers: None, is_stored: true, literal: None, unmade: None }
    }

    pub fn new(value: Loaded, keeper: Keeper) -> Self {
        let registers = Some((value.tag, value.payload));
        Self { types: value.types, keeper, registers, is_stored: false, literal: None, unmade: None }
    }

    pub fn owned(value: Loaded) -> Self {
        Self::new(value, Keeper::Own)
    }

    pub fn is_borrowed(&self) -> bool {
        self.keeper != Keeper::Own && self.types.may_be(Types::COUNTED)
    }
}

impl Translator<'_> {
    /// The cell that is `depth` below the top of the operand stack.
    pub(super) fn top(&self, depth: usize) -> usize {
        self.cells.len() - 1 - depth
    }

    pub(super) fn operand_cells(&self) -> std::ops::Range<usize> {
        self.bytecode.local_count()..self.cells.len()
    }

    /// The cells that the current instruction pops.
    pub(super) fn popped_cells(&self) -> std::ops::Range<usize> {
        self.cells.len() - self.instruction.pops..self.cells.len()
    }

    pub(super) fn read(&mut self, cell: usize) -> Loaded {
        self.make_array(cell);
        let types = self.cells[cell].types;
        if let Some((tag, payload)) = self.cells[cell].registers {
            return Loaded { types, tag, payload };
        }
        let value = self.ir.load_value(self.frame.address_of(cell), types);
        self.cells[cell].registers = Some((value.tag, value.payload));
        value
    }

    /// Reads a cell, and guards that it has one of the `wanted` types.
    pub(super) fn expect(&mut self, cell: usize, wanted: Types) -> Loaded {
        let value = self.read(cell);
        if value.types.is(wanted) {
            return value;
        }
        let is_wanted = self.ir.is(value, wanted);
        self.require(is_wanted);
        self.narrow(cell, wanted)
    }

    /// For a cell that has been found to have one of the `wanted` types.
    pub(super) fn narrow(&mut self, cell: usize, wanted: Types) -> Loaded {
        let value = self.read(cell);
        // If no type is left, the code from here on is never reached, and may as well be made for any.
        let types = if value.types.may_be(wanted) { value.types & wanted } else { wanted };
        let tag = types.tag().is_none().then(|| self.ir.tag(value));
        let same = match self.cells[cell].keeper {
            Keeper::Local(same) | Keeper::Operand(same) => Some(same),
            _ => None,
        };
        for narrowed in same.into_iter().chain([cell]) {
            self.cells[narrowed].types = types;
            self.cells[narrowed].registers = Some((tag, value.payload));
        }
        self.read(cell)
    }

    /// Expects one counted type, and gives the pointer.
    pub(super) fn expect_pointer(&mut self, cell: usize, wanted: Types) -> Value {
        let value = self.expect(cell, wanted);
        self.ir.bits(value.payload)
    }

    pub(super) fn store(&mut self, cell: usize) {
        if !self.cells[cell].is_stored {
            let value = self.read(cell);
            self.ir.store_value(self.frame.address_of(cell), value);
            self.cells[cell].is_stored = true;
        }
    }

    /// Gives the cell a reference of its own.
    pub(super) fn own(&mut self, cell: usize) {
        if self.cells[cell].is_borrowed() {
            let value = self.read(cell);
            self.ir.retain(value);
        }
        self.cells[cell].keeper = Keeper::Own;
    }

    /// Gives each operand whose keeper is about to fail it a reference of its own.
    pub(super) fn secure(&mut self, is_failing: impl Fn(Keeper) -> bool) {
        for cell in self.operand_cells() {
            if is_failing(self.cells[cell].keeper) {
                self.own(cell);
            }
        }
    }

    /// Pops the top operand, with a reference that the caller must pass on.
    pub(super) fn take(&mut self) -> Loaded {
        self.own(self.top(0));
        let value = self.read(self.top(0));
        self.cells.pop();
        value
    }

    pub(super) fn release(&mut self, value: Loaded) {
        if value.types.may_be(Types::COUNTED) {
            self.secure(|keeper| keeper == Keeper::Heap);
            self.ir.release(self.frame.context, value);
        }
    }

    /// Pops `count` operands and pushes `results`. The results come first, since they may have been read from the others.
    pub(super) fn replace(&mut self, count: usize, results: &[Cell]) {
        let first = self.cells.len() - count;
        let owned = self.owned_from(first);
        self.cells.truncate(first);
        self.cells.extend(results);
        for value in owned {
            self.release(value);
        }
    }

    /// The references that the cells from `first` on hold.
    pub(super) fn owned_from(&mut self, first: usize) -> Vec<Loaded> {
        let mut owned = Vec::new();
        for cell in first..self.cells.len() {
            if self.cells[cell].keeper == Keeper::Own && self.cells[cell].types.may_be(Types::COUNTED) {
                match self.cells[cell].unmade {
                    Some(array) => owned.extend(&self.unmade_arrays[array]),
                    None => owned.push(self.read(cell)),
                }
            }
        }
        owned
    }

    /// Ends an instruction with one result. Operands that it pushes again stay where they are.
    pub(super) fn finish(&mut self, result: Cell) {
        self.replace(self.instruction.pops + 1 - self.instruction.pushes, &[result]);
    }

    pub(super) fn finish_with(&mut self, types: Types, payload: Value) {
        self.finish(Cell::owned(Loaded::of(types, payload)));
    }

    /// Gives a local a value, whose reference it takes over.
    pub(super) fn assign(&mut self, local: usize, value: Loaded) {
        self.secure(|keeper| keeper == Keeper::Local(local));
        let old = self.read(local);
        let address = self.frame.address_of(local);
        let is_stored = self.inlined.is_none();
        if is_stored && value.types != Types::UNINITIALIZED {
            self.ir.store_payload(address, value);
        }
        if is_stored && (value.types.tag().is_none() || value.types != old.types) {
            let tag = self.ir.tag(value);
            self.ir.store(address.plus(TAG), tag);
        }
        self.cells[local] = Cell { is_stored, ..Cell::owned(value) };
        self.release(old);
    }

    /// Readies the frame for anything: guest code may run, change the heap and the captured locals, and throw.
    pub(super) fn expose_frame(&mut self) {
        let is_captured = &self.bytecode.is_captured;
        self.secure(|keeper| match keeper {
            Keeper::Local(local) => is_captured[local],
            other => other == Keeper::Heap,
        });
        for cell in 0..self.cells.len() {
            self.store(cell);
            if is_captured.get(cell) == Some(&true) {
                self.cells[cell].types = Types::ANY_VARIABLE;
            }
            // The call will clobber the registers, and reading the frame again is as cheap as a spill.
            if !self.is_wide(&self.cells[cell]) {
                self.cells[cell].registers = None;
            }
        }
        self.require_frame();
    }
}
