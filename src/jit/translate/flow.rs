//! Jumps, and what is known where several meet.
//!
//! Instructions are translated in order, so all forward jumps to an instruction are known by the time it is reached.
//! A *header* is an instruction that is also reached in another way: by a backward jump, or from the interpreter. What
//! is assumed there is checked against each jump, and if one breaks the assumption, the translation starts again with
//! a wider one.

use std::collections::BTreeSet;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Value};

use super::Translator;
use super::state::{Cell, Keeper};
use super::value::{Loaded, register_for};
use crate::jit::bytecode::{Op, Variable};
use crate::jit::code::Reason;
use crate::jit::types::Types;

/// A forward jump: a block that is still open, and the cells at its end.
pub struct Edge {
    block: Block,
    cells: Vec<Cell>,
}

/// A header's block. It takes the `carried` locals, which are numbers, in registers. One of 64 bits is for a wide integer.
#[derive(Clone)]
pub struct Header {
    index: usize,
    block: Block,
    carried: Vec<usize>,
}

impl Translator<'_> {
    /// Ends the current block with a jump to the instruction at `target`.
    pub(super) fn go_to(&mut self, target: usize) {
        if target > self.index {
            return self.fall_into(target);
        }
        // A loop whose end had never been reached. The headers are the caller's.
        if self.inlined.is_some() {
            self.give_up_inlining();
            return self.exit(Reason::NoFeedback);
        }
        self.settle_for_header(target);
        self.note_wide_locals(target);
        self.poll();
        match self.headers[target].clone() {
            Some(header) => self.enter_header(&header),
            None => self.is_stale = true,
        }
    }

    /// The same, for an instruction that has not been translated yet.
    pub(super) fn fall_into(&mut self, target: usize) {
        if target != self.index + 1 || !self.edges[target].is_empty() {
            self.defer_work(self.bytecode.local_count(), self.operand_cells().len());
        }
        self.edges[target].push(Edge { block: self.ir.current(), cells: std::mem::take(&mut self.cells) });
    }

    /// Counts cells that are only remembered, and cells that code may have to be emitted for.
    fn defer_work(&mut self, remembered: usize, emitted: usize) {
        self.pending_work += remembered + 10 * emitted;
    }

    pub(super) fn jump_if(&mut self, condition: Value, when: bool, target: usize) {
        let taken = self.ir.block();
        let not_taken = self.ir.block();
        let (if_true, if_false) = if when { (taken, not_taken) } else { (not_taken, taken) };
        self.ir.branch(condition, if_true, if_false);
        let cells = self.cells.clone();
        self.ir.switch_to(taken);
        self.go_to(target);
        self.ir.switch_to(not_taken);
        self.cells = cells;
    }

    /// Opens the block for the current instruction. False if nothing leads there.
    pub(super) fn arrive(&mut self) -> bool {
        let mut edges = std::mem::take(&mut self.edges[self.index]);
        if self.inlined.is_none() && self.assumed.headers.contains_key(&self.index) {
            self.open_header(edges);
        } else if edges.len() > 1 {
            self.join(edges);
        } else if let Some(edge) = edges.pop() {
            self.resume_edge(edge);
        } else {
            return false;
        }
        true
    }

    fn resume_edge(&mut self, edge: Edge) {
        self.ir.switch_to(edge.block);
        self.cells = edge.cells;
    }

    /// Whether a local comes as a wide integer on some of the edges, and not as the same one on all. Guards repay
    /// themselves only in a loop, and that of a `for…of` is entered at a join.
    fn joins_wide(&self, edges: &[Edge], local: usize) -> bool {
        let mut cells = edges.iter().map(|edge| edge.cells[local]);
        cells.clone().any(|cell| self.is_likely_to_fit(&cell)) && {
            let (joined, _) = common(cells.clone());
            let is_worthwhile = self.instruction.op == Op::NextOf || cells.all(|cell| self.is_sure_to_fit(&cell));
            is_worthwhile && joined.registers.is_none() && self.may_carry_wide(joined.types, edges.len())
        }
    }

    /// Makes the edge's arrays, and gives its arguments for the `wide` locals.
    fn ready_to_join(&mut self, edge: Edge, wide: &[usize]) -> (Edge, Vec<Value>) {
        self.resume_edge(edge);
        self.operand_cells().for_each(|cell| self.make_array(cell));
        let arguments = wide.iter().map(|&local| self.carry_wide(self.index, local)).collect();
        (Edge { block: self.ir.current(), cells: std::mem::take(&mut self.cells) }, arguments)
    }

    fn join(&mut self, edges: Vec<Edge>) {
        let wide: Vec<_> = (0..self.bytecode.local_count()).filter(|&local| self.joins_wide(&edges, local)).collect();
        let (edges, wide_arguments): (Vec<_>, Vec<_>) =
            edges.into_iter().map(|edge| self.ready_to_join(edge, &wide)).unzip();
        let block = self.ir.hot_block();
        let mut passed = Vec::new();
        let mut cells = Vec::new();
        for index in 0..edges[0].cells.len() {
            let (mut cell, needs_parameters) = common(edges.iter().map(|edge| edge.cells[index]));
            if needs_parameters && !wide.contains(&index) {
                let tag = cell.types.tag().is_none().then(|| self.ir.parameter(block, I64));
                cell.registers = Some((tag, self.ir.parameter(block, register_for(cell.types))));
                passed.push(index);
            }
            cells.push(cell);
        }
        for (edge, wide_arguments) in edges.into_iter().zip(wide_arguments) {
            self.resume_edge(edge);
            for cell in self.operand_cells().filter(|&cell| cells[cell].keeper == Keeper::Own) {
                self.own(cell);
            }
            let mut arguments = Vec::new();
            for &cell in &passed {
                let value = self.read(cell);
                let types = cells[cell].types;
                if types.tag().is_none() {
                    arguments.push(self.ir.tag(value));
                }
                arguments.push(self.ir.convert(value.payload, register_for(types)));
            }
            arguments.extend(wide_arguments);
            self.ir.jump(block, &arguments);
        }
        self.resume_edge(Edge { block, cells });
        for local in wide {
            self.cells[local] = self.carried_wide();
        }
    }

    /// Widens what is assumed at a header to cover `cells`, and tells whether that changed it.
    fn widen_header(&mut self, header: usize, cells: &[Cell]) -> bool {
        let assumed = self.assumed.headers.entry(header).or_insert_with(|| vec![Types::NONE; cells.len()]);
        let before = assumed.clone();
        assumed.iter_mut().zip(cells).for_each(|(types, cell)| *types |= cell.types);
        before != *assumed
    }

    /// At a header the frame is as the interpreter would have it.
    fn settle_for_header(&mut self, header: usize) {
        for cell in self.operand_cells() {
            self.own(cell);
            self.store(cell);
        }
        let has_widened = self.widen_header(header, &self.cells.clone());
        self.is_stale |= has_widened && self.headers[header].is_some();
    }

    fn enter_header(&mut self, header: &Header) {
        let kinds = self.ir.function().dfg.block_param_types(header.block).collect::<Vec<_>>();
        let mut arguments = Vec::new();
        for (&local, kind) in header.carried.iter().zip(kinds) {
            let payload = if kind == I64 { self.carry_wide(header.index, local) } else { self.read(local).payload };
            arguments.push(self.ir.convert(payload, kind));
        }
        self.ir.jump(header.block, &arguments);
    }

    fn open_header(&mut self, mut edges: Vec<Edge>) {
        for edge in &edges {
            self.widen_header(self.index, &edge.cells);
        }
        let assumed: Vec<_> = self.assumed.headers[&self.index].iter().copied().map(Cell::stored).collect();
        self.defer_work(0, assumed.len());
        self.steps += self.instructions.len() - self.index;
        edges.extend(self.entrance().map(|block| Edge { block, cells: assumed.clone() }));

        let mut header = Header { index: self.index, block: self.ir.hot_block(), carried: Vec::new() };
        let mut cells = assumed;
        self.ir.switch_to(header.block);
        for local in self.locals_assigned_in_loop() {
            let types = cells[local].types;
            if self.assumed.wide_locals.get(&(self.index, local)) == Some(&true)
                && self.may_carry_wide(types, edges.len())
            {
                cells[local] = self.carried_wide();
            } else if matches!(types, Types::INT | Types::FLOAT) {
                let payload = self.ir.parameter(header.block, register_for(types));
                cells[local] = Cell { is_stored: true, ..Cell::owned(Loaded::of(types, payload)) };
            } else {
                continue;
            }
            header.carried.push(local);
        }
        for edge in edges {
            self.resume_edge(edge);
            self.settle_for_header(self.index);
            self.enter_header(&header);
        }
        self.resume_edge(Edge { block: header.block, cells });
        self.headers[self.index] = Some(header);
    }

    /// Those in the loop that starts at the current instruction.
    fn locals_assigned_in_loop(&self) -> BTreeSet<usize> {
        let rest = &self.instructions[self.index..];
        let jumps_back = |op| matches!(op, Op::Jump(target) | Op::JumpIf(_, target) if target == self.index);
        let length = rest.iter().rposition(|instruction| jumps_back(instruction.op)).unwrap_or(0);
        let assigned = |op| match op {
            Op::Put { variable: Variable::Local(local), .. } | Op::Update(local, _) => Some(local),
            _ => None,
        };
        rest[..length].iter().filter_map(|instruction| assigned(instruction.op)).collect()
    }
}

/// What holds for a cell on each of several edges, and whether the edges must pass its value in registers.
fn common(cells: impl Iterator<Item = Cell> + Clone) -> (Cell, bool) {
    let first = cells.clone().next().expect("there is an edge");
    let agree = |same: fn(&Cell, &Cell) -> bool| cells.clone().all(|cell| same(&cell, &first));
    let types = cells.clone().fold(Types::NONE, |types, cell| types | cell.types);
    let has_same_registers = agree(|a, b| a.registers == b.registers && a.types == b.types);
    let cell = Cell {
        types,
        keeper: if agree(|a, b| a.keeper == b.keeper) { first.keeper } else { Keeper::Own },
        registers: first.registers.filter(|_| has_same_registers),
        is_stored: cells.clone().all(|cell| cell.is_stored),
        literal: first.literal.filter(|_| agree(|a, b| a.literal == b.literal)),
        unmade: None,
    };
    let is_loaded_number =
        matches!(types, Types::INT | Types::FLOAT) && cells.clone().all(|cell| cell.registers.is_some());
    (cell, cell.registers.is_none() && (!cell.is_stored || is_loaded_number))
}
