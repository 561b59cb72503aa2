//! The hooks that the engine calls as functions get hot, and that compiled code calls as it exits.

pub mod helpers;
mod link;
mod probe;
mod sites;
mod snapshot;
mod watch;

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use quickjs as qjs;
use quickjs::layout as c;

use super::code::{Entry, Exit, Missing, Reason};
use super::events::Event;
use super::intrinsic::Intrinsic;
use super::{JitMode, Pins};
use crate::debug;
use crate::engine::raw::{borrowed, context, current_frame, field};
use crate::engine::{self, Js};
use crate::slot::{self, Ending};
use link::{LinkedFunction, WARM_EVENTS};
pub use snapshot::{Opcode, RawBytecode};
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
    on_osr: unsafe extern "C" fn(RawBytecode, *const u8, *const qjs::JSValue) -> Action,
    on_instruction: unsafe extern "C" fn(RawBytecode, *const u8, *const qjs::JSValue),
    on_free: unsafe extern "C" fn(*mut LinkedFunction),
}

const _: () = assert!(offset_of!(Hooks, on_call) == c::HOOK_CALL && offset_of!(Hooks, on_osr) == c::HOOK_OSR);
const _: () = assert!(offset_of!(Hooks, on_instruction) == c::HOOK_INSTRUCTION && size_of::<Hooks>() == c::HOOKS);

static HOOKS: Hooks = Hooks { on_call, on_osr, on_instruction, on_free };

#[derive(Default)]
struct Session {
    mode: Cell<JitMode>,
    threshold: Cell<i32>,
    spent: Cell<usize>,
    last_id: Cell<u64>,
    pins: Cell<Option<*const Pins>>,
}

fn session() -> &'static Session {
    engine::local()
}

/// For the boot. It does nothing unless a developer has asked for the probe.
pub fn install_probe() -> Js<()> {
    if debug::switches().probe { probe::install() } else { Ok(()) }
}

fn address_of(intrinsic: Intrinsic) -> usize {
    // SAFETY: the context is live, and the number is in its list.
    unsafe { helpers::engine_original(context(), Intrinsic::ALL[intrinsic as usize].1) }.addr()
}

/// Turns the compiler on while `run` runs. A boot never does, so an image holds no address of any code. The pins must be
/// kept until the slot is reset.
pub fn with_compiler<T>(mode: JitMode, pins: &Pins, run: impl FnOnce() -> T) -> T {
    if mode == JitMode::Off {
        return run();
    }
    let threshold = if mode.is_forced() { 1 } else { WARM_EVENTS };
    let session = session();
    session.mode.set(mode);
    session.threshold.set(threshold);
    session.pins.set(Some(pins));
    // SAFETY: the hooks are static.
    unsafe { helpers::jit_start(context(), &HOOKS, threshold) };
    let result = run();
    session.pins.set(None);
    result
}

/// A panic must not unwind into C or compiled code, so it ends the run.
fn guarded<T>(hook: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(hook)).unwrap_or_else(|_| {
        session().mode.get().abort_if_testing();
        slot::end(Ending::Panic)
    })
}

/// Before the interpreter makes a frame. If this links code, the engine calls that instead.
extern "C" fn on_call(function: RawBytecode) -> Action {
    guarded(|| {
        let Some(link) = LinkedFunction::of(function) else { return Action::Interpret };
        if link.take_new_code(Entry::Call) || !link.warm_up(Entry::Call, Entry::Call) {
            return Action::Interpret;
        }
        let action = link.sample(Entry::Call);
        link.take_new_code(Entry::Call);
        action
    })
}

/// At a loop's turn, or as a suspended function goes on, if there is no code for this frame. If this links code, the
/// engine tries that.
unsafe extern "C" fn on_osr(function: RawBytecode, pc: *const u8, stack_pointer: *const qjs::JSValue) -> Action {
    let hook = || {
        let link = LinkedFunction::of(function)?;
        if link.take_new_code(Entry::Osr) {
            return None;
        }
        let entry = link.entry_for_loops();
        if !link.warm_up(Entry::Osr, entry) {
            return None;
        }
        if entry == Entry::Call {
            link.pause(Entry::Call, 1);
            // Until a call has been watched, nothing is known of the code before the loop.
            if link.function.has_watched_start() {
                return Some(link.sample(Entry::Call));
            }
        }
        if !link.function.tier(Entry::Osr).is_closed.load(Relaxed) {
            // SAFETY: the engine passes the position of the function's frame, which is the current one.
            let frame = unsafe { RawFrame::current(function, link, pc, stack_pointer) };
            link.function.add_osr_frame(frame.pc, &frame.types())?;
        }
        let action = link.sample(Entry::Osr);
        link.take_new_code(Entry::Osr);
        Some(action)
    };
    guarded(hook).unwrap_or(Action::Interpret)
}

unsafe extern "C" fn on_instruction(function: RawBytecode, pc: *const u8, stack_pointer: *const qjs::JSValue) {
    guarded(|| {
        let link = LinkedFunction::of(function)?;
        // SAFETY: the engine passes the position of the function's frame, which is the current one.
        watch::watch(function, link, &unsafe { RawFrame::current(function, link, pc, stack_pointer) })
    });
}

unsafe extern "C" fn on_free(link: *mut LinkedFunction) {
    // SAFETY: `LinkedFunction::of` made the box, and its function is being freed.
    guarded(|| drop(unsafe { Box::from_raw(link) }));
}

/// Tells whether the code that is inlined at `site` may stand for `callee`, and readies its sites if so.
///
/// # Safety
/// Only compiled code calls this, with its own call, one of its own sites and a live object.
pub unsafe extern "C" fn on_callee(call: *mut c_void, site: *const u8, callee: *mut c_void) -> bool {
    // SAFETY: the call's function is the one whose code is running, and the caller vouches for the callee.
    let (caller, callee) =
        unsafe { (RawBytecode::of_object(*field(call, c::CALL_FUNCTION)), RawBytecode::of_object(callee)) };
    guarded(|| LinkedFunction::of(caller?)?.admit_callee(site, callee?)).unwrap_or(false)
}

/// Makes the frame what the interpreter expects, and tells `call` where it is to go on.
///
/// # Safety
/// Only compiled code calls this, with its own call and one of its own exits, having stored its part of the `operands`.
pub unsafe extern "C" fn on_exit(call: *mut c_void, exit: &Exit, operands: *mut qjs::JSValue) {
    // SAFETY: the call's function is the one whose code is running.
    let function: RawBytecode = unsafe { *field(*field(call, c::CALL_FUNCTION), c::FUNCTION_BYTECODE) };
    let link = || LinkedFunction::of(function).expect("code runs only once it is linked");
    if debug::switches().watch_compiler() {
        guarded(|| {
            let function = link().function;
            let instruction = function.profile().expect("it has been compiled").instructions[exit.instruction];
            function.report(Event::Exited(exit.reason, instruction));
        });
    }
    let action = match exit.reason {
        Reason::Throw => Action::Throw,
        Reason::Leave => Action::Interpret,
        Reason::GuardFailed | Reason::NoFeedback => guarded(|| link().deoptimize(exit)),
    };
    // SAFETY: the exit describes the current frame, and a borrowed value's keeper has not changed since it was read.
    unsafe {
        let local =
            |locals, index: u16| (*field::<*const qjs::JSValue>(current_frame(), locals)).add(index.into()).read();
        for &(depth, missing) in &exit.missing {
            let operand = operands.add(depth.into());
            match missing {
                Missing::Tag(tag) => (*operand).tag = tag.into(),
                Missing::Argument(index) => operand.write(local(c::FRAME_ARGUMENTS, index)),
                Missing::Variable(index) => operand.write(local(c::FRAME_VARIABLES, index)),
            }
        }
        for &depth in &exit.borrowed {
            std::mem::forget(borrowed(operands.add(depth.into())).clone());
        }
        if let Some(position) = exit.position {
            *field(call, c::CALL_PC) = function.code().as_ptr().add(position.pc as usize);
            *field(call, c::CALL_STACK_POINTER) = operands.add(position.depth);
        }
        *field(call, c::CALL_ACTION) = action;
    }
}
