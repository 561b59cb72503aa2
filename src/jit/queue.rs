//! The compiler's thread, and the functions that wait for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::JitMode;
use super::code::Way;
use super::function::Function;
use super::limits::{BURST, MAX_QUEUED_FUNCTIONS};
use crate::limits::MIB;
use crate::slot::Guarded;

pub struct Job {
    pub function: Arc<Function>,
    pub way: Way,
    pub mode: JitMode,
}

struct Queue {
    jobs: Vec<Job>,
    thread: Option<Thread>,
}

static QUEUE: Guarded<Queue> = Guarded::new(Queue { jobs: Vec::new(), thread: None });

/// Does nothing if the function is waiting already, or there is no room. For use outside.
pub fn submit(job: Job) {
    if job.mode.is_forced() {
        if job.function.tier(job.way).close() {
            job.function.compile(job.way, job.mode);
        }
        return;
    }
    let mut queue = QUEUE.lock();
    if queue.thread.is_none() {
        let thread = thread::Builder::new().name("code-node-jit".to_owned()).stack_size(8 * MIB).spawn(serve);
        queue.thread = thread.ok().map(|handle| handle.thread().clone());
    }
    let Some(thread) = queue.thread.clone() else { return };
    if queue.jobs.len() < MAX_QUEUED_FUNCTIONS && job.function.tier(job.way).close() {
        queue.jobs.push(job);
        thread.unpark();
    }
}

/// The smallest goes first, so a guest's huge functions do not hold up the small ones that most gain.
fn next_job() -> Job {
    loop {
        let mut queue = QUEUE.lock();
        if let Some(index) = (0..queue.jobs.len()).min_by_key(|&index| queue.jobs[index].function.bytecode.code.len()) {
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
        let Job { function, way, mode } = next_job();
        let start = Instant::now();
        // A bug in the compiler leaves the function to the interpreter.
        drop(catch_unwind(AssertUnwindSafe(move || function.compile(way, mode))));
        debt = (debt + 2 * start.elapsed()).saturating_sub(last_end.elapsed());
        last_end = Instant::now();
        thread::sleep(debt.saturating_sub(BURST));
    }
}
