//! What a run waits for when it has no jobs left: the host's replies, and its timers.

use super::apis::{host_calls, timers};
use crate::engine::Js;
use crate::run::with_run;

/// Waits for the next reply or timer, and hands it to the guest. False if there is nothing to wait for.
pub fn next_event() -> Js<bool> {
    let timer_due = timers::next_due();
    if timer_due.is_none() && !host_calls::are_pending() {
        return Ok(false);
    }
    match with_run(|run| run.next_reply_before(timer_due)) {
        Some(reply) => host_calls::settle(reply)?,
        None => timers::fire_next()?,
    }
    Ok(true)
}
