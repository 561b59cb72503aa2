//! One turn of a task on a thread.

use std::sync::Arc;
use std::time::Instant;

use super::pool::{Pool, PooledSlot};
use super::task::{Phase, Task};
use crate::error::{Failure, Kind};
use crate::execute;
use crate::limits::{Limits, MIB};
use crate::run::{Boot, Outcome, Ticket};
use crate::slot::{Allowance, Charge, Ending, Stop};
use crate::system::SlotThread;

pub enum Turn {
    Over(Outcome),
    /// Can go on at once.
    Ready,
    Waiting,
    Committing,
}

pub fn run_slice(task: &mut Task, pool: &Pool, thread: &SlotThread, slice_end: Instant) -> Turn {
    if let Some(failure) = task.ticket.doomed() {
        return Turn::Over(Err(failure.clone()));
    }
    let held = match &mut task.slot {
        Some(held) => held,
        // Results that the host has yet to collect can fill the budget, and a reused slot asks nothing of it.
        None if !Charge::default().raise(1, task.ticket.budget) => return Turn::Over(Err(over_budget(&task.ticket))),
        None => match pool.take(&task.ticket.run) {
            Ok(taken) => task.slot.insert(taken),
            Err(error) => {
                return Turn::Over(Err(Failure::new(Kind::Overloaded, format!("No memory for a run: {error}"))));
            }
        },
    };
    if held.slot.is_idle() {
        task.boot = start(held, &task.ticket);
    }
    let slot = &mut held.slot;
    let cpu_before = thread.cpu_time();
    let stop = slot.resume(thread, slice_end);
    task.clock.stats.cpu += thread.cpu_time().saturating_sub(cpu_before);
    task.clock.stats.peak_memory = slot.peak_bytes();
    match stop {
        Stop::SliceOver => Turn::Ready,
        Stop::Waiting => Turn::Waiting,
        Stop::Committing => Turn::Committing,
        Stop::Ended(ending) => Turn::Over(Err(failure(&task.ticket, ending))),
        Stop::Finished => match task.boot.take() {
            None => Turn::Over(task.ticket.take_outcome().expect("a finished run has an outcome")),
            Some(ref boot) if let Some(failure) = boot.failure.get() => Turn::Over(Err(failure.clone())),
            Some(_) => {
                slot.keep_image();
                task.clock.enter(Phase::Running, Instant::now());
                task.clock.restart();
                Turn::Ready
            }
        },
    }
}

/// Starts the run or, on a slot that has no image yet, the boot that is returned.
fn start(held: &mut PooledSlot, ticket: &Ticket) -> Option<Arc<Boot>> {
    ticket.set_waiting_for_boot(!held.slot.has_image());
    let allowance = Allowance { limit: memory_limits(ticket).memory_bytes(), budget: ticket.budget };
    if held.slot.has_image() {
        held.slot.start(allowance, ticket.run.clone(), execute::execute);
        return None;
    }
    let boot = Arc::new(Boot::new(&ticket.run, held.key.modules));
    held.slot.start(allowance, boot.clone(), execute::boot);
    Some(boot)
}

/// An image serves many runs, so it does not depend on the limit of the one that happens to boot it.
fn memory_limits(ticket: &Ticket) -> Limits {
    if ticket.is_waiting_for_boot() { Limits::default() } else { *ticket.limits() }
}

pub fn over_budget(run: &Ticket) -> Failure {
    let what = "All runs together need too much memory";
    Failure::over_limit(Kind::Overloaded, what, "totalMemoryMb", format!("{} MiB", run.budget / MIB))
}

fn failure(run: &Ticket, ending: Ending) -> Failure {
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
