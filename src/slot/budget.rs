//! The memory that all runs in the process hold together.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::limits::SMALL_RUN_BYTES;

static IN_USE: AtomicUsize = AtomicUsize::new(0);

static RECLAIM: OnceLock<fn(usize) -> bool> = OnceLock::new();

/// Before a charge is refused, `reclaim` is told how much is missing, for as long as it says that it freed something.
pub fn on_shortage(reclaim: fn(usize) -> bool) {
    RECLAIM.get_or_init(|| reclaim);
}

pub fn memory_in_use() -> usize {
    IN_USE.load(Ordering::Relaxed)
}

/// How far the total may rise for a holder of `bytes`. The last eighth is for small ones, so large ones cannot lock
/// them out.
pub fn ceiling(bytes: usize, budget: usize) -> usize {
    if bytes <= SMALL_RUN_BYTES { budget } else { budget - budget / 8 }
}

/// One holder's part of the total, given back on drop.
#[derive(Default)]
pub struct Charge(AtomicUsize);

impl Charge {
    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// Raises the charge to `bytes`, if `budget` has room for it.
    pub fn raise(&self, bytes: usize, budget: usize) -> bool {
        self.raise_within(bytes, ceiling(bytes, budget))
    }

    /// Raises the charge to `bytes`, unless the total would then pass `ceiling`.
    pub(super) fn raise_within(&self, bytes: usize, ceiling: usize) -> bool {
        let more = bytes.saturating_sub(self.bytes());
        let add = |total: usize| Some(total + more).filter(|&total| total <= ceiling);
        while more > 0
            && let Err(total) = IN_USE.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
        {
            if !RECLAIM.get().is_some_and(|reclaim| reclaim(total + more - ceiling)) {
                return false;
            }
        }
        self.0.fetch_add(more, Ordering::Relaxed);
        true
    }

    /// Sets the charge whatever the total, for memory that is given back or cannot be refused.
    pub fn set(&self, bytes: usize) {
        let before = self.bytes();
        if before != bytes {
            self.0.store(bytes, Ordering::Relaxed);
            IN_USE.fetch_add(bytes.wrapping_sub(before), Ordering::Relaxed);
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
