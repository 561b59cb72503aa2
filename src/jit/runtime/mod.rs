//! The hooks that the engine calls as functions get hot, and that compiled code calls as it exits.

pub mod helpers;
mod link;
mod sites;
mod snapshot;
mod watch;

use std::cell::{Cell, OnceCell};
use std::ffi::c_void;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use quickjs as qjs;
use quickjs::layout as c;

use super::JitMode;
use super::code::{Code, Exit, Reason, Way};
use super::intrinsic::Intrinsic;
use crate::engine::raw::{borrowed, context, field};
use crate::engine::{self, Js, Script, Value};
use crate::slot::{self, Ending};
use link::{Link, WARM_EVENTS};
pub use snapshot::Opcode;
use snapshot::RawBytecode;
use watch::types_of;

/// What the interpreter is to do with a frame: the C `JitAction`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
enum Action {
    Interpret = c::JIT_INTERPRET,
    Watch = c::JIT_WATCH,
    Throw = c::JIT_THROW,
}

/// The C `JitHooks`.
#[repr(C)]
struct Hooks {
    on_call: extern "C" fn(RawBytecode) -> Action,
    on_resume: unsafe extern "C" fn(RawBytecode, *mut c_void),
    on_instruction: unsafe extern "C" fn(RawBytecode, *const u8, *const qjs::JSValue),
    on_free: unsafe extern "C" fn(*mut Link),
}

const _: () = assert!(offset_of!(Hooks, on_call) == c::HOOK_CALL && offset_of!(Hooks, on_resume) == c::HOOK_RESUME);
const _: () = assert!(offset_of!(Hooks, on_instruction) == c::HOOK_INSTRUCTION && size_of::<Hooks>() == c::HOOKS);

static HOOKS: Hooks = Hooks { on_call, on_resume, on_instruction, on_free };

#[derive(Default)]
struct Session {
    intrinsics: OnceCell<Vec<Value>>,
    mode: Cell<JitMode>,
    threshold: Cell<i32>,
    spent: Cell<usize>,
}

fn session() -> &'static Session {
    engine::local()
}

/// For the boot, once the built-ins are as a guest will find them.
pub fn capture_intrinsics() -> Js<()> {
    let list =
        Script::compile(&format!("[{}]", Intrinsic::ALL.map(|(_, source)| source).join(",")), c"built-in")?.run()?;
    let intrinsics = (0..Intrinsic::ALL.len() as u64).map(|index| list.get_index(index)).collect::<Js<_>>()?;
    session().intrinsics.get_or_init(|| intrinsics);
    Ok(())
}

fn intrinsic_value(intrinsic: Intrinsic) -> &'static Value {
    &session().intrinsics.get().expect("captured at boot")[intrinsic as usize]
}

/// Turns the compiler on for this run. A boot never does, so an image holds no address of any code.
pub fn start(mode: JitMode) {
    if mode != JitMode::Off {
        let threshold = if mode.is_forced() { 1 } else { WARM_EVENTS };
        session().mode.set(mode);
        session().threshold.set(threshold);
        // SAFETY: the hooks are static.
        unsafe { helpers::jit_start(context(), &HOOKS, threshold) };
    }
}

/// A panic must not unwind into C or compiled code, so it ends the run.
fn guarded<T>(hook: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(hook)).unwrap_or_else(|_| slot::end(Ending::Panic))
}

/// The values of the frame that is running.
struct RawFrame<'a> {
    arguments: &'a [qjs::JSValue],
    variables: &'a [qjs::JSValue],
    operands: &'a [qjs::JSValue],
}

impl RawFrame<'_> {
    /// # Safety
    /// The current frame is that of the link's function.
    unsafe fn operand_stack(link: &Link) -> *mut qjs::JSValue {
        let bytecode = &link.function.bytecode;
        // SAFETY: the operand stack follows the variables.
        unsafe { Self::values(c::FRAME_VARIABLES).add(bytecode.local_count() - bytecode.argument_count) }
    }

    /// # Safety
    /// There is a current frame, and it has a pointer to values at `offset`.
    unsafe fn values(offset: usize) -> *mut qjs::JSValue {
        // SAFETY: passed on to the caller.
        unsafe { *field(*field(*field(context().cast(), c::CONTEXT_RUNTIME), c::RUNTIME_FRAME), offset) }
    }

    /// # Safety
    /// The current frame is that of the link's function, and its operands end at `stack_pointer`.
    unsafe fn current(link: &Link, stack_pointer: *const qjs::JSValue) -> Self {
        let bytecode = &link.function.bytecode;
        // SAFETY: a frame has at least as many arguments as its function declares. With none the pointer may be null.
        unsafe {
            let values = |start, count| if count == 0 { &[][..] } else { std::slice::from_raw_parts(start, count) };
            let operands = Self::operand_stack(link);
            Self {
                arguments: values(Self::values(c::FRAME_ARGUMENTS), bytecode.argument_count),
                variables: values(Self::values(c::FRAME_VARIABLES), bytecode.local_count() - bytecode.argument_count),
                operands: values(operands, stack_pointer.offset_from_unsigned(operands)),
            }
        }
    }

    fn types(&self) -> impl Iterator<Item = super::types::Types> {
        self.arguments.iter().chain(self.variables).chain(self.operands).map(types_of)
    }

    /// The number of the code's entrance for this frame, if it has one.
    fn entrance(&self, code: &Code, index: usize) -> Option<usize> {
        let entrances = &code.plan.entrances;
        let number = entrances.binary_search_by_key(&index, |&(index, _)| index).ok()?;
        let assumed = &entrances[number].1;
        let fits = self.types().count() == assumed.len() && self.types().zip(assumed).all(|(has, &may)| has.is(may));
        fits.then_some(number)
    }
}

/// Before the interpreter makes a frame. If this links code, the engine calls that instead.
extern "C" fn on_call(function: RawBytecode) -> Action {
    guarded(|| {
        let Some(link) = Link::of(function) else { return Action::Interpret };
        if link.code(Way::Call).is_some() || !link.warm_up(Way::Call) {
            return Action::Interpret;
        }
        let action = link.sample(Way::Call);
        link.code(Way::Call);
        action
    })
}

/// At a loop's turn, or as a suspended function goes on. `call` says where the frame is, and is told where it is after.
unsafe extern "C" fn on_resume(function: RawBytecode, call: *mut c_void) {
    guarded(|| {
        let link = Link::of(function)?;
        if link.code(Way::Resume).is_none() && !link.warm_up(Way::Resume) {
            return None;
        }
        let profile = link.function.profile()?;
        // SAFETY: the engine passes the position of the function's frame, which is the current one.
        let (pc, frame) = unsafe {
            let pc = (*field::<*const u8>(call, c::CALL_PC)).offset_from_unsigned(function.code().as_ptr());
            (pc, RawFrame::current(link, *field(call, c::CALL_STACK_POINTER)))
        };
        let index = profile.index_of(pc);
        let find_entrance = || link.code(Way::Resume).and_then(|code| Some((code, frame.entrance(code, index)?)));
        let found = find_entrance().or_else(|| {
            if !link.function.tier(Way::Resume).is_closed.load(Relaxed) {
                profile.add_resumed_frame(index, &frame.types().collect::<Vec<_>>());
            }
            link.pause(Way::Resume, WARM_EVENTS);
            // SAFETY: the field is a `JitAction`.
            unsafe { *field(call, c::CALL_ACTION) = link.sample(Way::Resume) };
            find_entrance()
        });
        let (code, entrance) = found?;
        link.pause(Way::Resume, 1);
        // SAFETY: the code is linked, and the frame has the types that the code assumes at this entrance.
        unsafe {
            *field(call, c::CALL_ENTRANCE) = entrance as u32;
            let enter: unsafe extern "C" fn(*mut qjs::JSContext, *mut c_void) = std::mem::transmute(code.address());
            enter(context(), call);
        }
        Some(())
    });
}

unsafe extern "C" fn on_instruction(function: RawBytecode, pc: *const u8, stack_pointer: *const qjs::JSValue) {
    guarded(|| {
        let link = Link::of(function)?;
        // SAFETY: the engine passes the position of the function's frame, which is the current one.
        let (pc, frame) =
            unsafe { (pc.offset_from_unsigned(function.code().as_ptr()), RawFrame::current(link, stack_pointer)) };
        watch::watch(function, link, pc, &frame)
    });
}

unsafe extern "C" fn on_free(link: *mut Link) {
    // SAFETY: `Link::of` made the box, and its function is being freed.
    guarded(|| drop(unsafe { Box::from_raw(link) }));
}

/// Makes the current frame what the interpreter expects, and tells `call` where it is to go on.
///
/// # Safety
/// Only compiled code calls this, with its own call and one of its own exits, having stored all of its operands.
pub unsafe extern "C" fn on_exit(call: *mut c_void, exit: &Exit) {
    // SAFETY: the call's function is the one whose code is running.
    let function: RawBytecode = unsafe { *field(*field(call, c::CALL_FUNCTION), c::FUNCTION_BYTECODE) };
    guarded(|| {
        let link = Link::of(function).expect("code runs only once it is linked");
        let action = match exit.reason {
            Reason::Throw => Action::Throw,
            Reason::Leave => Action::Interpret,
            Reason::Miss => link.miss(exit),
        };
        // SAFETY: the exit describes this frame, and a borrowed value's keeper has not changed since it was read.
        unsafe {
            let operands = RawFrame::operand_stack(link);
            for &depth in &exit.borrowed {
                std::mem::forget(borrowed(operands.add(depth)).clone());
            }
            if let Some(position) = exit.position {
                *field(call, c::CALL_PC) = function.code().as_ptr().add(position.pc as usize);
                *field(call, c::CALL_STACK_POINTER) = operands.add(position.depth);
            }
            *field(call, c::CALL_ACTION) = action;
        }
    });
}
