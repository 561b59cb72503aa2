//! JavaScript strings outside the engines. V8 and QuickJS both keep text as Latin-1 or UTF-16, so text in these
//! forms crosses by a plain copy and keeps its lone surrogates.

pub mod regexp;
pub mod search;

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub enum Str<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Runs one expression on whichever slice or vector a [`Str`] or [`Text`] holds.
macro_rules! either_width {
    ($type:ident, $text:expr, $units:ident => $body:expr) => {
        match $text {
            $type::Latin1($units) => $body,
            $type::Utf16($units) => $body,
        }
    };
}
pub(crate) use either_width;

impl<'a> Str<'a> {
    pub fn len(self) -> usize {
        either_width!(Str, self, units => units.len())
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn unit(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(bytes) => bytes.get(index).map(|&byte| byte.into()),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    pub fn units(self) -> impl Iterator<Item = u16> + 'a {
        (0..self.len()).map_while(move |index| self.unit(index))
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(bytes) => Self::Latin1(&bytes[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    pub fn truncated(self, len: usize) -> Self {
        self.slice(0..len.min(self.len()))
    }

    pub fn utf8_len(self) -> usize {
        match self {
            Self::Latin1(bytes) => bytes.len() + bytes.iter().filter(|byte| !byte.is_ascii()).count(),
            Self::Utf16(units) => units.iter().map(|&unit| utf8_width(unit)).sum(),
        }
    }

    /// Whether the text takes more than `bytes` as UTF-8. Text far from the limit is not scanned.
    pub fn exceeds(self, bytes: usize) -> bool {
        self.len() > bytes || (self.len() * 3 > bytes && self.utf8_len() > bytes)
    }

    /// The longest start of the text that takes at most `bytes` as UTF-8 and splits no surrogate pair.
    pub fn within(self, bytes: usize) -> Self {
        let mut total = 0;
        let fitting = self.units().take_while(|&unit| {
            total += utf8_width(unit);
            total <= bytes
        });
        let end = fitting.count();
        let splits_pair = end > 0 && matches!(self.unit(end), Some(0xDC00..=0xDFFF));
        self.slice(0..end - usize::from(splits_pair))
    }

    /// Lone surrogates become U+FFFD, as in Node's own encoders.
    pub fn to_utf8(self) -> std::borrow::Cow<'a, str> {
        match self {
            Self::Latin1(bytes) => encoding_rs::mem::decode_latin1(bytes),
            Self::Utf16(units) => String::from_utf16_lossy(units).into(),
        }
    }

    pub fn to_utf16(self) -> std::borrow::Cow<'a, [u16]> {
        match self {
            Self::Latin1(bytes) => bytes.iter().map(|&byte| u16::from(byte)).collect(),
            Self::Utf16(units) => units.into(),
        }
    }

    /// The order of JavaScript's `<`.
    pub fn compare(self, other: Str) -> Ordering {
        match (self, other) {
            (Self::Latin1(left), Str::Latin1(right)) => left.cmp(right),
            (Self::Utf16(left), Str::Utf16(right)) => left.cmp(right),
            _ => self.units().cmp(other.units()),
        }
    }
}

/// A surrogate counts as half of its pair's four bytes.
fn utf8_width(unit: u16) -> usize {
    1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800 && unit & 0xF800 != 0xD800)
}

impl fmt::Display for Str<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_utf8())
    }
}

/// A growable string that stays Latin-1 until it is given wider text.
#[derive(Clone, Debug)]
pub enum Text {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl Default for Text {
    fn default() -> Self {
        Self::Latin1(Vec::new())
    }
}

impl Text {
    /// An empty text that can take a copy of another's `len` units without allocating.
    pub fn with_room(len: usize, wide: bool) -> Self {
        if wide { Self::Utf16(Vec::with_capacity(len)) } else { Self::Latin1(Vec::with_capacity(len)) }
    }

    pub fn as_str(&self) -> Str<'_> {
        match self {
            Self::Latin1(bytes) => Str::Latin1(bytes),
            Self::Utf16(units) => Str::Utf16(units),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        either_width!(Text, self, units => units.len())
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Utf16(_))
    }

    pub fn heap_bytes(&self) -> usize {
        self.len() << usize::from(self.is_wide())
    }

    pub fn truncate(&mut self, len: usize) {
        either_width!(Text, self, units => units.truncate(len));
    }

    #[inline]
    pub fn push_byte(&mut self, byte: u8) {
        match self {
            Self::Latin1(bytes) => bytes.push(byte),
            Self::Utf16(units) => units.push(byte.into()),
        }
    }

    #[inline]
    pub fn push_latin1(&mut self, more: &[u8]) {
        match self {
            Self::Latin1(bytes) => bytes.extend_from_slice(more),
            Self::Utf16(units) => units.extend(more.iter().map(|&byte| u16::from(byte))),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, text: Str) {
        match text {
            Str::Latin1([]) => {}
            Str::Latin1(&[byte]) => self.push_byte(byte),
            Str::Latin1(more) => self.push_latin1(more),
            Str::Utf16(more) => self.push_utf16(more),
        }
    }

    fn push_utf16(&mut self, more: &[u16]) {
        match self {
            Self::Utf16(units) => units.extend_from_slice(more),
            Self::Latin1(bytes) => {
                let mut units = Vec::with_capacity(bytes.capacity().max(bytes.len() + more.len()));
                units.extend(bytes.iter().map(|&byte| u16::from(byte)));
                units.extend_from_slice(more);
                *self = Self::Utf16(units);
            }
        }
    }

    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            return self.push_latin1(text.as_bytes());
        }
        let mut units = vec![0; text.len()];
        let len = encoding_rs::mem::convert_str_to_utf16(text, &mut units);
        self.push(Str::Utf16(&units[..len]));
    }
}

impl From<&str> for Text {
    fn from(source: &str) -> Self {
        let mut text = Self::default();
        text.push_str(source);
        text
    }
}

impl From<Str<'_>> for Text {
    fn from(source: Str) -> Self {
        match source {
            Str::Latin1(bytes) => Self::Latin1(bytes.to_vec()),
            Str::Utf16(units) => Self::Utf16(units.to_vec()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widens_and_keeps_what_it_held() {
        let mut text = Text::from("a");
        text.push(Str::Latin1(&[0xE9]));
        assert!(!text.is_wide());
        text.push_str("я😀");
        assert_eq!(text.as_str().to_utf8(), "aéя😀");
        assert_eq!(text.as_str().utf8_len(), "aéя😀".len());
    }

    #[test]
    fn cuts_between_characters() {
        let text = Text::from("я😀b");
        let cuts: Vec<_> = (0..8).map(|bytes| text.as_str().within(bytes).to_string()).collect();
        assert_eq!(cuts, ["", "", "я", "я", "я", "я", "я😀", "я😀b"]);
    }
}
