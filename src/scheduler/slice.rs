//! One turn of a task on a thread.

use std::sync::Arc;
use std::time::Instant;

use super::pool::{Pool, PooledSlot};
use super::task::Task;
use crate::error::{Failure, Kind};
use crate::execute;
use crate::limits::{Limits, SLICES_FOR_ERROR_DATA};
use crate::run::{Boot, Outcome, Ticket};
use crate::slot::{self, Allowance, Ending, Stop};
use crate::system::{SlotThread, thread_cpu_time};

pub enum Turn {
    Over(Outcome),
    Unfinished(Need),
}

/// What a task needs before its next turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Only a thread.
    Time,
    /// A reply from the host, or the end of its sleep.
    News,
    Admission,
    Memory,
    /// To start again, on another slot.
    Restart,
    /// The same, but only once it can be admitted.
    LaterRestart,
}

pub fn run_slice(task: &mut Task, pool: &Pool, thread: &SlotThread, slice_end: Instant) -> Turn {
    if let Some(failure) = task.ticket.doomed() {
        return Turn::Over(Err(failure.clone()));
    }
    if task.slot.is_none() {
        task.take_slot(pool);
    }
    let promise = task.promise();
    let Some(held) = &mut task.slot else { return Turn::Unfinished(Need::Memory) };
    if held.slot.is_idle() {
        // A boot may ask the host questions, and the host knows a run only once it has given it its data.
        if !held.slot.has_image() && task.ticket.run.wait_for_data().is_none() {
            return Turn::Over(Err(Failure::aborted()));
        }
        task.boot = start(held, &task.ticket);
    }
    held.slot.promise(promise);
    let cpu_before = thread_cpu_time();
    let stop = held.slot.resume(thread, slice_end);
    task.clock.stats.cpu += task.ticket.cost_of_turn(thread_cpu_time().saturating_sub(cpu_before));
    task.clock.stats.peak_memory = held.slot.peak_bytes();
    if matches!(stop, Stop::SliceOver | Stop::Waiting | Stop::Committing)
        && let Some(failure) = task.ticket.failure()
    {
        return after_failure(task, stop, failure);
    }
    match stop {
        Stop::SliceOver => Turn::Unfinished(Need::Time),
        Stop::Waiting => Turn::Unfinished(Need::News),
        Stop::Committing => Turn::Unfinished(Need::Admission),
        Stop::ShortOfMemory => after_shortage(task, Need::Memory),
        Stop::Ended(ending) => after_ending(task, ending),
        Stop::Finished => match task.boot.take() {
            Some(boot) => after_boot(task, &boot),
            None => {
                // A run that was begun early and got no data says nothing of what its program needs.
                if task.ticket.run.request.data().is_some() {
                    task.ticket.run.program().memory.note_finished(task.needed_bytes());
                }
                Turn::Over(task.ticket.take_outcome().expect("a finished run has an outcome"))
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
    let boot = Arc::new(Boot::new(&ticket.run, held.key.modules, held.key.libraries));
    held.slot.start(allowance, boot.clone(), execute::boot);
    Some(boot)
}

/// An image serves many runs, so it does not depend on the limit of the one that happens to boot it.
fn memory_limits(ticket: &Ticket) -> Limits {
    if ticket.is_waiting_for_boot() { Limits::default() } else { *ticket.limits() }
}

fn after_boot(task: &mut Task, boot: &Boot) -> Turn {
    if let Some(failure) = boot.failure.get() {
        return Turn::Over(Err(failure.clone()));
    }
    task.slot.as_mut().expect("the boot ran in it").slot.keep_image();
    task.clock.restart(Instant::now());
    Turn::Unfinished(Need::Time)
}

/// A getter of what the run threw gets a little time, and may not wait for anything.
fn after_failure(task: &mut Task, stop: Stop, failure: Failure) -> Turn {
    task.slices_since_failure += 1;
    if stop == Stop::SliceOver && task.slices_since_failure < SLICES_FOR_ERROR_DATA {
        return Turn::Unfinished(Need::Time);
    }
    Turn::Over(Err(failure))
}

/// A run that would not fit even alone has nothing to wait for.
fn after_shortage(task: &Task, need: Need) -> Turn {
    let needed = task.needed_bytes();
    if needed > slot::ceiling(needed, task.ticket.budget) {
        return Turn::Over(Err(task.ticket.over_budget()));
    }
    Turn::Unfinished(need)
}

fn after_ending(task: &Task, ending: Ending) -> Turn {
    let ticket = &task.ticket;
    Turn::Over(Err(match ending {
        Ending::Restart if !ticket.has_had_effects() => return Turn::Unfinished(Need::Restart),
        Ending::Budget if !ticket.has_had_effects() => return after_shortage(task, Need::LaterRestart),
        Ending::Budget => ticket.over_budget(),
        Ending::Memory if task.boot.as_ref().is_some_and(|boot| ticket.run.note_library_too_large(boot)) => {
            return Turn::Unfinished(Need::Restart);
        }
        Ending::Memory => {
            let what = format!("{} ran out of memory", ticket.subject());
            let limit = format!("{} MiB", memory_limits(ticket).memory_limit_mb);
            Failure::over_limit(Kind::Memory, &what, "memoryLimitMb", limit)
        }
        Ending::Stack => Failure::new(Kind::Stack, "Maximum call stack size exceeded").named("RangeError"),
        Ending::Panic | Ending::Restart => Failure::internal(),
    }))
}
