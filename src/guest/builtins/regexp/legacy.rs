//! `RegExp.$1` and its relatives.

use std::ops::Range;

use super::State;
use crate::engine::{self, Args, Js, Native, Value};
use crate::text::regexp::Groups;

pub fn install(constructor: &Value) -> Js<()> {
    let getters: [(&[&str], Native); 14] = [
        (&["input", "$_"], |_| input()),
        (&["lastMatch", "$&"], |_| group(0)),
        (&["lastParen", "$+"], |_| part(|groups, _| groups.get(groups.count().max(2) - 1))),
        (&["leftContext", "$`"], |_| part(|groups, _| Some(0..groups.get(0)?.start))),
        (&["rightContext", "$'"], |_| part(|groups, len| Some(groups.get(0)?.end..len))),
        (&["$1"], |_| group(1)),
        (&["$2"], |_| group(2)),
        (&["$3"], |_| group(3)),
        (&["$4"], |_| group(4)),
        (&["$5"], |_| group(5)),
        (&["$6"], |_| group(6)),
        (&["$7"], |_| group(7)),
        (&["$8"], |_| group(8)),
        (&["$9"], |_| group(9)),
    ];
    let ignore = Value::function("", 1, |_| Ok(Value::UNDEFINED))?;
    for (names, getter) in getters {
        let setter = if names[0] == "input" { Value::function("", 1, set_input)? } else { ignore.clone() };
        let getter = Value::function("", 0, getter)?;
        names.iter().try_for_each(|&name| constructor.define_accessor(name, &getter, &setter))?;
    }
    Ok(())
}

fn group(number: usize) -> Js {
    part(|groups, _| groups.get(number))
}

/// A part of the last match's input, chosen from the groups and the input's length.
fn part(choose: impl Fn(Groups, usize) -> Option<Range<usize>>) -> Js {
    let last = engine::local::<State>().last.borrow();
    let text = last.input.as_ref().and_then(|input| {
        let range = choose(last.scratch.groups(), input.units().len())?;
        Some(input.substring(range))
    });
    text.map_or_else(|| Value::string(""), Ok)
}

fn input() -> Js {
    let last = engine::local::<State>().last.borrow();
    let input = last.assigned_input.as_ref().or(last.input.as_ref());
    input.map_or_else(|| Value::string(""), |input| Ok(input.clone().into()))
}

fn set_input(args: Args) -> Js {
    let input = args[0].to_string()?;
    engine::local::<State>().last.borrow_mut().assigned_input = Some(input);
    Ok(Value::UNDEFINED)
}
