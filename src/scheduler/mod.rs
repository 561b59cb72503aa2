//! Admits runs, shares the pool's threads among them in slices, and keeps their deadlines.
//! There is one scheduler for the process, whichever threads and sandboxes the runs come from.

mod admission;
mod clock;
mod early;
mod fair_queue;
mod intake;
mod pool;
mod pump;
mod queues;
mod shares;
mod shortage;
mod slice;
mod task;
mod threads;
mod watchdog;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tokio::sync::Notify;

use crate::error::{Failure, Refusal};
use crate::run::{Mailboxes, Reply, ReplyStatus, Stats, Ticket};
use crate::sync::lock;
use crate::system::Interrupter;
use clock::{Clock, Phase};
use pool::Pool;
use queues::Queues;
use task::Task;
use threads::Threads;

/// Has a thread of a pool call the function.
pub type Spawn = Box<dyn Fn(fn()) + Send + Sync>;

struct Running {
    ticket: Arc<Ticket>,
    clock: Clock,
    thread: Interrupter,
    slice_end: Instant,
}

struct State {
    runs: FxHashMap<u64, Arc<Ticket>>,
    queues: Queues,
    running: Vec<Running>,
    threads: Threads,
    /// Started or queued in libuv.
    pumps: usize,
    /// Those that are about to look for work.
    free_pumps: usize,
    /// An idle pump is looking out for work.
    is_lingering: bool,
    /// The watchdog will look again within a slice.
    is_watching: bool,
}

pub struct Scheduler {
    state: Mutex<State>,
    pool: Pool,
    has_work: AtomicBool,
    alarm: Notify,
    spawn: Spawn,
}

#[derive(Default)]
pub struct Census {
    pub running: u32,
    pub waiting: u32,
    pub queued: u32,
}

static SCHEDULER: OnceLock<Scheduler> = OnceLock::new();

impl Scheduler {
    /// The process's scheduler. The first call starts it, on the pool that `pool` gives.
    pub fn get(pool: impl FnOnce() -> io::Result<Spawn>) -> io::Result<&'static Self> {
        static STARTING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = lock(&STARTING);
        if let Some(scheduler) = SCHEDULER.get() {
            return Ok(scheduler);
        }
        let spawn = pool()?;
        let timers = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        std::thread::Builder::new()
            .name("code-node-watch".into())
            .spawn(move || timers.block_on(SCHEDULER.wait().watch()))?;
        // Idle slots must not be what keeps a run out of the budget.
        crate::slot::on_shortage(|missing_bytes| SCHEDULER.wait().pool.reclaim(missing_bytes));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let state = State {
            runs: FxHashMap::default(),
            queues: Queues::new(crate::slot::max_slots()),
            running: Vec::new(),
            threads: Threads::new(cores),
            pumps: 0,
            free_pumps: 0,
            is_lingering: false,
            is_watching: false,
        };
        Ok(SCHEDULER.get_or_init(|| Self {
            state: Mutex::new(state),
            pool: Pool::default(),
            has_work: AtomicBool::new(false),
            alarm: Notify::new(),
            spawn,
        }))
    }

    /// The run's mailbox gets exactly one `Settled` event for it.
    pub fn submit(&self, ticket: Ticket) {
        let refuse = |ticket: &Ticket, failure| ticket.settle(Err(failure), Stats::default());
        if ticket.has_too_much_code() {
            return refuse(&ticket, Refusal::SourceTooLarge.at(ticket.limits().max_source_bytes));
        }
        let ticket = Arc::new(ticket);
        let now = Instant::now();
        let task = Task::new(ticket.clone(), now);
        let mut state = lock(&self.state);
        if let Err(failure) = state.make_room_for(&ticket, now) {
            drop(state);
            return refuse(&ticket, failure);
        }
        state.runs.insert(ticket.id, ticket);
        state.queues.push(task, now);
        self.announce_work(state);
    }

    /// Replies to a call.
    pub fn reply(&self, run: u64, reply: Reply) {
        self.deliver(run, |ticket| ticket.deliver(reply, false));
    }

    /// Answers a question, on which another thread has spent this much processor time.
    pub fn answer(&self, run: u64, answer: Reply, cost: Duration) {
        self.deliver(run, |ticket| {
            ticket.add_helper_time(cost);
            ticket.deliver(answer, true);
        });
    }

    fn deliver(&self, run: u64, hand_over: impl FnOnce(&Ticket)) {
        let Some(target) = lock(&self.state).runs.get(&run).cloned() else { return };
        hand_over(&target);
        let mut state = lock(&self.state);
        state.queues.wake(run, Instant::now());
        self.announce_work(state);
    }

    pub fn abort(&self, run: u64) {
        let mut state = lock(&self.state);
        if let Some(ticket) = state.runs.get(&run) {
            ticket.doom(&Failure::aborted());
        }
        state.withdraw_if_unsupplied(run);
        self.sweep_soon(state);
    }

    pub fn abort_all(&self, host: &Arc<Mailboxes>) {
        self.runs_of(host).iter().for_each(|run| run.doom(&Failure::aborted()));
        self.sweep_soon(lock(&self.state));
    }

    /// Tells the runs that wait for the host's Intl thread that it is gone.
    pub fn lose_intl_questions(&self, host: &Arc<Mailboxes>, reason: &str) {
        host.intl.take(false);
        for run in self.runs_of(host) {
            if let Some(call) = run.intl_question() {
                self.answer(run.id, Reply::with_text(call, ReplyStatus::Lost, reason.into()), Duration::ZERO);
            }
        }
    }

    /// Drops the idle slots whose libraries this sandbox was the last to use.
    pub fn forget_libraries(&self, id: u64) {
        self.pool.forget_libraries(id);
    }

    pub fn census(&self, host: &Arc<Mailboxes>, sandbox: u32) -> Census {
        let state = lock(&self.state);
        let held = state.queues.tasks().map(|task| (&task.ticket, task.clock.phase));
        let all = held.chain(state.running.iter().map(|running| (&running.ticket, Phase::Running)));
        let mut census = Census::default();
        // The watchdog settles a run whose thread is slow to come back, and it is then over for the host.
        let is_open = |ticket: &Ticket| ticket.run.request.data().is_some() && !ticket.is_settled();
        let is_counted = |ticket: &Ticket| ticket.sandbox == sandbox && ticket.reports_to(host) && is_open(ticket);
        for (_, phase) in all.filter(|(ticket, _)| is_counted(ticket)) {
            match phase {
                Phase::Running => census.running += 1,
                Phase::Waiting => census.waiting += 1,
                Phase::Queued | Phase::ShortOfMemory => census.queued += 1,
            }
        }
        census
    }

    /// What the admitted runs have used so far, by their ids.
    pub fn progress(&self) -> Vec<(u64, Stats)> {
        let state = lock(&self.state);
        let held = state.queues.tasks().map(|task| (&task.ticket, &task.clock));
        let all = held.chain(state.running.iter().map(|running| (&running.ticket, &running.clock)));
        all.filter(|(ticket, _)| ticket.is_admitted()).map(|(ticket, clock)| (ticket.id, clock.stats)).collect()
    }

    fn runs_of(&self, host: &Arc<Mailboxes>) -> Vec<Arc<Ticket>> {
        lock(&self.state).runs.values().filter(|run| run.reports_to(host)).cloned().collect()
    }

    /// Has the watchdog look for doomed runs at once.
    fn sweep_soon(&self, mut state: std::sync::MutexGuard<State>) {
        state.queues.expire_by(Instant::now());
        if !state.is_watching {
            self.alarm.notify_one();
        }
    }

    /// The flag is raised after the unlock, so a lingering pump does not run into the lock and go to sleep on it.
    fn announce_work(&self, mut state: std::sync::MutexGuard<State>) {
        self.add_pumps(&mut state);
        let (is_runnable, is_watching) = (state.queues.runnable() > 0, state.is_watching);
        drop(state);
        if is_runnable {
            self.has_work.store(true, Ordering::Relaxed);
        }
        // Even a run that no pump can serve yet has a deadline. Waking a thread takes long, so the run gets going first.
        if !is_watching {
            self.alarm.notify_one();
        }
    }

    /// Starts a pump for each runnable task that none is about to take, as far as there are threads for them.
    fn add_pumps(&self, state: &mut State) {
        while state.free_pumps < state.queues.runnable() {
            if state.pumps >= state.threads.max_pumps() {
                for _ in 0..state.threads.probes_due() {
                    (self.spawn)(|| SCHEDULER.wait().probe());
                }
                return;
            }
            state.pumps += 1;
            state.free_pumps += 1;
            (self.spawn)(|| SCHEDULER.wait().pump());
            if !std::mem::replace(&mut state.is_watching, true) {
                self.alarm.notify_one();
            }
        }
    }
}

#[cfg(test)]
mod tests;
