//! From instructions and their feedback to Cranelift's IR.
//!
//! Start with `state`, which says what is known of each value, and `exits`, which says what happens when a guess is
//! wrong. `flow`, `frame`, `prologue` and `epilogue` tie the instructions together. Each other module translates one
//! family of them.

mod arrays;
mod caches;
mod calls;
mod classes;
mod comparisons;
mod elements;
mod entrances;
mod epilogue;
mod exits;
mod finally;
mod flow;
mod frame;
mod general;
mod inlined;
mod intrinsics;
mod ir;
mod iteration;
mod literals;
mod numbers;
mod prologue;
mod properties;
mod search;
mod state;
mod strings;
mod tidy;
mod value;
mod variables;
mod wide;

use std::collections::{BTreeMap, BTreeSet};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, Function, Signature, Value};
use cranelift_codegen::isa::CallConv;
use quickjs::layout as c;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bytecode::{Constant, FunctionBytecode, Instruction, Op};
use super::code::{Entry, Exit, Plan, PlannedSite, Reason, Site};
use super::feedback::Seen;
use super::inlining::Knowledge;
use super::types::Types;
use crate::jit::limits::{KEPT_BYTES_PER_BYTE, MAX_OPERATIONS, MAX_PENDING_WORK, MAX_TRANSLATION_STEPS};
use finally::FinallyCall;
use flow::{Edge, Header};
use frame::FrameLayout;
use inlined::InlinedCall;
use ir::{Address, Ir, at};
use state::Cell;
use value::Loaded;
use wide::Range;

/// The types of the locals and operands at some instructions, by their index.
pub type FrameTypes = BTreeMap<usize, Vec<Types>>;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub bytecode: &'a FunctionBytecode,
    pub instructions: &'a [Instruction],
    pub knowledge: &'a Knowledge,
    pub entry: Entry,
    /// Compile every instruction, and give each a fallback, so that the code never has to be made again.
    pub is_exhaustive: bool,
    /// A first guess, which the translation corrects.
    pub is_leaf: bool,
}

/// What a translation takes for granted until it finds otherwise, and starts again.
struct Assumptions {
    headers: FrameTypes,
    is_leaf: bool,
    /// The calls whose callees only seemed pure, by their index.
    real_calls: BTreeSet<usize>,
    /// By header and local, whether all floats that have come back there were made from integers: see `wide`.
    wide_locals: BTreeMap<(usize, usize), bool>,
}

struct Translator<'a> {
    ir: Ir<'a>,
    bytecode: &'a FunctionBytecode,
    instructions: &'a [Instruction],
    knowledge: &'a Knowledge,
    /// While the three above, and all that goes by instruction, are those of a function that is being inlined.
    inlined: Option<InlinedCall>,
    entry: Entry,
    is_exhaustive: bool,
    frame: FrameLayout,
    assumed: &'a mut Assumptions,
    /// An assumption has been corrected after it was used, so this translation will be thrown away.
    is_stale: bool,
    /// What the joins and entrances so far will emit: see [`Translator::defer_work`].
    pending_work: usize,
    /// The bytes that the exits' tables may still take.
    table_room: isize,
    /// The work so far, of which an instruction that is looked at out of turn is one step.
    steps: usize,

    // By the index of an instruction. The index past the last stands for the end of a call.
    edges: Vec<Vec<Edge>>,
    headers: Vec<Option<Header>>,

    /// In code for a call, where the frame has been linked and the variables are yet to be set.
    body: Block,
    entrances: Vec<(usize, Block)>,
    exit_block: Block,
    #[expect(clippy::vec_box, reason = "the code holds each one's address")]
    exits: Vec<Box<Exit>>,
    sites: Vec<PlannedSite>,
    callees: Vec<FunctionBytecode>,
    /// For each `DefineField` that belongs to an object literal, the literal and the key's place in it.
    literal_keys: BTreeMap<usize, (usize, usize)>,
    /// The elements of each array literal, each with a reference that the array takes over.
    unmade_arrays: Vec<Vec<Loaded>>,
    finally_calls: Vec<FinallyCall>,
    /// Registers that are known to hold an atom or a one-character string of the engine's. No other of those has its text.
    interned: FxHashSet<Value>,
    /// Of the registers that hold a constant int or a wide integer.
    ranges: FxHashMap<Value, Range>,

    // The current instruction.
    index: usize,
    instruction: Instruction,
    seen: Seen,
    cells: Vec<Cell>,
    has_fallback: bool,
    failure_block: Option<Block>,
}

/// Fills `function` in, unless that takes too much work. OSR code starts from frames like those in `osr_frames`.
pub fn translate(
    source: Source,
    osr_frames: FrameTypes,
    convention: CallConv,
    function: &mut Function,
) -> Option<Plan> {
    let mut assumed = Assumptions {
        headers: osr_frames,
        is_leaf: source.is_leaf,
        real_calls: BTreeSet::new(),
        wide_locals: BTreeMap::new(),
    };
    let mut steps = 0;
    loop {
        function.clear();
        function.signature = Signature::new(convention);
        function.signature.params = vec![AbiParam::new(I64); 2];
        let source = Source { is_leaf: assumed.is_leaf, ..source };
        let mut translator = Translator::new(function, &source, &mut assumed);
        translator.steps = steps;
        translator.run()?;
        steps = translator.steps;
        if !translator.is_stale {
            let Translator { exits, sites, callees, .. } = translator;
            tidy::tidy(function);
            return Some(Plan { exits, sites, callees });
        }
    }
}

impl<'a> Translator<'a> {
    fn new(function: &'a mut Function, source: &Source<'a>, assumed: &'a mut Assumptions) -> Self {
        let mut ir = Ir::new(function);
        let count = source.instructions.len() + 1;
        Self {
            frame: FrameLayout::open(&mut ir, source),
            body: ir.hot_block(),
            exit_block: ir.cold_block(),
            ir,
            bytecode: source.bytecode,
            instructions: source.instructions,
            knowledge: source.knowledge,
            inlined: None,
            entry: source.entry,
            is_exhaustive: source.is_exhaustive,
            assumed,
            is_stale: false,
            pending_work: 0,
            table_room: (source.bytecode.code.len() * KEPT_BYTES_PER_BYTE).cast_signed(),
            steps: 0,
            edges: (0..count).map(|_| Vec::new()).collect(),
            headers: vec![None; count],
            entrances: Vec::new(),
            exits: Vec::new(),
            sites: vec![PlannedSite { site: Site::Constant(Constant::Bytecode), callee: None }],
            callees: Vec::new(),
            literal_keys: BTreeMap::new(),
            unmade_arrays: Vec::new(),
            finally_calls: Vec::new(),
            interned: FxHashSet::default(),
            ranges: FxHashMap::default(),
            index: 0,
            instruction: source.instructions[0],
            seen: Seen::default(),
            cells: Vec::new(),
            has_fallback: false,
            failure_block: None,
        }
    }

    fn run(&mut self) -> Option<()> {
        let start = self.ir.current();
        let exit = self.ir.parameter(self.exit_block, I64);
        if self.entry == Entry::Call {
            self.start_call();
            self.fall_into(0);
        }
        if self.translate_body()? {
            self.end_call();
        }
        self.end_exits(exit);
        if self.entry == Entry::Osr {
            self.dispatch_entrances(start);
        }
        Some(())
    }

    /// Tells whether any return is reached. If so, the code goes on from where all have met.
    fn translate_body(&mut self) -> Option<bool> {
        for (index, (&instruction, &seen)) in self.instructions.iter().zip(&self.knowledge.feedback).enumerate() {
            (self.index, self.instruction, self.seen) = (index, instruction, seen);
            self.check_size()?;
            if !self.arrive() {
                continue;
            }
            // Much of the work for an instruction grows with the frame.
            self.steps += self.cells.len() + 64;
            self.has_fallback = seen.is_irregular || self.is_exhaustive;
            self.failure_block = None;
            if seen.is_reached || self.is_exhaustive {
                self.translate_instruction();
            } else {
                self.exit(Reason::NoFeedback);
            }
        }
        self.index = self.instructions.len();
        self.check_size()?;
        Some(self.arrive())
    }

    /// Counts what the jumps so far may come to emit, so that the translation stops before it has taken the memory.
    fn check_size(&mut self) -> Option<()> {
        let is_small = self.ir.function().dfg.num_insts() <= MAX_OPERATIONS && self.pending_work <= MAX_PENDING_WORK;
        (is_small && self.table_room >= 0 && self.steps <= MAX_TRANSLATION_STEPS).then_some(())
    }

    fn translate_instruction(&mut self) {
        self.make_popped_arrays();
        match self.instruction.op {
            Op::Jump(target) => return self.go_to(target),
            // The interpreter ends a frame that it began.
            Op::Return | Op::Call { is_tail: true, .. } if self.entry == Entry::Osr && self.inlined.is_none() => {
                return self.exit(Reason::Leave);
            }
            Op::Finally(target) => return self.enter_finally(target),
            Op::EndFinally => return self.end_finally(),
            Op::Unwind => return self.unwind(),
            Op::Leave => return self.exit(Reason::Leave),
            Op::Return if self.instruction.pops == 0 => self.push_small(Types::UNDEFINED, 0),
            Op::Return => {}
            Op::JumpIf(when, target) => {
                let is_truthy = self.truthiness();
                self.replace(1, &[]);
                self.jump_if(is_truthy, when, target);
            }
            Op::Call { has_receiver, .. } => self.call(has_receiver),
            Op::Construct => self.construct(),
            Op::Step(_) | Op::EngineCall(_) | Op::PushArguments => self.general(),
            Op::InitializeOnce(local) => self.initialize_once(local),
            Op::PushSpecial(special) => self.push_special(special),
            Op::CheckConstructing => self.check_constructing(),
            Op::CheckConstructorResult => self.check_constructor_result(),
            Op::CheckBrand => self.check_brand(),
            Op::GetSuper => self.get_super(),
            Op::GetPrivate => self.get_private(),
            Op::PutPrivate => self.put_private(),

            Op::Push(types, payload) => self.push_small(types, payload),
            Op::PushConstant(types, constant) => self.push_constant(types, constant),
            Op::PushThis => self.push_this(),
            Op::Shuffle(order) => self.shuffle(order),
            Op::Get { variable, is_checked } => self.get(variable, is_checked),
            Op::GetFirstTwoVariables => self.get_first_two_variables(),
            Op::Put { variable, is_checked } => self.put(variable, is_checked),
            Op::Uninitialize(local) => self.uninitialize(local),
            Op::Close(local) => self.close(local),

            Op::GetGlobal => self.get_global(),
            Op::PutGlobal => self.put_global(),
            Op::NewClosure(constant) => self.new_closure(constant),
            Op::NewArray => self.new_array(),
            Op::NewObject(expected) => self.new_object(expected),
            Op::DefineField => self.define_field(),
            Op::GetField { is_length } => self.get_field(is_length),
            Op::PutField => self.put_field(),
            Op::GetElement => self.get_element(),
            Op::PutElement => self.put_element(),
            Op::ToObject => self.pass_if(Types::OBJECT),
            Op::ToKey => self.pass_key(),
            Op::StartForOf => self.start_for_of(),
            Op::NextOf => self.next_of(),
            Op::CloseIterator => self.close_iterator(),

            Op::Update(local, operator) => self.update(local, operator),
            Op::Arithmetic(operator) => self.arithmetic(operator),
            Op::Increment(operator) => self.increment(operator),
            Op::Bitwise(operator) => self.bitwise(operator),
            Op::Negate => self.negate(),
            Op::ToNumber => self.pass_if(Types::NUMBER),
            Op::BitwiseNot => self.bitwise_not(),

            Op::Compare(comparison) => self.compare(comparison),
            Op::Equal { is_strict, is_negated } => self.equal(is_strict, is_negated),
            Op::Not => self.not(),
            Op::Is(types) => self.is(types),
            Op::TypeOf => self.type_of(),
            Op::TypeOfIsFunction => self.type_of_is_function(),
        }
        self.go_on();
    }

    /// Leads from the end of the current instruction to whatever follows it.
    fn go_on(&mut self) {
        match self.instruction.op {
            Op::Return | Op::Call { is_tail: true, .. } => self.return_top(),
            _ => self.fall_into(self.index + 1),
        }
    }

    /// A new site in the table that each run links the code with.
    fn site(&mut self, site: Site) -> Address {
        self.sites.push(PlannedSite { site, callee: self.inlined.map(|call| call.site) });
        at(self.frame.sites, (self.sites.len() - 1) * c::SITE)
    }
}
