//! Which runs may keep their slot to the end.
//!
//! Any run may start, in a slot from a small reserve, and most end there at once. One that turns out long, wants to
//! call the host or has to wait for memory must be *admitted*. If there is no room it is *put aside*: it loses its
//! slot, and starts again from the beginning when there is. It has had no effects by then, so nobody can tell.
//!
//! A run is *heavy* if the last run of its program needed much memory. Heavy runs are admitted only as far as they are
//! expected to fit together. They wait in a line of their own, so that they hold up no others.

use std::collections::VecDeque;

use super::task::Task;
use crate::limits::{MIB, RESERVED_SLOTS, SMALL_RUN_BYTES};

pub struct Admission {
    /// How many slots are kept for runs that are not admitted.
    pub reserve: usize,
    max_admitted: usize,
    pub admitted: usize,
    /// What the admitted heavy runs are expected to need.
    heavy_bytes: usize,
    /// Several runs are waiting for memory, and one more heavy run would only take some from them.
    pub is_memory_short: bool,
    light_line: VecDeque<Box<Task>>,
    heavy_line: VecDeque<Box<Task>>,
}

/// What a run is expected to need, or zero if that is little. It is only a guess, so it is capped at what still lets
/// three such runs in.
fn weight(task: &Task) -> usize {
    let expected = task.ticket.expected_bytes();
    if expected > SMALL_RUN_BYTES { expected.min(task.ticket.budget / 4) } else { 0 }
}

/// Those with a smaller budget go behind, where they cannot hold up runs that there is room for.
fn join(line: &mut VecDeque<Box<Task>>, task: Box<Task>) {
    let place = line.partition_point(|other| other.ticket.budget >= task.ticket.budget);
    line.insert(place, task);
}

impl Admission {
    pub fn new(slots: usize) -> Self {
        let reserve = (slots / 8).clamp(1, RESERVED_SLOTS);
        Self {
            reserve,
            max_admitted: slots - reserve,
            admitted: 0,
            heavy_bytes: 0,
            is_memory_short: false,
            light_line: VecDeque::new(),
            heavy_line: VecDeque::new(),
        }
    }

    fn has_room_for(&self, task: &Task) -> bool {
        let budget = task.ticket.budget;
        // Few enough that their images alone leave much of the budget free.
        let max_admitted = (budget / (2 * MIB)).max(8).min(self.max_admitted);
        let weight = weight(task);
        let has_memory = weight == 0 || (!self.is_memory_short && self.heavy_bytes + weight <= budget / 4 * 3);
        self.admitted < max_admitted && has_memory
    }

    fn admit(&mut self, task: &mut Task) {
        task.weight = weight(task);
        self.admitted += 1;
        self.heavy_bytes += task.weight;
        task.ticket.set_admitted(true);
    }

    /// Admits the task if there is room, and no run that was put aside is owed it. Tells whether it is admitted now.
    pub fn try_admit(&mut self, task: &mut Task) -> bool {
        if !task.ticket.is_admitted() {
            let line = if weight(task) == 0 { &self.light_line } else { &self.heavy_line };
            let is_its_turn = line.front().is_none_or(|first| first.ticket.budget < task.ticket.budget);
            if is_its_turn && self.has_room_for(task) {
                self.admit(task);
            }
        }
        task.ticket.is_admitted()
    }

    /// Notes that the task is giving up its slot.
    pub fn release(&mut self, task: &mut Task) {
        if task.ticket.is_admitted() {
            self.admitted -= 1;
            self.heavy_bytes -= std::mem::take(&mut task.weight);
            task.ticket.set_admitted(false);
        }
        self.move_heavy_runs();
    }

    pub fn put_aside(&mut self, task: Box<Task>) {
        join(if weight(&task) == 0 { &mut self.light_line } else { &mut self.heavy_line }, task);
    }

    /// A program can turn out heavy while its runs wait in the line of the light ones.
    fn move_heavy_runs(&mut self) {
        while let Some(task) = self.light_line.pop_front_if(|task| weight(task) > 0) {
            join(&mut self.heavy_line, task);
        }
    }

    pub fn can_restart(&self) -> bool {
        self.light_line.front().into_iter().chain(self.heavy_line.front()).any(|task| self.has_room_for(task))
    }

    /// Admits the oldest of the runs that are first in their line and that there is room for.
    pub fn restart_next(&mut self) -> Option<Box<Task>> {
        let first_id = |line: &VecDeque<Box<Task>>| {
            line.front().filter(|task| self.has_room_for(task)).map_or(u64::MAX, |task| task.ticket.id)
        };
        let mut task = match first_id(&self.light_line).cmp(&first_id(&self.heavy_line)) {
            std::cmp::Ordering::Less => self.light_line.pop_front()?,
            std::cmp::Ordering::Greater => self.heavy_line.pop_front()?,
            std::cmp::Ordering::Equal => return None,
        };
        self.admit(&mut task);
        self.move_heavy_runs();
        Some(task)
    }

    pub fn lines(&self) -> [&VecDeque<Box<Task>>; 2] {
        [&self.light_line, &self.heavy_line]
    }

    pub fn lines_mut(&mut self) -> [&mut VecDeque<Box<Task>>; 2] {
        [&mut self.light_line, &mut self.heavy_line]
    }
}
