//! Array literals. One that is destructured at once, as in `[a, b] = [b, a]`, stays *unmade*: its elements wait in registers,
//! and the array is made only if the code exits, calls or branches, or anything else reads it.

use cranelift_codegen::ir::types::I64;
use quickjs::layout as c;

use super::Translator;
use super::ir::at;
use super::state::Cell;
use super::value::{Loaded, VALUE_BYTES};
use crate::jit::bytecode::Op;
use crate::jit::runtime::helpers;
use crate::jit::types::Types;

/// Each exit has code to make the array.
const MAX_UNMADE_ELEMENTS: usize = 8;

impl Translator<'_> {
    pub(super) fn new_array(&mut self) {
        let mut elements: Vec<_> = self.popped_cells().map(|_| self.take()).collect();
        elements.reverse();
        let next = self.instructions[self.index + 1..].iter().take(2).find(|next| next.op != Op::Shuffle(&[0, 0]));
        let is_destructured = next.is_some_and(|next| next.op == Op::StartForOf);
        let may_wait = is_destructured && elements.len() <= MAX_UNMADE_ELEMENTS;
        let unmade = Some(self.unmade_arrays.len());
        self.unmade_arrays.push(elements);
        self.cells.push(Cell { unmade, is_stored: false, ..Cell::stored(Types::OBJECT) });
        if !may_wait {
            self.make_array(self.top(0));
        }
    }

    /// Does nothing unless the cell holds an unmade array.
    pub(super) fn make_array(&mut self, cell: usize) {
        let Some(number) = self.cells[cell].unmade else { return };
        let arguments = [self.frame.context, self.ir.word(self.unmade_arrays[number].len())];
        let array = self.ir.ask(I64, helpers::jit_new_array as _, &arguments);
        let places = self.ir.follow(array, &[c::OBJECT_ELEMENTS]);
        for (index, &element) in self.unmade_arrays[number].iter().enumerate() {
            self.ir.store_value(at(places, index * VALUE_BYTES), element);
        }
        for cell in self.cells.iter_mut().filter(|cell| cell.unmade == Some(number)) {
            (cell.unmade, cell.registers) = (None, Some((None, array)));
        }
    }

    /// An instruction may change nothing between its guards, so the arrays that it would read are made before it.
    pub(super) fn make_popped_arrays(&mut self) {
        if !matches!(self.instruction.op, Op::Shuffle(_) | Op::StartForOf | Op::NextOf | Op::CloseIterator) {
            self.popped_cells().for_each(|cell| self.make_array(cell));
        }
    }

    /// The next element of the record that starts in this cell, if its array is unmade and has one.
    pub(super) fn unmade_element(&self, record: usize) -> Option<(usize, Loaded)> {
        let elements = &self.unmade_arrays[self.cells[record].unmade?];
        let index = self.ir.constant_in(self.cells[record + 1].registers?.1)? as usize;
        Some((index, *elements.get(index)?))
    }
}
