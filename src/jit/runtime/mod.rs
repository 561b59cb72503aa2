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
use super::code::{Exit, Reason, Way};
use super::intrinsic::Intrinsic;
use crate::engine::raw::{borrowed, context, field};
use crate::engine::{self, Js, Script, Value};
use crate::slot::{self, Ending};
use link::{Link, WARM_EVENTS};
pub use snapshot::Opcode;
use snapshot::RawBytecode;
use watch::RawFrame;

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
    on_resume: unsafe extern "C" fn(RawBytecode, *const u8, *const qjs::JSValue) -> Action,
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

/// Before the interpreter makes a frame. If this links code, the engine calls that instead.
extern "C" fn on_call(function: RawBytecode) -> Action {
    guarded(|| {
        let Some(link) = Link::of(function) else { return Action::Interpret };
        if link.take_new_code(Way::Call) || !link.warm_up(Way::Call) {
            return Action::Interpret;
        }
        let action = link.sample(Way::Call);
        link.take_new_code(Way::Call);
        action
    })
}

/// At a loop's turn, or as a suspended function goes on, if there is no code for this frame. If this links code, the
/// engine tries that.
unsafe extern "C" fn on_resume(function: RawBytecode, pc: *const u8, stack_pointer: *const qjs::JSValue) -> Action {
    let hook = || {
        let link = Link::of(function)?;
        if link.take_new_code(Way::Resume) || !link.warm_up(Way::Resume) {
            return None;
        }
        if !link.function.tier(Way::Resume).is_closed.load(Relaxed) {
            // SAFETY: the engine passes the position of the function's frame, which is the current one.
            let frame = unsafe { RawFrame::current(function, link, pc, stack_pointer) };
            link.function.add_resumed_frame(frame.pc, &frame.types())?;
        }
        let action = link.sample(Way::Resume);
        link.take_new_code(Way::Resume);
        Some(action)
    };
    guarded(hook).unwrap_or(Action::Interpret)
}

unsafe extern "C" fn on_instruction(function: RawBytecode, pc: *const u8, stack_pointer: *const qjs::JSValue) {
    guarded(|| {
        let link = Link::of(function)?;
        // SAFETY: the engine passes the position of the function's frame, which is the current one.
        watch::watch(function, link, &unsafe { RawFrame::current(function, link, pc, stack_pointer) })
    });
}

unsafe extern "C" fn on_free(link: *mut Link) {
    // SAFETY: `Link::of` made the box, and its function is being freed.
    guarded(|| drop(unsafe { Box::from_raw(link) }));
}

/// Makes the frame what the interpreter expects, and tells `call` where it is to go on.
///
/// # Safety
/// Only compiled code calls this, with its own call and one of its own exits, having stored all of its `operands`.
pub unsafe extern "C" fn on_exit(call: *mut c_void, exit: &Exit, operands: *mut qjs::JSValue) {
    // SAFETY: the call's function is the one whose code is running.
    let function: RawBytecode = unsafe { *field(*field(call, c::CALL_FUNCTION), c::FUNCTION_BYTECODE) };
    let action = match exit.reason {
        Reason::Throw => Action::Throw,
        Reason::Leave => Action::Interpret,
        Reason::Miss => guarded(|| Link::of(function).expect("code runs only once it is linked").miss(exit)),
    };
    // SAFETY: the exit describes this frame, and a borrowed value's keeper has not changed since it was read.
    unsafe {
        for &depth in &exit.borrowed {
            std::mem::forget(borrowed(operands.add(depth)).clone());
        }
        if let Some(position) = exit.position {
            *field(call, c::CALL_PC) = function.code().as_ptr().add(position.pc as usize);
            *field(call, c::CALL_STACK_POINTER) = operands.add(position.depth);
        }
        *field(call, c::CALL_ACTION) = action;
    }
}
