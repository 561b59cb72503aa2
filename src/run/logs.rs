//! A run's console lines. They are kept outside the slot, so they survive however the run ends.

use crate::limits::Limits;
use crate::text::{Str, Text};

#[derive(Default)]
pub struct Logs {
    pub lines: Vec<Text>,
    pub dropped: u32,
    heap_bytes: usize,
    bytes: usize,
    is_full: bool,
}

impl Logs {
    pub fn heap_bytes(&self) -> usize {
        self.heap_bytes
    }

    /// Counts the next line as dropped if there is no room for it.
    pub fn drops_line(&mut self, limits: &Limits) -> bool {
        self.is_full |= self.lines.len() >= limits.max_log_lines;
        self.dropped = self.dropped.saturating_add(self.is_full.into());
        self.is_full
    }

    pub fn push(&mut self, line: Str, limits: &Limits) {
        const CUT_MARK: &[u8] = b"... [cut]";
        let is_cut = line.exceeds(limits.max_log_line_bytes);
        let mark = if is_cut && limits.max_log_line_bytes > CUT_MARK.len() { CUT_MARK } else { b"" };
        let kept = if is_cut { line.within(limits.max_log_line_bytes - mark.len()) } else { line };
        self.bytes += kept.utf8_len() + mark.len();
        self.is_full |= self.bytes > limits.max_log_bytes;
        if self.drops_line(limits) {
            return;
        }
        let mut line = Text::from(kept);
        line.push_latin1(mark);
        self.heap_bytes += size_of::<Text>() + line.heap_bytes();
        self.lines.push(line);
    }
}
