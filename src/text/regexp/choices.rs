//! A long list of alternatives, such as a list of words, in which the next few units pick those that are worth a try.

use super::filter::Filter;
use super::program::{CompiledPattern, Step};
use crate::text::search::Unit;

/// For fewer, testing each one's filter is as quick.
const MIN_ALTERNATIVES: usize = 12;
/// How many units are looked at, at most.
const MAX_DEPTH: usize = 32;
/// A filter that admits more classes would take many rows, and rule out little.
const MAX_CLASSES: usize = 256;

#[derive(Clone)]
pub struct Choices {
    /// For each alternative: its first step, and the step from which it and those after it are tried.
    alternatives: Vec<(u32, u32)>,
    blocks: Blocks,
}

/// The alternatives are tested a block at a time: all of a short list in one word, or 512 in a few vector instructions.
#[derive(Clone)]
enum Blocks {
    Narrow(Block<1>),
    Wide(Vec<Block<8>>),
}

/// A level for the next unit, one for the unit after that, and so on.
#[derive(Clone)]
struct Block<const WORDS: usize>(Vec<Level<WORDS>>);

/// For each of a filter's classes, the alternatives that admit it at one distance from their start.
#[derive(Clone)]
struct Level<const WORDS: usize> {
    row_of: [u16; Filter::CLASSES],
    /// A bit for each alternative. The first row has the alternatives that admit anything, and serves the
    /// classes that no other names.
    rows: Vec<[u64; WORDS]>,
}

impl<const WORDS: usize> Level<WORDS> {
    /// `None` stands for an alternative that admits anything.
    fn new(filters: &[Option<&Filter>]) -> Self {
        let add = |row: &mut [u64; WORDS], alternative: usize| row[alternative / 64] |= 1 << (alternative % 64);
        let mut open = [0; WORDS];
        (0..filters.len()).filter(|&index| filters[index].is_none()).for_each(|index| add(&mut open, index));
        let mut level = Self { row_of: [0; Filter::CLASSES], rows: vec![open] };
        for (alternative, filter) in filters.iter().enumerate() {
            for class in filter.iter().flat_map(|filter| filter.classes()) {
                if level.row_of[class] == 0 {
                    level.row_of[class] = level.rows.len() as u16;
                    level.rows.push(open);
                }
                add(&mut level.rows[usize::from(level.row_of[class])], alternative);
            }
        }
        level
    }
}

impl<const WORDS: usize> Block<WORDS> {
    const SIZE: usize = 64 * WORDS;

    /// For the alternatives that start at `firsts`. The levels end where at most one is left to rule out.
    fn new(program: &CompiledPattern, firsts: &[u32]) -> Self {
        let filter_at =
            |index: usize| Some(&program.outlooks[index].filter).filter(|it| it.class_count() <= MAX_CLASSES);
        let mut reached: Vec<_> = firsts.iter().map(|&first| Some(first as usize)).collect();
        let mut levels = Vec::new();
        loop {
            let filters: Vec<_> = reached.iter().map(|index| filter_at((*index)?)).collect();
            if levels.len() == MAX_DEPTH || (!levels.is_empty() && filters.iter().flatten().count() <= 1) {
                return Self(levels);
            }
            levels.push(Level::new(&filters));
            reached.iter_mut().for_each(|index| *index = index.and_then(|index| after_one_unit(program, index)));
        }
    }

    /// The first two alternatives from `from` on that could match. The block's size stands for a second that it lacks.
    #[inline]
    fn first_two<U: Unit>(&self, from: usize, text: &[U], position: usize) -> Option<[usize; 2]> {
        let mut left = [u64::MAX; WORDS];
        for (depth, level) in self.0.iter().enumerate() {
            let row = &level.rows[usize::from(level.row_of[Filter::class_at(text, position + depth)])];
            left = std::array::from_fn(|word| left[word] & row[word]);
            if left.iter().fold(0, |any, word| any | word) == 0 {
                return None;
            }
        }
        let first = first_bit(&left, from)?;
        Some([first, first_bit(&left, first + 1).unwrap_or(Self::SIZE)])
    }
}

impl Choices {
    /// Of the alternatives from `from` on: the first step of the first that could match, and where to try the rest.
    #[inline]
    pub fn next<U: Unit>(&self, from: usize, text: &[U], position: usize) -> Option<(u32, Option<u32>)> {
        let [first, second] = match &self.blocks {
            Blocks::Narrow(block) => block.first_two(from, text, position),
            Blocks::Wide(blocks) => first_two_in(blocks, from, text, position),
        }?;
        Some((self.alternatives[first].0, self.alternatives.get(second).map(|&(_, rest)| rest)))
    }
}

/// Apart from the matcher's loop, which it would slow down for all other patterns.
#[inline(never)]
fn first_two_in<U: Unit, const WORDS: usize>(
    blocks: &[Block<WORDS>],
    from: usize,
    text: &[U],
    position: usize,
) -> Option<[usize; 2]> {
    (from / Block::<WORDS>::SIZE..blocks.len()).find_map(|index| {
        let start = index * Block::<WORDS>::SIZE;
        Some(blocks[index].first_two(from.saturating_sub(start), text, position)?.map(|found| start + found))
    })
}

#[inline]
fn first_bit(row: &[u64], from: usize) -> Option<usize> {
    let masks = std::iter::successors(Some(u64::MAX << (from % 64)), |_| Some(u64::MAX));
    let mut rest = (from / 64..row.len()).zip(masks).map(|(word, mask)| (word, row[word] & mask));
    rest.find(|&(_, bits)| bits != 0).map(|(word, bits)| word * 64 + bits.trailing_zeros() as usize)
}

/// The step that follows once the steps from `index` have taken one unit, if there is only one way to take it.
fn after_one_unit(program: &CompiledPattern, mut index: usize) -> Option<usize> {
    loop {
        index = match program.steps[index] {
            Step::Unit(_) => return Some(index + 1),
            Step::Set(set) if !program.sets[set as usize].has_surrogates => return Some(index + 1),
            Step::SavePosition { .. } | Step::Clear { .. } => index + 1,
            Step::WordBoundary { .. } | Step::LineStart | Step::TextStart => index + 1,
            Step::Look { after, .. } => after as usize,
            _ => return None,
        };
    }
}

/// The engine nests `a|b|c` as `(a|b)|c`, so the splits stand in a row before the first alternative, outermost first.
pub fn gather_choices(program: &mut CompiledPattern) {
    let mut start = 0;
    while start < program.steps.len() {
        let second_of = |index: usize| match program.steps[index] {
            Step::Split { first, second } if first as usize == index + 1 => Some(second),
            _ => None,
        };
        let seconds: Vec<u32> = (start..program.steps.len()).map_while(second_of).collect();
        let end = start + seconds.len();
        if seconds.len() + 1 >= MIN_ALTERNATIVES {
            let firsts: Vec<_> = [end as u32].into_iter().chain(seconds.into_iter().rev()).collect();
            let blocks = if firsts.len() <= Block::<1>::SIZE {
                Blocks::Narrow(Block::new(program, &firsts))
            } else {
                Blocks::Wide(firsts.chunks(Block::<8>::SIZE).map(|firsts| Block::new(program, firsts)).collect())
            };
            let CompiledPattern { steps, choices, .. } = program;
            let list = choices.len() as u32;
            // The steps that lead into the later alternatives are added at the end. The splits stay for any loop that
            // jumps among them.
            let alternatives: Vec<_> = firsts.into_iter().zip(steps.len() as u32..).collect();
            steps.extend((0..alternatives.len() as u32).map(|from| Step::Choose { list, from }));
            steps[start] = Step::Choose { list, from: 0 };
            choices.push(Choices { alternatives, blocks });
        }
        start = end + 1;
    }
}
