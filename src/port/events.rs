//! What a port gives the host layer: the events in its mailbox.

use std::sync::Arc;
use std::time::{Duration, Instant};

use napi::{Env, Result};
use napi_derive::napi;

use super::Port;
use super::messages::{Collected, Details, RunStats};
use crate::run::{Event, LogLines, Payload, Service};
use crate::system;
use crate::text::Text;

/// How long one `collect` goes on, however many events there are.
const COLLECT_FOR: Duration = Duration::from_millis(5);
/// The Intl thread has nothing else to do, so its poll blocks.
const WAIT_FOR_QUESTION: Duration = Duration::from_micros(300);

#[napi]
impl Port {
    /// Hands the events that have come to the listeners. Unless the caller will poll again, later ones wake it.
    #[napi(catch_unwind)]
    pub fn collect(&self, env: &Env, will_poll_again: bool) -> Result<Collected> {
        if will_poll_again && !self.mailbox.has_events() && self.backlog.borrow().is_empty() {
            if !Arc::ptr_eq(&self.mailbox, &self.mailboxes.intl) {
                // The thread that is awaited may be waiting for this core.
                std::thread::yield_now();
                return Ok(Collected::Nothing);
            }
            if !self.mailbox.wait_for_events(WAIT_FOR_QUESTION) {
                return Ok(Collected::Nothing);
            }
        }
        self.backlog.borrow_mut().extend(self.mailbox.take(will_poll_again));
        let count = self.backlog.borrow().len();
        let deadline = (count > 1).then(|| Instant::now() + COLLECT_FOR);
        while let Some(event) = self.next_event() {
            let handed_over = self.hand_over(env, event);
            self.mailbox.note_delivered();
            handed_over?;
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                self.mailbox.expect_poll();
                return Ok(Collected::Part);
            }
        }
        Ok(if count == 0 { Collected::Nothing } else { Collected::All })
    }
}

impl Port {
    fn next_event(&self) -> Option<Event> {
        self.backlog.borrow_mut().pop_front()
    }

    fn hand_over(&self, env: &Env, event: Event) -> Result<()> {
        let listeners = &self.listeners;
        match event {
            Event::Settled { run, outcome, dropped_logs, stats, .. } => {
                let (output, details) = match outcome {
                    Ok(output) => (output.value, Details::of(None, output.is_item, dropped_logs)),
                    Err(failure) => (Payload::Text(Text::default()), Details::of(Some(failure), false, dropped_logs)),
                };
                let RunStats { duration_ms, queued_ms, cpu_ms, peak_memory_bytes } = stats.into();
                let arguments = (run as f64, output.into(), details, duration_ms, queued_ms, cpu_ms, peak_memory_bytes);
                listeners.settled.borrow_back(env)?.call(arguments.into())
            }
            Event::Logged { run, lines: LogLines { first, lines, times }, .. } => {
                let Some(logged) = &listeners.logged else { return Ok(()) };
                let lines = lines.into_iter().map(system::NodeData::from).collect();
                logged.borrow_back(env)?.call((run as f64, first as u32, lines, times).into())
            }
            Event::Call { run, call, service, payload } => {
                self.asked_at.set((service == Service::Intl).then(system::thread_cpu_time));
                listeners.called.borrow_back(env)?.call((run as f64, call, service, payload.into()).into())
            }
            Event::Admitted { run } => {
                listeners.admitted.as_ref().map_or(Ok(()), |admitted| admitted.borrow_back(env)?.call(run as f64))
            }
            Event::IntlWanted => {
                listeners.intl_wanted.as_ref().map_or(Ok(()), |wanted| wanted.borrow_back(env)?.call(()))
            }
        }
    }
}
