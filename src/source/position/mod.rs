//! From a place in the text that the engine ran to a place in the source as typed.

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
    steps: Vec<OffsetMap>,
    source_lines: Lines,
}

impl PositionMap {
    pub(super) fn new(source: &str, steps: Vec<OffsetMap>) -> Self {
        Self { steps, source_lines: Lines::new(source) }
    }

    /// The byte offset in the source for one in the text that the engine ran.
    pub fn source_offset(&self, in_text: u32) -> usize {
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
