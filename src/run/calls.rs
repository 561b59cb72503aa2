//! A run's calls to the host, and the replies.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Event, Run, Service};
use crate::slot::{self, Stop, outside};
use crate::sync::lock;
use crate::text::{Str, Text};

/// A warm Intl thread answers well within this, and giving the pool thread up would cost more than waiting.
const SPIN_FOR_ANSWER: Duration = Duration::from_micros(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The text is the result, as JSON.
    Done,
    /// The text describes the error.
    Failed,
    /// The thread that had the call is gone.
    Lost,
}

pub struct Reply {
    pub call: u32,
    pub verdict: Verdict,
    pub text: Text,
}

// For the run's own code, inside its slot.
impl Run {
    fn post(&self, service: Service, payload: Str, is_question: bool) -> u32 {
        outside(|| {
            let mut exchange = lock(&self.exchange);
            exchange.last_call += 1;
            let call = exchange.last_call;
            exchange.question = is_question.then_some((call, service));
            drop(exchange);
            let event = |service, payload| Event::Call { run: self.id, call, service, payload };
            if service != Service::Intl {
                self.host.own.post(event(service, payload.into()));
            } else if !self.host.intl.post(event(service, payload.into())) {
                self.host.own.post(event(Service::StartIntl, Text::default()));
            }
            call
        })
    }

    /// Starts a call that has effects. Its reply comes from [`Run::next_reply`].
    pub fn call(&self, service: Service, payload: Str) -> u32 {
        if !self.is_admitted() {
            slot::pause(Stop::Committing);
        }
        self.post(service, payload, false)
    }

    pub fn next_reply(&self) -> Reply {
        loop {
            match self.take_reply(None) {
                Some(reply) => return reply,
                None => slot::pause(Stop::Waiting),
            }
        }
    }

    /// Asks something that has no effects, and waits for the answer.
    pub fn ask(&self, service: Service, payload: Str) -> Reply {
        let call = self.post(service, payload, true);
        let give_up = Instant::now() + SPIN_FOR_ANSWER;
        loop {
            while !self.has_news() && Instant::now() < give_up {
                outside(std::thread::yield_now);
            }
            if let Some(reply) = self.take_reply(Some(call)) {
                slot::tick();
                return reply;
            }
            if Instant::now() >= give_up {
                slot::pause(Stop::Waiting);
            }
        }
    }

    fn take_reply(&self, wanted: Option<u32>) -> Option<Reply> {
        let mut envelope = None;
        let text = self.copy_in(|| {
            let mut exchange = lock(&self.exchange);
            self.has_news.store(false, Ordering::SeqCst);
            let index = exchange.replies.iter().position(|reply| wanted.is_none_or(|call| reply.call == call))?;
            let Reply { call, verdict, text } = exchange.replies.remove(index)?;
            exchange.reply_bytes -= text.heap_bytes();
            self.recharge(&exchange);
            envelope = Some((call, verdict));
            Some(text)
        })?;
        envelope.map(|(call, verdict)| Reply { call, verdict, text })
    }
}

// For the host's side.
impl Run {
    /// Whether a reply has come since the run last looked.
    pub fn has_news(&self) -> bool {
        self.has_news.load(Ordering::SeqCst)
    }

    pub fn deliver(&self, mut reply: Reply, is_answer: bool) {
        let mut exchange = lock(&self.exchange);
        // A question from before a restart, or one that was given up as lost, is no longer awaited.
        if is_answer && exchange.question.take_if(|(call, _)| *call == reply.call).is_none() {
            return;
        }
        if !is_answer && exchange.reply_bytes > self.limits().memory_bytes() {
            let limit = self.limits().memory_limit_mb;
            let reason = format!("The host's results do not fit in memory (memoryLimitMb is {limit} MiB)");
            (reply.verdict, reply.text) = (Verdict::Failed, reason.as_str().into());
        }
        exchange.reply_bytes += reply.text.heap_bytes();
        exchange.replies.push_back(reply);
        self.recharge(&exchange);
        self.has_news.store(true, Ordering::SeqCst);
    }

    /// The call that the run is waiting for the Intl thread to answer.
    pub fn intl_question(&self) -> Option<u32> {
        lock(&self.exchange).question.filter(|&(_, service)| service == Service::Intl).map(|(call, _)| call)
    }
}
