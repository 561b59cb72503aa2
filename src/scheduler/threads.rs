//! Finds out how many threads libuv's pool has, so that runs leave one of them to the host's own I/O.
//!
//! libuv does not say, and `UV_THREADPOOL_SIZE` may have been changed since it was read. So we count the threads that
//! our work has been seen on. When runs could use more, a round of brief probes looks for others.

use std::thread::ThreadId;
use std::time::{Duration, Instant};

/// How long a probe keeps its thread, so that the rest of its round goes to other threads.
pub const PROBE_TIME: Duration = Duration::from_micros(500);

const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Threads {
    cores: usize,
    seen: Vec<ThreadId>,
    last_round: Option<Instant>,
    /// Between rounds. It grows while they find nothing.
    pause: Duration,
}

impl Threads {
    pub fn new(cores: usize) -> Self {
        Self { cores, seen: Vec::new(), last_round: None, pause: FIRST_PAUSE }
    }

    fn has_enough(&self) -> bool {
        self.seen.len() > self.cores
    }

    pub fn note_current(&mut self) {
        let current = std::thread::current().id();
        if !self.has_enough() && !self.seen.contains(&current) {
            self.seen.push(current);
            self.pause = FIRST_PAUSE;
        }
    }

    pub fn max_pumps(&self) -> usize {
        self.seen.len().saturating_sub(1).max(1)
    }

    /// A pool of one thread has none to leave free, and is shared by short turns instead.
    pub fn pump_lifetime(&self) -> Duration {
        Duration::from_millis(if self.seen.len() > 1 { 100 } else { 1 })
    }

    /// How many probes to start now, when runs are waiting for a thread.
    pub fn probes_due(&mut self) -> usize {
        if self.has_enough() || self.last_round.is_some_and(|last| last.elapsed() < self.pause) {
            return 0;
        }
        self.last_round = Some(Instant::now());
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        (2 * self.seen.len()).max(4).min(self.cores + 1)
    }
}
