//! A run's console lines. They are kept outside the slot, so they survive however the run ends.

use crate::boundary::push_quoted;
use crate::limits::Limits;
use crate::text::{Str, Text};

#[derive(Default)]
pub struct Logs {
    /// The elements of a JSON array of strings.
    pub json: Text,
    pub dropped: u32,
    lines: usize,
    bytes: usize,
    is_full: bool,
}

impl Logs {
    /// Counts the next line as dropped if there is no room for it.
    pub fn drops_line(&mut self, limits: &Limits) -> bool {
        self.is_full |= self.lines >= limits.max_log_lines;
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
        if self.lines > 0 {
            self.json.push_byte(b',');
        }
        self.lines += 1;
        push_quoted(&mut self.json, kept);
        self.json.truncate(self.json.len() - 1);
        self.json.push_latin1(mark);
        self.json.push_byte(b'"');
    }
}
