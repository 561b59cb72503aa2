//! `split`.

use super::buffers::{Buffers, take_array};
use crate::engine::{self, Args, Js};
use crate::guest::builtins::regexp;

pub fn split(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let limit = if args[1].is_undefined() { u32::MAX } else { args[1].as_int()? as u32 } as usize;
    let Some(separator) = args[0].as_string() else { return regexp::split(input, &args[0], limit) };
    let text = input.units();
    let separator = separator.units();

    let buffer = &engine::local::<Buffers>().values;
    let mut parts = buffer.take();
    if separator.is_empty() {
        parts.extend((0..text.len().min(limit)).map(|index| input.substring(index..index + 1)));
    } else {
        let mut start = 0;
        while start <= text.len() && parts.len() < limit {
            let end = text.find(separator, start).unwrap_or(text.len());
            parts.push(input.substring(start..end));
            start = end + separator.len();
        }
    }
    let array = take_array(&mut parts);
    buffer.set(parts);
    Some(array)
}
