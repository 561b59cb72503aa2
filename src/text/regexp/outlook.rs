//! What can be known, before matching, about the place where a step could succeed.

use super::filter::Filter;
use super::opening::LazyOpening;
use super::program::{CompiledPattern, Step, UNBOUNDED};
use crate::text::search::{self, FewUnits, Unit};

pub const LINE_ENDS: [u16; 4] = [0x0A, 0x0D, 0x2028, 0x2029];

/// Each is stricter than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    #[default]
    Anywhere,
    LineStart,
    TextStart,
}

/// What holds wherever the steps from one on can match.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub filter: Filter,
    anchor: Anchor,
    /// At most this many units are left of the text.
    most_left: u32,
    /// The Latin-1 units that the filter admits, if they are few.
    few: Option<FewUnits>,
}

impl Outlook {
    pub fn new(filter: Filter) -> Self {
        Self { filter, anchor: Anchor::Anywhere, most_left: u32::MAX, few: None }
    }

    fn or(self, other: Self) -> Self {
        let anchor = self.anchor.min(other.anchor);
        Self { anchor, most_left: self.most_left.max(other.most_left), ..Self::new(self.filter.or(&other.filter)) }
    }

    /// The first position from `start` on that the filter admits.
    #[inline]
    pub fn next_in<U: Unit>(&self, text: &[U], start: usize) -> Option<usize> {
        let rest = text.get(start..)?;
        let found = match &self.few {
            Some(few) if !(U::IS_WIDE && self.filter.has_wide()) => U::find_any(rest, few),
            _ => rest.iter().position(|&unit| self.filter.has(unit.into())),
        };
        found.map(|index| start + index).or_else(|| self.filter.admits(text, text.len()).then_some(text.len()))
    }
}

/// Works backwards. The first round knows nothing about where a loop jumps back to, and the second has that from the
/// first.
pub fn look_ahead(program: &CompiledPattern) -> Vec<Outlook> {
    let steps = &program.steps;
    let mut outlooks = vec![Outlook::new(Filter::ALL); steps.len() + 1];
    for index in (0..steps.len()).rev().chain((0..steps.len()).rev()) {
        let at = |target: u32| outlooks[target as usize];
        let next = outlooks[index + 1];
        let taking = |filter: Filter, count: u32| Outlook {
            most_left: next.most_left.saturating_add(count.saturating_mul(2)),
            ..Outlook::new(filter)
        };
        outlooks[index] = match steps[index] {
            Step::Unit(unit) => taking(Filter::of(&[unit]), 1),
            Step::Set(set) => taking(program.sets[set as usize].filter, 1),
            Step::Greedy(run) | Step::Possessive(run) | Step::Lazy(run) => {
                let taken = taking(program.sets[run.set as usize].filter, run.max);
                if run.min == 0 { taken.or(next) } else { taken }
            }
            Step::Split { first, second } => at(first).or(at(second)),
            Step::Jump { target } => at(target),
            Step::Loop { body, .. } => at(body).or(next),
            Step::TextStart => Outlook { anchor: Anchor::TextStart, ..next },
            Step::LineStart => Outlook { anchor: next.anchor.max(Anchor::LineStart), ..next },
            Step::TextEnd => Outlook { most_left: 0, ..Outlook::new(Filter::END) },
            Step::LineEnd => Outlook::new(Filter::of(&LINE_ENDS).or(&Filter::END)),
            Step::Look { is_wanted: true, after } => {
                Outlook { filter: next.filter.and(&at(after).filter), ..at(after) }
            }
            Step::Look { is_wanted: false, after } => at(after),
            Step::Back | Step::Choose { .. } | Step::Reference { .. } | Step::Match => Outlook::new(Filter::ALL),
            Step::SavePosition { .. }
            | Step::Clear { .. }
            | Step::CheckAdvance { .. }
            | Step::SetCount { .. }
            | Step::Remember { .. }
            | Step::WordBoundary { .. } => next,
        };
    }
    // Only the first step and those after a lazy run are searched for.
    let after_lazy = (1..steps.len()).filter(|index| matches!(steps[index - 1], Step::Lazy(_)));
    for index in after_lazy.chain([0]) {
        outlooks[index].few = FewUnits::new(outlooks[index].filter.latin1(true));
    }
    outlooks
}

/// How to find the places where a match could start.
#[derive(Clone, Default)]
pub struct Start {
    pub anchor: Anchor,
    /// What every match starts with.
    prefix: Vec<u16>,
    /// The step of an unbounded run that every match starts with. If a match fails after it, one that starts later in
    /// the same run could only end the run at places that have been tried.
    pub leading_run: Option<usize>,
    /// Every match starts with `\b`, so none starts inside a word.
    pub is_at_word_boundary: bool,
    pub opening: LazyOpening,
}

impl Start {
    pub fn of(program: &CompiledPattern) -> Self {
        let group_slots = 2 * program.group_count as u16;
        let is_neutral = |step: &Step| match *step {
            Step::SavePosition { slot } => slot < group_slots,
            _ => matches!(step, Step::WordBoundary { .. } | Step::LineStart),
        };
        let mut steps = program.steps.iter().enumerate().filter(|(_, step)| !is_neutral(step)).peekable();
        let leading_run = match steps.peek() {
            Some(&(index, Step::Greedy(run) | Step::Possessive(run))) if run.max == UNBOUNDED => Some(index),
            _ => None,
        };
        let first = program.steps.iter().find(|step| !matches!(step, Step::SavePosition { .. }));
        Self {
            is_at_word_boundary: matches!(first, Some(Step::WordBoundary { is_wanted: true, .. })),
            opening: LazyOpening::default(),
            anchor: program.outlooks[0].anchor,
            prefix: steps.map_while(|(_, step)| if let Step::Unit(unit) = *step { Some(unit) } else { None }).collect(),
            leading_run: leading_run.filter(|_| program.references.is_empty()),
        }
    }
}

impl CompiledPattern {
    /// A short pattern that ends with `$` need not look at the start of a long text.
    #[inline]
    pub(super) fn earliest_start(&self, text_len: usize) -> usize {
        text_len.saturating_sub(self.outlooks[0].most_left as usize)
    }

    /// The first position from `start` on that is worth a try.
    #[inline]
    pub(super) fn next_start<U: Unit>(&self, text: &[U], start: usize) -> Option<usize> {
        let prefix = &self.start.prefix;
        match self.start.anchor {
            Anchor::TextStart => (start == 0).then_some(0),
            _ if !prefix.is_empty() => search::find(text.get(start..)?, prefix).map(|index| start + index),
            Anchor::LineStart if start > 0 => {
                let line_ends = FewUnits::new(LINE_ENDS.into_iter())?;
                U::find_any(text.get(start - 1..)?, &line_ends).map(|index| start + index)
            }
            _ => match self.start.opening.get() {
                Some(opening) => opening.next_in(text, start, &self.outlooks[0]),
                None => self.outlooks[0].next_in(text, start),
            },
        }
    }
}
