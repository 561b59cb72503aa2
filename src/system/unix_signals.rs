//! The two signals that take a thread back from a body: an interrupt from the watchdog, and a fault on a guard page.

use std::ffi::{c_int, c_void};
use std::mem::zeroed;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::time::Duration;

use super::unix_registers::{redirect, stack_pointer};
use crate::slot::Stop;
use crate::slot::control::Control;

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// macOS reports a guard page as SIGBUS.
const FAULTS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];
static EARLIER_FAULT_ACTIONS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();
static INTERRUPT: OnceLock<Option<c_int>> = OnceLock::new();

fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeroes is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action = zeroed();
        libc::sigaction(signal, null(), &mut action);
        action
    }
}

fn handle(signal: c_int, handler: Handler, flags: c_int) {
    // SAFETY: all zeroes is a valid `sigaction` with an empty mask, and the library stays loaded.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | flags;
        libc::sigaction(signal, &action, null_mut());
    }
}

/// A signal that nobody handles and that `process.on` has no name for.
fn interrupt_signal() -> Option<c_int> {
    *INTERRUPT.get_or_init(|| {
        #[cfg(target_os = "linux")]
        let candidates = libc::SIGRTMIN() + 8..libc::SIGRTMAX();
        #[cfg(not(target_os = "linux"))]
        let candidates = [libc::SIGEMT];
        let signal = candidates.into_iter().find(|&signal| action_of(signal).sa_sigaction == libc::SIG_DFL)?;
        handle(signal, on_interrupt, libc::SA_RESTART);
        Some(signal)
    })
}

pub fn install_handlers() {
    EARLIER_FAULT_ACTIONS.get_or_init(|| FAULTS.map(action_of));
    for signal in FAULTS {
        handle(signal, on_fault, libc::SA_ONSTACK);
    }
}

fn change_mask(how: c_int, signal: c_int) {
    // SAFETY: the set is initialized before use, and the mask is this thread's own.
    unsafe {
        let mut set = zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(how, &set, null_mut());
    }
}

/// Runs on the stack that it interrupts, so its frame, with the saved registers, travels with the slot.
extern "C" fn on_interrupt(signal: c_int, _info: *mut libc::siginfo_t, context: *mut c_void) {
    let Some(control) = Control::inside() else { return };
    control.hold();
    let errno = errno::errno();
    change_mask(libc::SIG_UNBLOCK, signal);
    control.suspend(Stop::SliceOver);
    adopt_frame(signal, context.cast(), errno);
    control.release();
}

/// Returning from a handler restores the alternate stack of the thread that it began on, which may be another.
/// The mask needs no such care, since every [`SlotThread`] has the same.
#[inline(never)]
fn adopt_frame(signal: c_int, context: *mut libc::ucontext_t, errno: errno::Errno) {
    // Blocked until the handler returns, so the frame cannot move again.
    change_mask(libc::SIG_BLOCK, signal);
    // SAFETY: the kernel gave the handler this context, and a null new stack only reads the current one.
    unsafe { libc::sigaltstack(null(), &raw mut (*context).uc_stack) };
    errno::set_errno(errno);
}

extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes a valid description and context to an SA_SIGINFO handler.
    let (details, registers) = unsafe { (&*info, &mut *context.cast::<libc::ucontext_t>()) };
    let was_sent = if cfg!(target_os = "linux") { details.si_code <= 0 } else { details.si_code > 0x10000 };
    // SAFETY: the address field of a fault is plain data.
    let address = unsafe { details.si_addr() }.addr();
    if !was_sent && let Some(target) = Control::recover_from_overflow(stack_pointer(registers), address) {
        // The fault may be in `on_interrupt`, which runs with its signal blocked.
        if let Some(&Some(interrupt)) = INTERRUPT.get() {
            // SAFETY: the set is the context's own.
            unsafe { libc::sigdelset(&mut registers.uc_sigmask, interrupt) };
        }
        return redirect(registers, target);
    }
    let Some(actions) = EARLIER_FAULT_ACTIONS.get() else { return };
    let earlier = &actions[usize::from(signal == FAULTS[1])];
    // SAFETY: the earlier action is put back for the signal to meet once we return, or called. One that takes a single
    // argument ignores the others on these ABIs, and Node registers its three-argument handler without SA_SIGINFO.
    unsafe {
        if matches!(earlier.sa_sigaction, libc::SIG_DFL | libc::SIG_IGN) {
            libc::sigaction(signal, earlier, null_mut());
            libc::raise(signal);
        } else {
            std::mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context);
        }
    }
}

/// While it lives, this thread can run slots. Other signals go to other threads meanwhile, so no foreign handler is
/// ever on a slot's stack when it moves.
pub struct SlotThread {
    earlier_mask: libc::sigset_t,
    _bound_to_thread: std::marker::PhantomData<*const ()>,
}

impl SlotThread {
    pub fn enter() -> Self {
        ensure_fault_stack();
        // SAFETY: both sets are initialized before use, and the mask is this thread's own.
        unsafe {
            let (mut mask, mut earlier_mask) = (zeroed(), zeroed());
            libc::sigfillset(&mut mask);
            let synchronous = [libc::SIGABRT, libc::SIGFPE, libc::SIGILL, libc::SIGSYS, libc::SIGTRAP];
            for signal in FAULTS.into_iter().chain(synchronous).chain(interrupt_signal()) {
                libc::sigdelset(&mut mask, signal);
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &mask, &mut earlier_mask);
            Self { earlier_mask, _bound_to_thread: std::marker::PhantomData }
        }
    }

    pub fn interrupter(&self) -> Interrupter {
        #[cfg(target_os = "linux")]
        // SAFETY: it only reads the thread's identity.
        return Interrupter(unsafe { libc::syscall(libc::SYS_gettid) } as usize);
        #[cfg(not(target_os = "linux"))]
        // SAFETY: it only reads the thread's identity.
        return Interrupter(unsafe { libc::pthread_self() } as usize);
    }

    /// The processor time that this thread has used.
    pub fn cpu_time(&self) -> Duration {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a local.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}

impl Drop for SlotThread {
    fn drop(&mut self) {
        // SAFETY: it puts back this thread's own mask.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.earlier_mask, null_mut()) };
    }
}

/// A full stack has no room for the handler. Pool threads last as long as the process, so this is never freed.
fn ensure_fault_stack() {
    const SIZE: usize = 256 * 1024;
    // SAFETY: a null new stack only reads the current one. The new one is leaked, so it outlives the thread.
    unsafe {
        let mut current: libc::stack_t = zeroed();
        libc::sigaltstack(null(), &mut current);
        if current.ss_flags & libc::SS_DISABLE != 0 || current.ss_size < SIZE {
            let memory = Vec::<u8>::with_capacity(SIZE).leak().as_mut_ptr();
            libc::sigaltstack(&libc::stack_t { ss_sp: memory.cast(), ss_flags: 0, ss_size: SIZE }, null_mut());
        }
    }
}

#[derive(Clone, Copy)]
pub struct Interrupter(usize);

impl Interrupter {
    /// Makes the thread's slot stop, if it is running inside code. The caller knows that the [`SlotThread`] still lives.
    pub fn interrupt(self) {
        if let Some(signal) = interrupt_signal() {
            // SAFETY: the thread is alive, and the signal has our handler.
            unsafe {
                // musl's pthread_kill uses tkill, which a locked-down process is refused.
                #[cfg(target_os = "linux")]
                libc::syscall(libc::SYS_tgkill, libc::getpid(), self.0 as libc::pid_t, signal);
                #[cfg(not(target_os = "linux"))]
                libc::pthread_kill(self.0 as libc::pthread_t, signal);
            }
        }
    }
}
