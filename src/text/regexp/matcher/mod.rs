//! Runs a program on a text, by backtracking.

mod characters;
mod failures;
mod runs;
mod search;

use std::ops::Range;

use super::program::{CompiledPattern, Step};
use crate::slot;
use crate::text::search::Unit;
use failures::{Failures, Progress};
pub use search::{Groups, Scratch, Visit};

const UNSET: u32 = u32::MAX;
/// About how many units are looked at between two chances for the scheduler to step in.
const FUEL: isize = 100_000;

/// What is left to try, or to undo, when a path fails.
#[derive(Clone, Copy)]
enum Backtrack {
    Branch {
        step: u32,
        position: u32,
    },
    /// The steps from `next` on can also be tried after a shorter run, which ends from `shortest` to `longest`.
    Shorten {
        next: u32,
        shortest: u32,
        longest: u32,
    },
    /// The lazy run at `step`, which ends at `position`, can take `spare` characters more.
    Lengthen {
        step: u32,
        position: u32,
        spare: u32,
    },
    Restore {
        slot: u16,
        value: u32,
    },
    /// Once this is on top again, everything that could follow the choice at `step` has failed.
    Attempt {
        step: u32,
        position: u32,
    },
    /// The bottom of a lookaround's frames.
    Barrier,
}

struct Matcher<'a, U> {
    program: &'a CompiledPattern,
    text: &'a [U],
    stack: &'a mut Vec<Backtrack>,
    slots: &'a mut [u32],
    fuel: isize,
    /// Where the search goes on if this try fails.
    next_start: usize,
    backtracks_to_next_look: u32,
    progress: Progress,
    /// For a program that remembers.
    failures: Option<&'a mut Failures>,
}

impl<U: Unit> Matcher<'_, U> {
    /// The caller must look whether the search has given up.
    #[inline(always)]
    fn first_match(&mut self, mut start: usize, is_sticky: bool) -> Option<Range<usize>> {
        let program = self.program;
        self.text.get(start..)?;
        loop {
            if !is_sticky {
                start = program.next_start(self.text, start)?;
                let is_word = |position| self.is_word(position, false);
                if program.start.is_at_word_boundary && is_word(start.wrapping_sub(1)) && is_word(start) {
                    start = (start..).find(|&position| !is_word(position))?;
                    continue;
                }
            }
            self.next_start = start + 1;
            if program.outlooks[0].filter.admits(self.text, start) && !self.splits_pair(start) {
                if program.group_count > 1 {
                    self.slots.fill(UNSET);
                }
                if let Some(end) = self.run(0, start) {
                    return Some(start..end);
                }
            }
            if is_sticky || self.progress.has_given_up {
                return None;
            }
            program.start.opening.note_failed_try(program);
            start = self.next_start;
        }
    }

    /// Follows the steps from `index` to a `Match`, and returns the position there.
    #[inline(always)]
    fn run(&mut self, mut index: usize, mut position: usize) -> Option<usize> {
        let start = position;
        let text = self.text;
        let steps = &self.program.steps[..];
        loop {
            let step = &steps[index];
            index += 1;
            let reached = match *step {
                Step::Unit(wanted) => {
                    text.get(position).is_some_and(|&unit| unit.into() == u32::from(wanted)).then_some(position + 1)
                }
                Step::Set(set) => self.take(self.set(set), position),
                Step::Greedy(run) | Step::Possessive(run) => self.longest(run, position).and_then(|ends| {
                    if position == start && self.program.start.leading_run == Some(index - 1) {
                        self.next_start = self.next_start.max(ends.end);
                    }
                    if matches!(step, Step::Possessive(_)) { Some(ends.end) } else { self.shorten(index, ends) }
                }),
                Step::Lazy(run) => self.shortest(run, index - 1, position),
                Step::Back => self.before(position).map(|(_, start)| start),
                Step::Split { first, second } => {
                    index = self.choose(first, second, position);
                    continue;
                }
                Step::Choose { list, from } => {
                    self.program.choices[list as usize].next(from as usize, text, position).map(|(first, rest)| {
                        self.stack.extend(rest.map(|step| Backtrack::Branch { step, position: position as u32 }));
                        index = first as usize;
                        position
                    })
                }
                Step::Jump { target } => {
                    index = target as usize;
                    continue;
                }
                Step::SavePosition { slot } => {
                    self.store(slot, position as u32);
                    continue;
                }
                Step::Clear { first_slot, last_slot } => {
                    (first_slot..last_slot + 1).for_each(|slot| self.store(slot, UNSET));
                    continue;
                }
                Step::SetCount { slot, count } => {
                    self.store(slot, count);
                    continue;
                }
                Step::CheckAdvance { slot } => self.has_advanced(slot, position).then_some(position),
                Step::Loop { slot, body, optional, is_greedy, checks_advance } => {
                    let left = self.slots[usize::from(slot)] - 1;
                    self.store(slot, left);
                    self.burn(1);
                    let is_stuck = checks_advance && left < optional && !self.has_advanced(slot + 1, position);
                    if left > optional {
                        index = body as usize;
                    } else if left > 0 && !is_stuck {
                        let (first, second) = if is_greedy { (body, index as u32) } else { (index as u32, body) };
                        index = self.choose(first, second, position);
                    }
                    (!is_stuck).then_some(position)
                }
                Step::TextStart => (position == 0).then_some(position),
                Step::TextEnd => (position == text.len()).then_some(position),
                Step::LineStart => self.ends_line(position.wrapping_sub(1)).then_some(position),
                Step::LineEnd => self.ends_line(position).then_some(position),
                Step::WordBoundary { is_wanted, folds_unicode } => {
                    let is_word = |position| self.is_word(position, folds_unicode);
                    ((is_word(position.wrapping_sub(1)) != is_word(position)) == is_wanted).then_some(position)
                }
                Step::Reference { groups, ignores_case, is_backward } => {
                    self.repeat_group(groups, ignores_case, is_backward, position)
                }
                Step::Look { is_wanted, after } => {
                    let holds = self.look(index, position) == is_wanted;
                    index = after as usize;
                    holds.then_some(position)
                }
                Step::Remember { step } => (!self.has_failed_before(step, position)).then(|| {
                    self.stack.push(Backtrack::Attempt { step, position: position as u32 });
                    position
                }),
                Step::Match => return Some(position),
            };
            match reached {
                Some(reached) => position = reached,
                None => (index, position) = self.backtrack(position)?,
            }
        }
    }

    /// The next step and position to try, after a failure at `failed_at`.
    #[inline(always)]
    fn backtrack(&mut self, failed_at: usize) -> Option<(usize, usize)> {
        self.backtracks_to_next_look -= 1;
        if self.backtracks_to_next_look == 0 {
            self.judge_progress(failed_at);
        }
        loop {
            match self.stack.pop()? {
                Backtrack::Branch { step, position } => return Some((step as usize, position as usize)),
                Backtrack::Shorten { next, shortest, longest } => {
                    if let Some(end) = self.shorten(next as usize, shortest as usize..longest as usize) {
                        return Some((next as usize, end));
                    }
                }
                Backtrack::Lengthen { step, position, spare } => {
                    if let Some(end) = self.lengthen(step as usize, position as usize, spare) {
                        return Some((step as usize + 1, end));
                    }
                }
                Backtrack::Restore { slot, value } => self.slots[usize::from(slot)] = value,
                Backtrack::Attempt { step, position } => self.note_failure(step, position as usize),
                Backtrack::Barrier => return None,
            }
        }
    }

    /// The step to go on with. The other is kept for later, unless the next unit rules it out.
    #[inline(always)]
    fn choose(&mut self, first: u32, second: u32, position: usize) -> usize {
        let admits = |step: u32| self.program.outlooks[step as usize].filter.admits(self.text, position);
        if !admits(first) {
            return second as usize;
        }
        if admits(second) {
            self.stack.push(Backtrack::Branch { step: second, position: position as u32 });
        }
        first as usize
    }

    /// Whether the steps from `index` on match. If so their groups stay, but no other way through them is ever tried.
    #[inline(never)]
    fn look(&mut self, index: usize, position: usize) -> bool {
        if !self.program.outlooks[index].filter.admits(self.text, position) {
            return false;
        }
        let bottom = self.stack.len();
        self.stack.push(Backtrack::Barrier);
        let is_found = self.run(index, position).is_some();
        let mut kept = bottom;
        for index in bottom..self.stack.len() {
            self.stack[kept] = self.stack[index];
            kept += usize::from(matches!(self.stack[index], Backtrack::Restore { .. }));
        }
        self.stack.truncate(kept);
        is_found
    }

    #[inline(always)]
    fn store(&mut self, slot: u16, value: u32) {
        let old = std::mem::replace(&mut self.slots[usize::from(slot)], value);
        if !self.stack.is_empty() && old != value {
            self.stack.push(Backtrack::Restore { slot, value: old });
        }
    }

    fn has_advanced(&self, slot: u16, position: usize) -> bool {
        self.slots[usize::from(slot)] != position as u32
    }

    #[inline(always)]
    fn burn(&mut self, work: usize) {
        self.fuel -= work as isize;
        if self.fuel < 0 {
            self.fuel = FUEL;
            slot::tick();
        }
    }
}
