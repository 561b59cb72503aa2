//! Machine code, and what is needed to enter and leave it.

use std::sync::atomic::AtomicBool;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

use super::JitMode;
use super::bytecode::{Constant, FunctionBytecode};
use super::events::{self, Refusal};
use super::feedback::Seen;
use super::limits::MAX_OPERATIONS;
use super::translate::{FrameTypes, Source, translate};
use crate::slot::{Guarded, Shared};
use crate::system::Executable;

/// The two ways into a function, each with code of its own. The numbers are those of the C `JitEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Call = quickjs::layout::JIT_CALL as isize,
    /// On-stack replacement: taking over a frame of the interpreter's, at a loop's turn or after an `await` or a `yield`.
    Osr = quickjs::layout::JIT_OSR as isize,
}

impl Entry {
    /// Of its item in an array that has a pointer for each entry.
    pub fn offset(self) -> usize {
        self as usize * size_of::<usize>()
    }
}

/// What a run must put in one site of the code's table: a constant, or an empty inline cache.
#[derive(Clone, Copy)]
pub enum Site {
    Constant(Constant),
    /// For the property whose atom is at this offset in the bytecode.
    Name(u32),
    /// For a property whose atom is one of the engine's own.
    Predefined(i32),
    /// For a property whose name is computed. It comes to hold a reference to the last one.
    Key,
    /// Comes to hold the shape of an object literal. The sites of its keys follow it.
    Literal,
    /// Comes to hold the id of a function that is inlined, whose bytecode has this index in the plan.
    Callee(usize),
}

#[derive(Clone, Copy)]
pub struct PlannedSite {
    pub site: Site,
    /// For a site of an inlined function, the index of that one's [`Site::Callee`]. It is filled in with that.
    pub callee: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A deoptimization: the code met values that it was not made for.
    GuardFailed,
    /// A deoptimization: the instruction had never run when the code was made.
    NoFeedback,
    /// The instruction is one that is always left to the interpreter.
    Leave,
    Throw,
}

#[derive(Clone, Copy)]
pub struct Position {
    pub pc: u32,
    /// Of the operand stack.
    pub depth: usize,
}

/// A part of an operand that an exit leaves to `on_exit`. Exits are many and rarely taken, so each store that they lack makes
/// compiling quicker.
#[derive(Clone, Copy)]
pub enum Missing {
    /// The code has stored only the payload.
    Tag(i8),
    /// All of it: it is a copy of this argument.
    Argument(u16),
    Variable(u16),
}

/// A place where the code gives its frame to the interpreter.
pub struct Exit {
    pub entry: Entry,
    pub instruction: usize,
    pub reason: Reason,
    /// `None` after a step that threw, since the interpreter has left the position in the call.
    pub position: Option<Position>,
    /// By the operand's depth, from the bottom of the stack.
    pub missing: Box<[(u16, Missing)]>,
    /// The depths of the operands that have no reference of their own yet.
    pub borrowed: Box<[u16]>,
    pub has_deoptimized: AtomicBool,
}

impl Exit {
    pub fn table_bytes(&self) -> usize {
        size_of_val(&*self.missing) + size_of_val(&*self.borrowed)
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.table_bytes()
    }
}

pub struct Plan {
    #[expect(clippy::vec_box, reason = "the code holds each one's address")]
    pub exits: Vec<Box<Exit>>,
    pub sites: Vec<PlannedSite>,
    pub callees: Vec<FunctionBytecode>,
}

pub struct Code {
    memory: Executable,
    pub plan: Plan,
    /// What it was made for.
    pub feedback: Vec<Seen>,
}

/// `None` on a processor that Cranelift does not know.
fn this_machine(mode: JitMode) -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verifies = if cfg!(any(debug_assertions, feature = "checked-heap")) { "true" } else { "false" };
    for (name, value) in [
        // The optimizer would fold a guest's small constants into large ones of its choice.
        ("opt_level", "none"),
        ("enable_verifier", verifies),
        // A test compiles all that it runs, and what it tests is our translation.
        ("regalloc_algorithm", if mode.is_forced() { "single_pass" } else { "backtracking" }),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

impl Code {
    pub fn compile(source: Source, osr_frames: FrameTypes, mode: JitMode) -> Result<Self, Refusal> {
        // A process is either forced or not.
        static MACHINE: Shared<Option<OwnedTargetIsa>> = Shared::new();
        let machine = MACHINE.get_or_make_outside(|| this_machine(mode)).as_deref().ok_or(Refusal::UnknownProcessor)?;
        // The last function's tables are used again, unless they would keep much memory.
        static SPARE: Guarded<Option<Context>> = Guarded::new(None);
        let mut context = SPARE.lock().take().unwrap_or_else(Context::new);
        let plan = translate(source, osr_frames, machine.default_call_conv(), &mut context.func);
        let plan = plan.ok_or(Refusal::TooMuchWork)?;
        events::dump_ir(&source.bytecode.label, &context.func);
        let is_small = context.func.dfg.num_insts() <= MAX_OPERATIONS / 20;
        let compiled = context.compile(machine, &mut ControlPlane::default());
        let compiled = compiled.unwrap_or_else(|error| panic!("the translation is not valid: {:?}", error.inner));
        // On a processor without a rounding instruction, Cranelift would have us link its library calls.
        if !compiled.buffer.relocs().is_empty() {
            return Err(Refusal::UnknownProcessor);
        }
        let memory = Executable::new(compiled.code_buffer()).map_err(|_| Refusal::NoExecutableMemory)?;
        events::name_for_perf(&source.bytecode.label, source.entry, &memory);
        if is_small {
            context.clear();
            *SPARE.lock() = Some(context);
        }
        Ok(Self { memory, plan, feedback: source.knowledge.feedback.clone() })
    }

    pub fn address(&self) -> *const u8 {
        self.memory.address()
    }

    /// About what it takes in memory.
    pub fn bytes(&self) -> usize {
        let tables =
            self.plan.exits.iter().map(|exit| exit.bytes()).sum::<usize>() + size_of_val(self.plan.sites.as_slice());
        let callees: usize = self.plan.callees.iter().map(|callee| size_of_val(callee) + 2 * callee.code.len()).sum();
        self.memory.bytes() + tables + callees + size_of_val(self.feedback.as_slice())
    }
}
