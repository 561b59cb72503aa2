//! A pump is one libuv work item. It serves the queues until they are empty or its time is up.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::MutexGuard;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::clock::Phase;
use super::pool::PooledSlot;
use super::queues::{Queues, Work};
use super::slice::{Need, Turn, run_slice};
use super::task::Task;
use super::threads::PROBE_TIME;
use super::{Running, Scheduler, State};
use crate::error::Failure;
use crate::limits::MIB;
use crate::run::Outcome;
use crate::sync::lock;
use crate::system::SlotThread;

/// Waking a thread costs several small calls, so an idle pump looks out for the next one this long.
const LINGER: Duration = Duration::from_micros(150);

type Locked<'a> = MutexGuard<'a, State>;

impl State {
    fn next_work(&mut self, now: Instant) -> Option<Work> {
        self.queues.next(now, |tenant| self.running.iter().any(|running| running.ticket.tenant == tenant))
    }
}

impl Scheduler {
    pub(super) fn pump(&self) {
        let thread = crate::slot::enter_thread();
        crate::source::warm_up();
        let mut state = lock(&self.state);
        state.threads.note_current();
        let retire_at = Instant::now() + state.threads.pump_lifetime();
        let mut may_linger = true;
        loop {
            let now = Instant::now();
            let work = if now < retire_at { state.next_work(now) } else { None };
            let Some(work) = work else {
                // One pump at a time lingers, and only once after each piece of work.
                if !may_linger || state.is_lingering || now >= retire_at {
                    break;
                }
                may_linger = false;
                state = self.linger(state, now);
                continue;
            };
            may_linger = true;
            state.free_pumps -= 1;
            self.add_pumps(&mut state);
            state = match work {
                Work::Run(task) => self.take_turn(state, task, &thread, now),
                Work::Clean(slot) => {
                    drop(state);
                    let mut state = self.clean(Some(slot));
                    state.queues.account(None, false, now.elapsed());
                    state.free_pumps += 1;
                    state
                }
            };
        }
        // If work is left, a new pump queues behind the host's own I/O, so that gets a turn even on a pool of one thread.
        state.pumps -= 1;
        state.free_pumps -= 1;
        self.add_pumps(&mut state);
    }

    /// A work item that only finds out which thread it is given.
    pub(super) fn probe(&self) {
        let mut state = lock(&self.state);
        state.threads.note_current();
        self.add_pumps(&mut state);
        drop(state);
        std::thread::sleep(PROBE_TIME);
    }

    fn linger<'a>(&'a self, mut state: Locked<'a>, now: Instant) -> Locked<'a> {
        state.is_lingering = true;
        self.has_work.store(false, Ordering::Relaxed);
        drop(state);
        while !self.has_work.load(Ordering::Relaxed) && now.elapsed() < LINGER {
            std::thread::yield_now();
        }
        let mut state = lock(&self.state);
        state.is_lingering = false;
        state
    }

    fn take_turn<'a>(
        &'a self,
        mut state: Locked<'a>,
        mut task: Box<Task>,
        thread: &SlotThread,
        start: Instant,
    ) -> Locked<'a> {
        let was_short = task.is_short();
        task.clock.enter(Phase::Running, start);
        // Its tenant's other runs may have grown while it was queued.
        state.queues.admission.shares.note_memory(&mut task);
        if task.slot.as_ref().is_some_and(|held| held.slot.is_idle()) {
            // The boot is over. That is noted here, under the lock, so that the watchdog never
            // measures the boot's time against the run's limit.
            task.ticket.set_waiting_for_boot(false);
        }
        let slice_end = task.clock.end_of_turn(&task.ticket, task.credit);
        state.running.push(Running {
            ticket: task.ticket.clone(),
            clock: task.clock,
            thread: thread.interrupter(),
            slice_end,
        });
        drop(state);

        let turn = catch_unwind(AssertUnwindSafe(|| run_slice(&mut task, &self.pool, thread, slice_end)));
        let turn = turn.unwrap_or_else(|_| Turn::Over(Err(Failure::internal())));

        let mut state = lock(&self.state);
        let now = Instant::now();
        state.running.retain(|running| running.ticket.id != task.ticket.id);
        state.queues.account(Some(task.ticket.tenant), was_short, now - start);
        task.clock.enter(Phase::Running, now);
        task.credit = slice_end.saturating_duration_since(now);
        let need = match turn {
            Turn::Over(outcome) => return self.finish(state, task, outcome, now),
            Turn::Unfinished(need) => need,
        };
        if let Some(failure) = task.clock.reason_to_end(&task.ticket, now).cloned() {
            return self.finish(state, task, Err(failure), now);
        }
        self.requeue(&mut state.queues, task, need, now);
        state.free_pumps += 1;
        state
    }

    fn requeue(&self, queues: &mut Queues, mut task: Box<Task>, need: Need, now: Instant) {
        if task.boot.is_none() {
            task.ticket.note_need(task.needed_bytes());
        }
        let may_keep_slot = match need {
            Need::Restart => return queues.restart(task, now),
            Need::LaterRestart => {
                // With no other run to wait for, a later start would end in the same way.
                if queues.slots_in_use == 1 {
                    task.ticket.doom(&task.lack_of_memory());
                }
                false
            }
            // A short run needs no admission.
            Need::Time if task.is_short() => true,
            // Nor does one that has asked a question. It is admitted if it can be, which frees its place in the reserve.
            Need::News => queues.admission.try_admit(&mut task, now) || task.is_short(),
            Need::Time | Need::Admission | Need::Memory => queues.admission.try_admit(&mut task, now),
        };
        if may_keep_slot && task.should_stream_logs(need) {
            task.ticket.stream_logs();
        }
        match need {
            _ if !may_keep_slot => queues.put_aside(task, now),
            Need::Memory => {
                queues.wait_for_memory(task, now);
                queues.relieve_shortage(&self.pool, now);
            }
            // A reply that came during the turn found no task to wake.
            Need::News if !task.ticket.has_news() => queues.park(task, now),
            _ => queues.push(task, now),
        }
    }

    /// The host is told before the slot is reset, so that it can read the result meanwhile.
    fn finish<'a>(&'a self, mut state: Locked<'a>, mut task: Box<Task>, outcome: Outcome, now: Instant) -> Locked<'a> {
        state.queues.release(&mut task);
        state.runs.remove(&task.ticket.id);
        // A small slot is reset sooner than another pump could wake, so this one counts as free already.
        let is_quick = task.clock.stats.peak_memory < 16 * MIB;
        state.free_pumps += usize::from(is_quick);
        drop(state);
        task.clock.settle(&task.ticket, outcome, now);
        let slot = task.slot.take();
        drop(task);
        let mut state = self.clean(slot);
        state.free_pumps += usize::from(!is_quick);
        state
    }

    pub(super) fn clean(&self, slot: Option<PooledSlot>) -> Locked<'_> {
        if let Some(slot) = slot {
            // A slot that could not be reset has been dropped, which is as good.
            let _ = catch_unwind(AssertUnwindSafe(|| self.pool.give_back(slot)));
        }
        let mut state = lock(&self.state);
        state.queues.slots_in_use -= 1;
        state
    }
}
