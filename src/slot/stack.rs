//! Slots' stacks. They lie side by side in one reservation, so a stack pointer names its slot.
//!
//! ```text
//! | guard | room for unchecked recursion | the engine's checked calls | <- base
//! |<------------------------------ STRIDE --------------------------->|
//! ```

use std::io;
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use corosensei::stack::StackPointer;

use super::budget::Charge;
use super::control::Control;
use super::sys;
use crate::limits::{KIB, MAX_SLOTS, MIB};

const STRIDE: usize = 64 * MIB;
/// Larger than any frame that is made without probes or a check.
pub const GUARD: usize = 4 * MIB;
/// This much stays resident between runs.
const WARM: usize = 256 * KIB;

/// Until the reservation is made, an address that no stack is near.
static START: AtomicUsize = AtomicUsize::new(1 << 63);
static CONTROLS: [AtomicPtr<Control>; MAX_SLOTS] = [const { AtomicPtr::new(null_mut()) }; MAX_SLOTS];
static FREE: Mutex<Option<Vec<usize>>> = Mutex::new(None);

#[inline(always)]
pub fn pointer() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr() as usize
}

#[inline]
pub(super) fn control_at(address: usize) -> Option<&'static Control> {
    let control = CONTROLS.get(address.wrapping_sub(START.load(Ordering::Relaxed)) / STRIDE)?;
    // SAFETY: code runs on this stack, so its slot is alive and has attached its control.
    unsafe { control.load(Ordering::Relaxed).as_ref() }
}

pub struct Stack {
    index: usize,
    charge: Charge,
}

impl Stack {
    pub fn new() -> io::Result<Self> {
        let mut guard = FREE.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let free = match &mut *guard {
            Some(free) => free,
            None => {
                START.store(sys::reserve(MAX_SLOTS * STRIDE)? as usize, Ordering::Relaxed);
                guard.insert((0..MAX_SLOTS).rev().collect())
            }
        };
        let index = free.pop().ok_or_else(|| io::Error::other("every slot is in use"))?;
        drop(guard);
        let stack = Self { index, charge: Charge::default() };
        // SAFETY: the index is ours alone, and the range lies in the reservation.
        unsafe { sys::commit_stack(stack.floor() as *mut u8, STRIDE - GUARD, WARM)? };
        Ok(stack)
    }

    pub(super) fn attach(&self, control: &Control) {
        CONTROLS[self.index].store(std::ptr::from_ref(control).cast_mut(), Ordering::Relaxed);
    }

    fn base(&self) -> usize {
        START.load(Ordering::Relaxed) + (self.index + 1) * STRIDE
    }

    /// The lowest usable address.
    pub fn floor(&self) -> usize {
        self.base() - STRIDE + GUARD
    }

    pub fn lease(&self) -> Lease {
        Lease { base: self.base() }
    }

    /// An upper bound on how deep the stack has been since its reset, or zero if it stayed in the warm part.
    fn depth(&self) -> usize {
        let depths = std::iter::successors(Some(WARM), |depth| Some(depth * 2));
        // SAFETY: each probe lies between the floor and the base, and nothing runs on the stack meanwhile.
        let reached = |&depth: &usize| depth < STRIDE && unsafe { sys::stack_reached((self.base() - depth) as _) };
        depths.take_while(reached).last().map_or(0, |depth| depth * 2)
    }

    /// Counts a paused run's deep stack against the budget.
    pub fn charge_depth(&self, budget: usize) -> bool {
        self.charge.raise(self.depth(), budget)
    }

    pub fn reset(&mut self) {
        if self.depth() > 0 {
            self.discard();
        }
        self.charge.set(0);
    }

    fn discard(&mut self) {
        // SAFETY: `&mut self` means that the slot has no coroutine on this stack.
        unsafe { sys::discard_stack(self.floor() as *mut u8, STRIDE - GUARD, WARM) };
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.discard();
        CONTROLS[self.index].store(null_mut(), Ordering::Relaxed);
        FREE.lock().unwrap_or_else(std::sync::PoisonError::into_inner).get_or_insert_default().push(self.index);
    }
}

/// A [`Stack`] as its slot's coroutine sees it.
pub struct Lease {
    base: usize,
}

// SAFETY: the range is aligned, has a guard below it, and the slot drops its coroutine before its stack.
unsafe impl corosensei::stack::Stack for Lease {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.base).expect("a mapped address")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.base - STRIDE).expect("a mapped address")
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        corosensei::stack::StackTebFields {
            StackBase: self.base,
            StackLimit: self.base - WARM,
            DeallocationStack: self.base - STRIDE + GUARD,
            GuaranteedStackBytes: 0,
        }
    }

    /// A stack that grew is put back to its first size by `reset`, so there is nothing to remember.
    #[cfg(windows)]
    fn update_teb_fields(&mut self, _limit: usize, _guaranteed: usize) {}
}
