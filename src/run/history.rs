//! How much memory a program's runs have needed, from which the scheduler guesses at the next one.

use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Default)]
pub struct MemoryHistory {
    /// Zero until a run has finished.
    last_run: AtomicUsize,
    /// The most that a run has asked for since then.
    unfinished: AtomicUsize,
}

impl MemoryHistory {
    pub fn note_finished(&self, bytes: usize) {
        self.last_run.store(bytes, Ordering::Relaxed);
        self.unfinished.store(0, Ordering::Relaxed);
    }

    pub fn note_unfinished(&self, bytes: usize) {
        self.unfinished.fetch_max(bytes, Ordering::Relaxed);
    }

    pub fn of_last_run(&self) -> Option<usize> {
        Some(self.last_run.load(Ordering::Relaxed)).filter(|&bytes| bytes > 0)
    }

    pub fn expected(&self) -> usize {
        self.last_run.load(Ordering::Relaxed).max(self.unfinished.load(Ordering::Relaxed))
    }
}
