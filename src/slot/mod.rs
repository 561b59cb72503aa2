//! A slot is a heap and a stack that can be thrown away. To end a run, never resume it, and reset the slot.
//!
//! Code on a slot's stack is *inside*. There every allocation, Rust's as much as the engine's, comes from the slot's
//! heap, and the code may be suspended, moved to another thread or dropped at any instruction. So inside code obeys
//! two rules:
//!
//! 1. It touches locks, thread-locals and lazy statics only within [`outside`]. `clippy.toml` refuses the usual ones,
//!    but cannot see those in a dependency.
//! 2. Nothing allocated inside is stored outside, and nothing allocated outside is owned by inside code. Data crosses
//!    through [`Shared`], [`Guarded`] and [`copy_in`], which copy it.

mod allocator;
mod budget;
mod control;
mod crossing;
mod flag;
mod heap;
pub mod peers;
mod space;
mod stack;

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once};
use std::time::Instant;

use corosensei::{Coroutine, CoroutineResult};

pub use budget::{BriefCharge, Charge, brief_bytes, ceiling, is_memory_plentiful, memory_in_use, on_shortage};
use control::Control;
pub use control::{end, enter_thread, memory_limit, pause, tick};
pub use crossing::{DeepClone, Guarded, Shared, copy_in, fill_random, outside};
pub use flag::Flag;
pub use heap::{Allowance, Heap};
pub use space::max_slots;
use stack::Stack;

use crate::system;

/// Why control came back from a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Finished,
    SliceOver,
    /// Has nothing to do until the host answers.
    Waiting,
    /// Is about to do something that could not be repeated unnoticed.
    Committing,
    /// Cannot go on until [`Slot::obtain_memory`] succeeds.
    ShortOfMemory,
    Ended(Ending),
}

/// A stop after which the code cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Memory,
    /// There was no memory for its stack.
    Budget,
    Stack,
    Panic,
    /// The body has had no effects, and wants its run to start again on another slot.
    Restart,
}

/// The heap of the slot that this code runs on.
#[inline]
pub fn heap() -> &'static Heap {
    &Control::current().expect("the code runs on a slot").heap
}

pub struct Slot {
    coroutine: Option<Coroutine<(), Stop, Stop, stack::Lease>>,
    /// Owned here, not by the coroutine, whose destructors may never run.
    context: Option<Arc<dyn Any + Send + Sync>>,
    resumable: bool,
    stack: Stack,
    /// An `Arc` since signal handlers and inside code point at it while the slot moves.
    control: Arc<Control>,
}

// SAFETY: inside code keeps nothing that belongs to a thread (rule 1), and `control` is used only by the thread that
// has the slot.
unsafe impl Send for Slot {}

impl Slot {
    /// A slot for runs that may hold up to `memory_limit` bytes.
    pub fn new(memory_limit: usize) -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(control::install_panic_hook);
        let stack = Stack::new()?;
        #[expect(clippy::arc_with_non_send_sync, reason = "see the Send impl")]
        let control = Arc::new(Control::new(Heap::new(memory_limit)?, stack.floor()));
        stack.attach(&control);
        Ok(Self { coroutine: None, context: None, resumable: false, stack, control })
    }

    /// Readies `body` to run inside, on the heap as it stands. The body follows the module's two rules.
    pub fn start<T: Send + Sync + 'static>(&mut self, allowance: Allowance, context: Arc<T>, body: fn(&T)) {
        assert!(self.is_idle(), "the slot is reset before it starts again");
        self.control.heap.allow(allowance);
        self.resumable = self.stack.open().is_ok();
        if !self.resumable {
            // `resume` reports it.
            return;
        }
        let control = Arc::as_ptr(&self.control);
        let shared = Arc::as_ptr(&context);
        self.context = Some(context);
        let coroutine = Coroutine::with_stack(self.stack.lease(), move |yielder, ()| {
            // SAFETY: the slot holds both `Arc`s for as long as it holds the coroutine.
            let (control, shared) = unsafe { (&*control, &*shared) };
            control.enter(yielder);
            if catch_unwind(AssertUnwindSafe(|| body(shared))).is_err() {
                end(Ending::Panic);
            }
            control.hold();
            Stop::Finished
        });
        self.control.prepare(coroutine.trap_handler());
        self.coroutine = Some(coroutine);
    }

    /// Runs until the body stops or, if it calls [`tick`] or is interrupted, until `slice_end`.
    /// Takes the thread's [`system::SlotThread`] as proof that faults and interrupts can be handled on it.
    pub fn resume(&mut self, _thread: &system::SlotThread, slice_end: Instant) -> Stop {
        let is_open = self.stack.open().is_ok();
        let Some(coroutine) = self.coroutine.as_mut().filter(|_| is_open) else { return Stop::Ended(Ending::Budget) };
        assert!(self.resumable, "the slot has a body to resume");
        self.control.set_slice_end(slice_end);
        let (CoroutineResult::Yield(stop) | CoroutineResult::Return(stop)) = coroutine.resume(());
        self.resumable = !matches!(stop, Stop::Finished | Stop::Ended(_));
        if self.resumable && !self.stack.settle_at(self.control.paused_at.get(), self.control.heap.budget()) {
            self.resumable = false;
            return Stop::Ended(Ending::Budget);
        }
        stop
    }

    /// Makes the heap that a finished body left the state that every reset returns to.
    pub fn keep_image(&mut self) {
        assert!(self.coroutine.as_ref().is_some_and(Coroutine::done), "an image is taken of a finished body");
        self.abandon();
        self.control.heap.keep_image();
    }

    /// It has no body, finished or not.
    pub fn is_idle(&self) -> bool {
        self.coroutine.is_none()
    }

    pub fn has_image(&self) -> bool {
        self.control.heap.has_image()
    }

    /// The most that the body held against its limit.
    pub fn peak_bytes(&self) -> usize {
        self.control.heap.peak()
    }

    /// What it counts against the budget.
    pub fn held_bytes(&self) -> usize {
        self.control.heap.held_bytes() + self.stack.held_bytes()
    }

    /// What the body would count against the budget on a new slot, with what it is waiting for.
    pub fn needed_bytes(&self) -> usize {
        self.control.heap.needed_bytes() + self.stack.held_bytes()
    }

    /// Past this size, the heap grows only while half of the budget is free. The other half is kept for such promises,
    /// so that some runs can finish even if all are growing at once.
    pub fn promise(&mut self, bytes: usize) {
        self.control.heap.promise(bytes);
    }

    /// Tries to get the memory that a body has paused for.
    pub fn obtain_memory(&mut self) -> bool {
        self.control.heap.obtain_wanted()
    }

    /// Forgets the body, wherever it stopped, and restores the image.
    pub fn reset(&mut self) {
        self.abandon();
        self.stack.reset();
        // SAFETY: with the coroutine gone, nothing points into the heap (rule 2).
        unsafe { self.control.heap.restore() };
    }

    /// Gives back what a reset kept resident for the next run. Does nothing unless the slot is idle.
    pub fn trim(&mut self) {
        if self.is_idle() && self.has_image() {
            // SAFETY: a slot with an image loses its coroutine only to a reset, or when the image is taken.
            unsafe { self.control.heap.trim() };
        }
    }

    fn abandon(&mut self) {
        if let Some(mut coroutine) = self.coroutine.take() {
            #[cfg(fuzzing)]
            if !coroutine.done() {
                self.stack.forget_sanitizers_marks();
            }
            // SAFETY: what the frames own lives in the slot's heap (rule 2), so skipping their destructors loses nothing.
            unsafe { coroutine.force_reset() };
        }
        self.control.parcel.take();
        self.context = None;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.abandon();
    }
}

#[cfg(test)]
pub mod tests;
