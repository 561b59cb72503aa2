//! The compiler's thread, and the functions that wait for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Weak;
use std::sync::atomic::Ordering;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::JitMode;
use super::code::Entry;
use super::events::{Event, Refusal};
use super::function::Function;
use super::limits::{BURST, MAX_IDLE_WAIT, MAX_QUEUED_FUNCTIONS};
use crate::limits::MIB;
use crate::slot::Guarded;

struct Job {
    function: Weak<Function>,
    entry: Entry,
    queued_at: Instant,
}

impl Job {
    /// A function goes on gaining heat while it waits.
    fn urgency(&self) -> Option<usize> {
        let function = self.function.upgrade()?;
        Some(function.tier(self.entry).heat.load(Ordering::Relaxed) / function.bytecode.code.len())
    }

    /// Whether a run is likely to use the code. If not, the next run that finds the function hot asks again.
    fn stays_queued(&self) -> bool {
        let Some(function) = self.function.upgrade() else { return false };
        let is_regular = function.weight.is_reused() && self.queued_at.elapsed() < MAX_IDLE_WAIT;
        let is_wanted = is_regular || function.run_count.load(Ordering::Relaxed) > 0;
        if !is_wanted {
            function.tier(self.entry).reopen();
            function.report(Event::Dequeued);
        }
        is_wanted
    }
}

struct Queue {
    jobs: Vec<Job>,
    thread: Option<Thread>,
}

static QUEUE: Guarded<Queue> = Guarded::new(Queue { jobs: Vec::new(), thread: None });

/// Does nothing if the function is waiting already, or there is no room. For use outside.
pub fn submit(function: &Function, entry: Entry, mode: JitMode) {
    if mode.is_forced() {
        if function.tier(entry).close() {
            function.compile(entry, mode);
        }
        return;
    }
    let mut queue = QUEUE.lock();
    if queue.thread.is_none() {
        let thread = thread::Builder::new().name("code-node-jit".to_owned()).stack_size(8 * MIB).spawn(serve);
        queue.thread = thread.ok().map(|handle| handle.thread().clone());
    }
    let Some(thread) = queue.thread.clone() else { return };
    if queue.jobs.len() == MAX_QUEUED_FUNCTIONS {
        queue.jobs.retain(Job::stays_queued);
    }
    if queue.jobs.len() < MAX_QUEUED_FUNCTIONS && function.tier(entry).close() {
        queue.jobs.push(Job { function: function.this.clone(), entry, queued_at: Instant::now() });
        thread.unpark();
    }
}

/// The hottest for its size goes first, so a guest's huge functions do not hold up the small ones that most gain.
fn next_job() -> Job {
    loop {
        let mut queue = QUEUE.lock();
        queue.jobs.retain(Job::stays_queued);
        if let Some(index) = (0..queue.jobs.len()).max_by_key(|&index| queue.jobs[index].urgency()) {
            return queue.jobs.remove(index);
        }
        drop(queue);
        thread::park();
    }
}

fn serve() {
    // Work counts double and time pays it off, so past a burst the thread takes at most half of a processor.
    let mut debt = Duration::ZERO;
    let mut last_end = Instant::now();
    loop {
        let Job { function, entry, .. } = next_job();
        let Some(function) = function.upgrade() else { continue };
        let start = Instant::now();
        // A bug in the compiler leaves the function to the interpreter.
        if catch_unwind(AssertUnwindSafe(|| function.compile(entry, JitMode::On))).is_err() {
            function.refuse(Refusal::Panic);
            JitMode::On.abort_if_testing();
        }
        drop(function);
        debt = (debt + 2 * start.elapsed()).saturating_sub(last_end.elapsed());
        last_end = Instant::now();
        thread::sleep(debt.saturating_sub(BURST));
    }
}
