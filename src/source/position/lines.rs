//! Converts between byte offsets and the lines and UTF-16 columns of V8 and of source maps.

use oxc::syntax::line_terminator::is_line_terminator;

use super::{BOM, Location};

#[derive(Clone, Debug)]
pub struct Lines {
    starts: Vec<u32>,
    /// The end of each character outside ASCII, so that no lookup has to read a long line.
    wide_ends: Vec<Distance>,
}

/// From the start of the text.
#[derive(Clone, Copy, Debug, Default)]
struct Distance {
    bytes: u32,
    units: u32,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let starts = [0].into_iter().chain(line_breaks(text)).collect();
        let mut wide_ends = Vec::new();
        if !text.is_ascii() {
            let mut end = Distance::default();
            for character in text.chars() {
                end.bytes += character.len_utf8() as u32;
                end.units += character.len_utf16() as u32;
                if !character.is_ascii() {
                    wide_ends.push(end);
                }
            }
        }
        Self { starts, wide_ends }
    }

    pub fn locate(&self, text: &str, offset: usize) -> Location {
        let first_visible = bom_length(text);
        let offset = text.floor_char_boundary(offset).max(first_visible) as u32;
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = self.starts[line - 1].max(first_visible as u32);
        Location { line: line as u32, column: self.units_before(offset) - self.units_before(start) + 1 }
    }

    /// For a source map's line and column, which are 0-based and count a BOM.
    pub fn offset(&self, line: u32, column: u32) -> u32 {
        let start = self.starts[(line as usize).min(self.starts.len() - 1)];
        let units = self.units_before(start) + column;
        let wide = self.last_wide_end(|end| end.units <= units);
        wide.bytes + (units - wide.units)
    }

    /// Where a 1-based line starts, and its text without a BOM or the line break.
    pub fn line<'t>(&self, text: &'t str, line: u32) -> Option<(usize, &'t str)> {
        let start = (*self.starts.get(line.checked_sub(1)? as usize)? as usize).max(bom_length(text));
        let end = self.starts.get(line as usize).map_or(text.len(), |&end| end as usize);
        Some((start, text.get(start..end)?.trim_end_matches(is_line_terminator)))
    }

    fn units_before(&self, offset: u32) -> u32 {
        let wide = self.last_wide_end(|end| end.bytes <= offset);
        wide.units + (offset - wide.bytes)
    }

    fn last_wide_end(&self, is_passed: impl Fn(&Distance) -> bool) -> Distance {
        self.wide_ends[..self.wide_ends.partition_point(is_passed)].last().copied().unwrap_or_default()
    }
}

/// The offset after each line break. CRLF counts once.
fn line_breaks(text: &str) -> impl Iterator<Item = u32> {
    const FIRST_BYTE_OF_SEPARATORS: u8 = "\u{2028}".as_bytes()[0];
    let candidates =
        text.bytes().enumerate().filter(|&(_, byte)| matches!(byte, b'\n' | b'\r' | FIRST_BYTE_OF_SEPARATORS));
    candidates.filter_map(|(offset, _)| {
        let rest = &text[offset..];
        let character = rest.chars().next().filter(|&first| is_line_terminator(first) && !rest.starts_with("\r\n"))?;
        Some((offset + character.len_utf8()) as u32)
    })
}

fn bom_length(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}
