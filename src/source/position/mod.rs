//! From a place in the text that the engine ran to a place in the source as typed.

mod engine_lines;
mod frame;
mod lines;
mod offset_map;

pub use frame::frame;
pub use lines::Lines;
pub use offset_map::OffsetMap;

pub const BOM: &str = "\u{feff}";

/// 1-based, with columns in UTF-16 units, as V8 and editors count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct PositionMap {
    engine_line_starts: Vec<u32>,
    steps: Vec<OffsetMap>,
    source_lines: Lines,
}

impl PositionMap {
    pub(super) fn new(source: &str, text: &str, steps: Vec<OffsetMap>) -> Self {
        Self { engine_line_starts: engine_lines::line_starts(text), steps, source_lines: Lines::new(source) }
    }

    /// The byte offset in the source for a line and column that the engine reported. Both are
    /// 1-based, and the engine's columns count bytes.
    pub fn source_offset(&self, line: u32, column: u32) -> usize {
        let line = line.saturating_sub(1) as usize;
        let line_start = |line: usize| self.engine_line_starts.get(line).copied().unwrap_or(u32::MAX);
        let in_text = line_start(line).saturating_add(column.saturating_sub(1)).min(line_start(line + 1) - 1);
        self.steps.iter().fold(in_text, |offset, step| step.original(offset)) as usize
    }

    /// As [`locate`], without reading the source again.
    pub fn locate(&self, source: &str, offset: usize) -> Location {
        self.source_lines.locate(source, offset)
    }
}

pub fn locate(source: &str, offset: usize) -> Location {
    Lines::new(source).locate(source, offset)
}

/// The numbered lines around a byte offset, with a caret under it.
pub fn code_frame(source: &str, offset: usize) -> String {
    frame(source, &Lines::new(source), offset)
}
