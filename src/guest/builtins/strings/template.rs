//! The text that replaces a match, with its `$1`, `$&` and so on.

use std::ops::Range;

use crate::text::regexp::Groups;
use crate::text::{Str, Text};

enum Part {
    Literal(Range<usize>),
    Group(usize),
    Before,
    After,
}

pub struct Template<'a> {
    source: Str<'a>,
    parts: Vec<Part>,
    /// Where the literal text after the last part starts.
    tail: usize,
}

impl<'a> Template<'a> {
    /// `group_count` includes the whole match.
    #[inline]
    pub fn new(source: Str<'a>, group_count: usize, names: &[(String, usize)]) -> Self {
        let mut template = Self { source, parts: Vec::new(), tail: 0 };
        let mut next = 0;
        while let Some(dollar) = source.find(Str::Latin1(b"$"), next) {
            template.parts.push(Part::Literal(template.tail..dollar));
            let end = template.push_reference(dollar + 1, group_count, names);
            template.tail = end.unwrap_or(dollar);
            next = end.unwrap_or(dollar + 1);
        }
        template
    }

    /// Reads what follows a `$`, and returns its end, unless it means nothing.
    fn push_reference(&mut self, start: usize, group_count: usize, names: &[(String, usize)]) -> Option<usize> {
        let character = |index| char::from_u32(self.source.unit(index)?.into());
        let digit = |index| character(index)?.to_digit(10).map(|digit| digit as usize);
        let (part, len) = match character(start)? {
            '$' => (Part::Literal(start..start + 1), 1),
            '&' => (Part::Group(0), 1),
            '`' => (Part::Before, 1),
            '\'' => (Part::After, 1),
            '<' if !names.is_empty() => {
                let end = self.source.find(Str::Latin1(b">"), start)?;
                let wanted = self.source.slice(start + 1..end).to_utf8();
                let groups = names.iter().filter(|(name, _)| *name == wanted);
                self.parts.extend(groups.map(|&(_, group)| Part::Group(group)));
                return Some(end + 1);
            }
            _ => {
                let first = digit(start)?;
                let both = digit(start + 1).map(|second| (first * 10 + second, 2));
                let mut readings = both.into_iter().chain([(first, 1)]);
                let (group, len) = readings.find(|(group, _)| (1..group_count).contains(group))?;
                (Part::Group(group), len)
            }
        };
        self.parts.push(part);
        Some(start + len)
    }

    #[inline]
    pub fn write(&self, groups: Groups, input: Str, output: &mut Text) {
        for part in &self.parts {
            output.push(match part {
                Part::Literal(range) => self.source.slice(range.clone()),
                Part::Group(group) => input.slice(groups.get(*group).unwrap_or_default()),
                Part::Before => input.truncated(groups.whole().start),
                Part::After => input.slice(groups.whole().end..input.len()),
            });
        }
        output.push(self.source.slice(self.tail..self.source.len()));
    }
}
