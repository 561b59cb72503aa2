//! Searching in text of either width.

use memchr::memmem;

use super::{Str, either_width};

/// Below this many units, preparing a vector search costs more than it saves.
const SHORT_TEXT: usize = 96;

/// A Latin-1 or UTF-16 code unit.
pub trait Unit: Copy + Eq + Into<u32> + bytemuck::Pod {
    const IS_WIDE: bool;

    fn find_any(text: &[Self], wanted: &FewUnits) -> Option<usize>;
}

impl Unit for u8 {
    const IS_WIDE: bool = false;

    #[inline]
    fn find_any(text: &[u8], wanted: &FewUnits) -> Option<usize> {
        let [a, b, c, _] = wanted.units.map(|unit| unit as u8);
        match wanted.latin1_count {
            0 => None,
            // Too short for a vector, so the call would only add to the same loop.
            1 if text.len() < 16 => text.iter().position(|&unit| unit == a),
            1 => memchr::memchr(a, text),
            2 => memchr::memchr2(a, b, text),
            _ => memchr::memchr3(a, b, c, text),
        }
    }
}

impl Unit for u16 {
    const IS_WIDE: bool = true;

    #[inline]
    fn find_any(text: &[u16], wanted: &FewUnits) -> Option<usize> {
        let [a, b, c, d] = wanted.units;
        let is_wanted = |&unit: &u16| (unit == a) | (unit == b) | (unit == c) | (unit == d);
        // With no early exit, the compiler tests a whole chunk at once.
        let has_none = |chunk: &&[u16; 8]| !chunk.iter().fold(false, |found, unit| found | is_wanted(unit));
        let skipped = text.as_chunks().0.iter().take_while(has_none).count() * 8;
        text[skipped..].iter().position(is_wanted).map(|index| skipped + index)
    }
}

/// So few units that a search for any of them can use vector instructions.
#[derive(Clone, Copy)]
pub struct FewUnits {
    /// Ascending, with the last repeated.
    units: [u16; 4],
    latin1_count: u8,
}

impl FewUnits {
    pub fn one(unit: u16) -> Self {
        Self { units: [unit; 4], latin1_count: (unit <= 0xFF).into() }
    }

    /// `None` if there are too many, or none.
    pub fn new(mut ascending: impl Iterator<Item = u16>) -> Option<Self> {
        let mut few = Self::one(ascending.next()?);
        for (index, unit) in (1..4).zip(ascending.by_ref()) {
            few.units[index..].fill(unit);
            few.latin1_count += u8::from(unit <= 0xFF);
        }
        (few.latin1_count <= 3 && ascending.next().is_none()).then_some(few)
    }
}

impl Str<'_> {
    /// The first place from `start` on where `needle` stands, in linear time.
    #[inline]
    pub fn find(self, needle: Str, start: usize) -> Option<usize> {
        let found =
            either_width!(Str, self, text => either_width!(Str, needle, needle => find(text.get(start..)?, needle)));
        found.map(|index| start + index)
    }

    /// The last place where `needle` stands.
    pub fn rfind(self, needle: Str) -> Option<usize> {
        either_width!(Str, self, text => either_width!(Str, needle, needle => rfind(text, needle)))
    }
}

/// Looks for the needle's first unit, which is quickest until that turns out to be common.
#[inline]
pub fn find<T: Unit, N: Unit>(text: &[T], needle: &[N]) -> Option<usize> {
    let Some((&first, rest)) = needle.split_first() else { return Some(0) };
    let first = FewUnits::one(first.into() as u16);
    let starts = &text[..text.len().checked_sub(rest.len())?];
    let mut start = 0;
    let mut misses = 0;
    loop {
        start += T::find_any(&starts[start..], &first)?;
        if rest.iter().zip(&text[start + 1..]).all(|(&wanted, &unit)| wanted.into() == unit.into()) {
            return Some(start);
        }
        start += 1;
        misses += 1;
        if misses >= 8 && starts.len() - start > SHORT_TEXT {
            return find_as_bytes(&text[start..], needle).map(|index| start + index);
        }
    }
}

/// The needle as it would lie in a text of `T`s, if it can.
fn as_bytes<T: Unit, N: Unit>(needle: &[N]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(needle.len() * size_of::<T>());
    for &unit in needle {
        let [low, high, ..] = unit.into().to_le_bytes();
        if T::IS_WIDE {
            bytes.extend([low, high]);
        } else {
            bytes.push((high == 0).then_some(low)?);
        }
    }
    Some(bytes)
}

fn find_as_bytes<T: Unit, N: Unit>(text: &[T], needle: &[N]) -> Option<usize> {
    let needle = as_bytes::<T, N>(needle)?;
    let finder = memmem::Finder::new(&needle);
    let bytes: &[u8] = bytemuck::cast_slice(text);
    let after = |&start: &usize| Some(start + 1 + finder.find(&bytes[start + 1..])?);
    first_whole::<T>(finder.find(bytes), after)
}

/// What is looked for from the end is usually near it, or else nowhere.
fn rfind<T: Unit, N: Unit>(text: &[T], needle: &[N]) -> Option<usize> {
    let last = text.len().checked_sub(needle.len())?;
    let stands_at =
        |&start: &usize| needle.iter().zip(&text[start..]).all(|(&wanted, &unit)| wanted.into() == unit.into());
    let near = (last.saturating_sub(SHORT_TEXT)..last + 1).rfind(stands_at);
    if near.is_some() || last <= SHORT_TEXT {
        return near;
    }
    let needle = as_bytes::<T, N>(needle)?;
    let finder = memmem::FinderRev::new(&needle);
    let bytes: &[u8] = bytemuck::cast_slice(text);
    first_whole::<T>(finder.rfind(bytes), |start| finder.rfind(&bytes[..start + needle.len() - 1]))
}

/// Of the places where some bytes stand, the first at which they are not halves of different units.
fn first_whole<T>(first: Option<usize>, next: impl Fn(&usize) -> Option<usize>) -> Option<usize> {
    let mut start = first?;
    while start % size_of::<T>() != 0 {
        start = next(&start)?;
    }
    Some(start / size_of::<T>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut units = |len| -> Vec<u16> { (0..len).map(|_| [1, 0x100, 0x101][random.usize(..3)]).collect() };
            let text = units(300);
            let needle = units(5);
            assert_eq!(find(&text, &needle), text.windows(5).position(|window| window == needle));
            assert_eq!(rfind(&text, &needle), text.windows(5).rposition(|window| window == needle));
        }
    }
}
