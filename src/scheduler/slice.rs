//! One turn of a task on a thread.

use std::time::Instant;

use super::pool::Pool;
use super::task::{Phase, Task};
use crate::error::{Failure, Kind};
use crate::execute;
use crate::limits::{Limits, MIB};
use crate::run::{Outcome, Run, Stage};
use crate::slot::sys::Runner;
use crate::slot::{Allowance, Charge, Ending, Slot, Stop};

pub enum Turn {
    Over(Outcome),
    /// Can go on at once.
    Ready,
    Waiting,
    Committing,
}

pub fn run_slice(task: &mut Task, pool: &Pool, thread: &Runner, slice_end: Instant) -> Turn {
    if let Some(failure) = task.run.doomed() {
        return Turn::Over(Err(failure.clone()));
    }
    let slot = match &mut task.slot {
        Some(held) => &mut held.slot,
        // Results that the host has yet to collect can fill the budget, and a reused slot asks nothing of it.
        None if !Charge::default().raise(1, task.run.budget) => return Turn::Over(Err(over_budget(&task.run))),
        None => match pool.take(&task.run) {
            Ok(taken) => &mut task.slot.insert(taken).slot,
            Err(error) => {
                return Turn::Over(Err(Failure::new(Kind::Overloaded, format!("No memory for a run: {error}"))));
            }
        },
    };
    if slot.is_idle() {
        start(slot, &task.run);
    }
    let cpu_before = thread.cpu_time();
    let stop = slot.resume(thread, slice_end);
    task.clock.stats.cpu += thread.cpu_time().saturating_sub(cpu_before);
    task.clock.stats.peak_memory = slot.peak_bytes();
    match stop {
        Stop::SliceOver => Turn::Ready,
        Stop::Waiting => Turn::Waiting,
        Stop::Committing => Turn::Committing,
        Stop::Ended(ending) => Turn::Over(Err(failure(&task.run, ending))),
        Stop::Finished => task.run.take_outcome().map_or_else(
            || {
                slot.keep_image();
                task.clock.enter(Phase::Running, Instant::now());
                task.clock.restart();
                Turn::Ready
            },
            Turn::Over,
        ),
    }
}

fn start(slot: &mut Slot, run: &std::sync::Arc<Run>) {
    let (stage, body): (_, fn(&Run)) =
        if slot.has_image() { (Stage::Main, execute::execute) } else { (Stage::Booting, execute::boot) };
    run.set_stage(stage);
    slot.start(Allowance { limit: memory_limits(run).memory_bytes(), budget: run.budget }, run.clone(), body);
}

/// An image serves many runs, so it does not depend on the limit of the one that happens to boot it.
fn memory_limits(run: &Run) -> Limits {
    if run.stage() == Stage::Booting { Limits::default() } else { *run.limits() }
}

pub fn over_budget(run: &Run) -> Failure {
    let what = "All runs together need too much memory";
    Failure::over_limit(Kind::Overloaded, what, "totalMemoryMb", format!("{} MiB", run.budget / MIB))
}

fn failure(run: &Run, ending: Ending) -> Failure {
    match ending {
        Ending::Memory => {
            let limit = format!("{} MiB", memory_limits(run).memory_limit_mb);
            Failure::over_limit(Kind::Memory, &format!("{} ran out of memory", run.subject()), "memoryLimitMb", limit)
        }
        Ending::Budget => over_budget(run),
        Ending::Stack => Failure::new(Kind::Stack, "Maximum call stack size exceeded").named("RangeError"),
        Ending::Panic => Failure::internal(),
    }
}
