//! A quick test of the next unit, which may let too much through but never too little.

use crate::text::search::Unit;

/// A bit for each Latin-1 unit, and one for all wider units that have the same low byte.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    bits: [u64; 8],
    admits_end: bool,
}

impl Filter {
    pub const CLASSES: usize = 513;
    pub const ALL: Self = Self { bits: [u64::MAX; 8], admits_end: true };
    pub const END: Self = Self { bits: [0; 8], admits_end: true };

    pub fn of(units: &[u16]) -> Self {
        let mut filter = Self::default();
        units.iter().for_each(|&unit| filter.set(unit.into(), true));
        filter
    }

    #[inline]
    fn class_of(unit: u32) -> usize {
        usize::from(unit > 0xFF) * 256 + usize::from(unit as u8)
    }

    #[inline]
    fn place(unit: u32) -> (usize, u64) {
        (Self::class_of(unit) / 64, 1 << (unit % 64))
    }

    pub fn set(&mut self, unit: u32, is_admitted: bool) {
        let (word, bit) = Self::place(unit);
        self.bits[word] = if is_admitted { self.bits[word] | bit } else { self.bits[word] & !bit };
    }

    pub fn add_latin1(&mut self, low: u32, high: u32) {
        for (word, start) in self.bits.iter_mut().zip([0, 64, 128, 192]) {
            if low < start + 64 && high >= start {
                *word |= (u64::MAX << low.saturating_sub(start)) & (u64::MAX >> (start + 63).saturating_sub(high));
            }
        }
    }

    pub fn add_all_wide(&mut self) {
        self.bits[4..].fill(u64::MAX);
    }

    #[inline]
    pub fn has(&self, unit: u32) -> bool {
        let (word, bit) = Self::place(unit);
        self.bits[word] & bit != 0
    }

    #[inline]
    pub fn admits<U: Unit>(&self, text: &[U], position: usize) -> bool {
        text.get(position).map_or(self.admits_end, |&unit| self.has(unit.into()))
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.bits.iter_mut().zip(other.bits).for_each(|(word, more)| *word |= more);
        Self { admits_end: self.admits_end | other.admits_end, ..self }
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.bits.iter_mut().zip(other.bits).for_each(|(word, kept)| *word &= kept);
        Self { admits_end: self.admits_end & other.admits_end, ..self }
    }

    pub fn shares_a_unit_with(&self, other: &Self) -> bool {
        self.and(other).bits != [0; 8]
    }

    pub fn has_wide(&self) -> bool {
        self.bits[4..] != [0; 4]
    }

    /// The Latin-1 units that are admitted, or those that are not, ascending.
    pub fn latin1(&self, is_admitted: bool) -> impl Iterator<Item = u16> {
        let words = self.bits.into_iter().take(4).map(move |word| if is_admitted { word } else { !word });
        set_bits(words).map(|unit| unit as u16)
    }

    /// A class is what one bit stands for, or the end of the text.
    pub fn classes(&self) -> impl Iterator<Item = usize> {
        set_bits(self.bits.into_iter().chain([self.admits_end.into()]))
    }

    pub fn class_count(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum::<usize>() + usize::from(self.admits_end)
    }

    #[inline]
    pub fn class_at<U: Unit>(text: &[U], position: usize) -> usize {
        text.get(position).map_or(Self::CLASSES - 1, |&unit| Self::class_of(unit.into()))
    }
}

fn set_bits(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let nonzero = |word: u64| Some(word).filter(|&word| word != 0);
    words.enumerate().flat_map(move |(index, word)| {
        let rests = std::iter::successors(nonzero(word), move |rest| nonzero(rest & (rest - 1)));
        rests.map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}
