//! `replace` and `replaceAll`.

use std::ops::Range;

use super::buffers::Builder;
use super::template::Template;
use crate::engine::{Args, Js, JsString};
use crate::guest::builtins::regexp;
use crate::text::Text;
use crate::text::regexp::Groups;

#[inline]
pub fn replace(args: Args, is_all: bool) -> Option<Js> {
    let input = args.this.as_string()?;
    let Some(search) = args[0].as_string() else { return regexp::replace(input, &args[0], &args[1], is_all) };
    let template = Template::new(args[1].as_string()?.units(), 1, &[]);
    let text = input.units();
    let search = search.units();
    let mut rewrite = Rewrite::of(input);
    let mut next = text.find(search, 0);
    while let Some(start) = next {
        let end = start + search.len();
        template.write(Groups(&[start as u32, end as u32]), text, rewrite.replace(start..end));
        next = if is_all { text.find(search, end.max(start + 1)) } else { None };
    }
    Some(rewrite.finish())
}

/// A copy of a string with parts replaced, from left to right.
pub struct Rewrite<'a> {
    input: &'a JsString,
    copied: usize,
    output: Option<Builder>,
}

impl<'a> Rewrite<'a> {
    pub fn of(input: &'a JsString) -> Self {
        Self { input, copied: 0, output: None }
    }

    /// Leaves `part` out, and returns the text to add its replacement to.
    #[inline]
    pub fn replace(&mut self, part: Range<usize>) -> &mut Text {
        let output = self.output.get_or_insert_with(Builder::new);
        output.push(self.input.units().slice(self.copied..part.start));
        self.copied = part.end;
        output
    }

    #[inline]
    pub fn finish(self) -> Js {
        let Some(mut output) = self.output else { return Ok(self.input.clone().into()) };
        let text = self.input.units();
        if output.len() == 0 {
            // A tokenizer takes one token at a time off a long text, and must not copy the rest.
            output.finish()?;
            return Ok(self.input.substring(self.copied..text.len()));
        }
        output.push(text.slice(self.copied..text.len()));
        output.finish()
    }
}
