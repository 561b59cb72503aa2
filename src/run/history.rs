//! How much memory a program's runs have needed, from which the scheduler guesses at the next one.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::slot::Guarded;

/// For use outside.
#[derive(Default)]
pub struct MemoryHistory {
    /// Zero until a run has finished.
    last_run: AtomicUsize,
    /// The bytes and the id of each large run that has not ended.
    unfinished: Guarded<BTreeSet<(usize, u64)>>,
}

impl MemoryHistory {
    pub fn note_finished(&self, bytes: usize) {
        self.last_run.store(bytes, Ordering::Relaxed);
    }

    pub fn note_growth(&self, run: u64, bytes_before: usize, bytes: usize) {
        let mut unfinished = self.unfinished.lock();
        unfinished.remove(&(bytes_before, run));
        unfinished.insert((bytes, run));
    }

    pub fn forget_growth(&self, run: u64, bytes: usize) {
        self.unfinished.lock().remove(&(bytes, run));
    }

    pub fn of_last_run(&self) -> Option<usize> {
        Some(self.last_run.load(Ordering::Relaxed)).filter(|&bytes| bytes > 0)
    }

    pub fn of_largest_unfinished(&self) -> Option<usize> {
        self.unfinished.lock().last().map(|&(bytes, _)| bytes)
    }
}
