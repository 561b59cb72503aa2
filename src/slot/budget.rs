//! The memory that all runs hold together, in this process and in its [peers].

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::peers::{self, Figure};
use crate::limits::SMALL_RUN_BYTES;

/// This process's part of the total.
static IN_USE: AtomicUsize = AtomicUsize::new(0);
static BRIEF: AtomicUsize = AtomicUsize::new(0);

static RECLAIM: OnceLock<fn(usize) -> bool> = OnceLock::new();

/// Before a charge is refused, `reclaim` is told how much is missing, for as long as it says that it freed something.
pub fn on_shortage(reclaim: fn(usize) -> bool) {
    RECLAIM.get_or_init(|| reclaim);
}

pub fn memory_in_use() -> usize {
    IN_USE.load(Ordering::SeqCst) + peers::total(Figure::Bytes)
}

/// How much of that is held by a [`BriefCharge`].
pub fn brief_bytes() -> usize {
    BRIEF.load(Ordering::SeqCst) + peers::total(Figure::BriefBytes)
}

/// Whether so little of `budget` is taken that some may be spent on speed.
pub fn is_memory_plentiful(budget: usize) -> bool {
    memory_in_use() < budget / 8
}

pub(super) fn publish() {
    peers::publish(Figure::Bytes, || IN_USE.load(Ordering::SeqCst));
}

/// `change` wraps round for a decrease.
fn add(change: usize) {
    IN_USE.fetch_add(change, Ordering::SeqCst);
    publish();
}

/// Fails with the number of bytes that are missing.
fn try_to_add(more: usize, ceiling: usize) -> Result<(), usize> {
    let elsewhere = peers::total(Figure::Bytes);
    let fit = |own: usize| Some(own + more).filter(|&own| own + elsewhere <= ceiling);
    let own =
        IN_USE.fetch_update(Ordering::SeqCst, Ordering::SeqCst, fit).map_err(|own| own + more + elsewhere - ceiling)?;
    publish();
    // Another process may have taken the same room meanwhile.
    let missing = (own + more + peers::total(Figure::Bytes)).saturating_sub(ceiling);
    if missing > 0 {
        add(more.wrapping_neg());
        return Err(missing);
    }
    Ok(())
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
        while more > 0
            && let Err(missing) = try_to_add(more, ceiling)
        {
            if !RECLAIM.get().is_some_and(|reclaim| reclaim(missing)) {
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
            add(bytes.wrapping_sub(before));
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// A charge that will be given back whatever any run does, such as for an output that the host is reading. Runs that
/// lack memory wait for it, and are not refused.
#[derive(Default)]
pub struct BriefCharge(Charge);

impl BriefCharge {
    pub fn set(&self, bytes: usize) {
        let change = bytes.wrapping_sub(self.0.bytes());
        self.0.set(bytes);
        BRIEF.fetch_add(change, Ordering::SeqCst);
        peers::publish(Figure::BriefBytes, || BRIEF.load(Ordering::SeqCst));
    }
}

impl Drop for BriefCharge {
    fn drop(&mut self) {
        self.set(0);
    }
}
