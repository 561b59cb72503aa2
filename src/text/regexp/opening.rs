//! Finds where a match could start from its first few units together, once the first alone has often misled the search.

use std::cell::{Cell, OnceCell};

use super::filter::Filter;
use super::outlook::Outlook;
use super::program::{CompiledPattern, Step};
use crate::text::search::Unit;

/// Making the table takes about as long as this many tries that fail.
const FAILED_TRIES: u32 = 200;
/// For each unit, in a pattern that has more ways than this to go on, it would take longer.
const MAX_STATES: usize = 256;

#[derive(Clone, Default)]
pub struct LazyOpening {
    failed_tries: Cell<u32>,
    opening: OnceCell<Box<Opening>>,
}

/// Every match has at least `len` units.
#[derive(Clone)]
pub struct Opening {
    len: usize,
    /// For each class of unit, a bit for each offset in a match at which it can stand.
    offsets: [u8; Filter::CLASSES],
}

/// A step, and how many characters it has taken if it is a run.
type State = (usize, u32);

impl LazyOpening {
    #[inline]
    pub fn get(&self) -> Option<&Opening> {
        self.opening.get().map(Box::as_ref)
    }

    #[inline]
    pub fn note_failed_try(&self, program: &CompiledPattern) {
        self.failed_tries.set(self.failed_tries.get().saturating_add(1));
        if self.failed_tries.get() == FAILED_TRIES
            && let Some(opening) = Opening::of(program)
        {
            self.opening.get_or_init(|| opening);
        }
    }
}

impl Opening {
    /// `None` if it would say no more than the first unit does.
    #[cold]
    fn of(program: &CompiledPattern) -> Option<Box<Self>> {
        let mut opening = Box::new(Self { len: 0, offsets: [0; _] });
        let mut states = vec![(0, 0)];
        while opening.len < u8::BITS as usize
            && let Some((filter, next)) = take_unit(program, states)
        {
            filter.classes().for_each(|class| opening.offsets[class] |= 1 << opening.len);
            opening.len += 1;
            states = next;
        }
        (opening.len > 1).then_some(opening)
    }

    /// The first position from `start` on at which each of the next units could stand. `first` is the first step's.
    #[inline]
    pub fn next_in<U: Unit>(&self, text: &[U], start: usize, first: &Outlook) -> Option<usize> {
        let mut position = start;
        // A bit for each number of units that could have begun a match, and that end at `position`.
        let mut begun = 0;
        while begun >> (self.len - 1) == 0 {
            if begun == 0 {
                position = first.next_in(text, position)?;
            }
            text.get(position)?;
            begun = (begun << 1 | 1) & self.offsets[Filter::class_at(text, position)];
            position += 1;
        }
        Some(position - self.len)
    }
}

/// The units that the states can take, and the states after that. `None` if a match could end here, or it is not known.
fn take_unit(program: &CompiledPattern, mut states: Vec<State>) -> Option<(Filter, Vec<State>)> {
    let mut filter = Filter::default();
    let mut next = Vec::new();
    let mut take = |more: &Filter, after: State| {
        filter = filter.or(more);
        if !next.contains(&after) {
            next.push(after);
        }
    };
    let one_unit_of = |set: u32| {
        let set = &program.sets[set as usize];
        (!(program.flags.is_unicode && set.has_surrogates)).then_some(&set.filter)
    };
    let mut done = 0;
    while let Some(&(index, taken)) = states.get(done) {
        let following = index as u32 + 1;
        let targets = match program.steps[index] {
            Step::Unit(unit) => {
                take(&Filter::of(&[unit]), (index + 1, 0));
                vec![]
            }
            Step::Set(set) => {
                take(one_unit_of(set)?, (index + 1, 0));
                vec![]
            }
            Step::Greedy(run) | Step::Possessive(run) | Step::Lazy(run) => {
                if taken < run.max {
                    take(one_unit_of(run.set)?, (index, taken + 1));
                }
                Vec::from_iter((taken >= run.min).then_some(following))
            }
            Step::Split { first, second } => vec![first, second],
            Step::Jump { target } | Step::Look { after: target, .. } => vec![target],
            Step::Loop { body, .. } => vec![body, following],
            Step::Back | Step::Choose { .. } | Step::Reference { .. } | Step::Match => return None,
            Step::SavePosition { .. }
            | Step::Clear { .. }
            | Step::CheckAdvance { .. }
            | Step::SetCount { .. }
            | Step::Remember { .. }
            | Step::TextStart
            | Step::TextEnd
            | Step::LineStart
            | Step::LineEnd
            | Step::WordBoundary { .. } => vec![following],
        };
        for target in targets {
            if !states.contains(&(target as usize, 0)) {
                states.push((target as usize, 0));
            }
        }
        done += 1;
        (states.len() <= MAX_STATES).then_some(())?;
    }
    Some((filter, next))
}
