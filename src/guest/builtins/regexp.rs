//! `RegExp.$1` and its relatives. A match is only noted; its groups are worked out again if the guest asks.

use std::cell::RefCell;

use crate::engine::{self, Args, Atom, Js, Native, Value};
use crate::guest::built_in;

struct State {
    constructor: Value,
    exec: Value,
    index: Atom,
    last: RefCell<Option<LastMatch>>,
    /// What `RegExp.input` was set to since the last match.
    assigned_input: RefCell<Option<Value>>,
}

#[derive(Clone)]
struct LastMatch {
    regexp: Value,
    input: Value,
    index: Value,
}

impl Default for State {
    fn default() -> Self {
        Self {
            constructor: built_in("RegExp").unwrap_or_default(),
            exec: built_in("RegExp.prototype.exec").unwrap_or_default(),
            index: Atom::new("index"),
            last: RefCell::default(),
            assigned_input: RefCell::default(),
        }
    }
}

pub fn install() -> Js<()> {
    let state = engine::local::<State>();
    built_in("RegExp.prototype")?.define_methods(&[("exec", 1, exec)])?;
    let getters: [(&[&str], Native); 14] = [
        (&["input", "$_"], |_| input()),
        (&["lastMatch", "$&"], |_| group(|_| 0)),
        (&["lastParen", "$+"], |_| group(|count| count.max(2) - 1)),
        (&["leftContext", "$`"], |_| context(true)),
        (&["rightContext", "$'"], |_| context(false)),
        (&["$1"], |_| group(|_| 1)),
        (&["$2"], |_| group(|_| 2)),
        (&["$3"], |_| group(|_| 3)),
        (&["$4"], |_| group(|_| 4)),
        (&["$5"], |_| group(|_| 5)),
        (&["$6"], |_| group(|_| 6)),
        (&["$7"], |_| group(|_| 7)),
        (&["$8"], |_| group(|_| 8)),
        (&["$9"], |_| group(|_| 9)),
    ];
    let ignore = Value::function("", 1, |_| Ok(Value::UNDEFINED))?;
    for (names, getter) in getters {
        let setter = if names[0] == "input" { Value::function("", 1, set_input)? } else { ignore.clone() };
        let getter = Value::function("", 0, getter)?;
        names.iter().try_for_each(|&name| state.constructor.define_accessor(name, &getter, &setter))?;
    }
    Ok(())
}

/// Every method that matches goes through `exec`.
fn exec(args: Args) -> Js {
    let state = engine::local::<State>();
    let input = if args[0].is_string() { args[0].clone() } else { args[0].to_string()?.into() };
    let result = state.exec.call(args.this, std::slice::from_ref(&input))?;
    if result.is_object() {
        state.last.replace(Some(LastMatch { regexp: args.this.clone(), input, index: result.get(&state.index)? }));
        state.assigned_input.take();
    }
    Ok(result)
}

/// The last match and its groups, found again by a copy of its expression that starts where it did.
fn rematch() -> Js<Option<(LastMatch, Value)>> {
    let state = engine::local::<State>();
    let Some(last) = state.last.borrow().clone() else { return Ok(None) };
    let flags = last.regexp.get("flags")?.to_utf8()?.replace('y', "") + "y";
    let copy = state.constructor.construct(&[last.regexp.clone(), Value::string(&flags)?])?;
    copy.set("lastIndex", last.index.clone())?;
    let groups = state.exec.call(&copy, std::slice::from_ref(&last.input))?;
    Ok(groups.is_object().then_some((last, groups)))
}

fn group(choose: fn(u64) -> u64) -> Js {
    let group = rematch()?.map(|(_, groups)| groups.get_index(choose(groups.length()?))).transpose()?;
    group.filter(Value::is_string).map_or_else(|| Value::string(""), Ok)
}

fn context(is_left: bool) -> Js {
    let Some((last, groups)) = rematch()? else { return Value::string("") };
    let input = last.input.to_string()?;
    let (text, start) = (input.units(), last.index.to_number()? as usize);
    let end = start + groups.get_index(0)?.to_string()?.units().len();
    Value::text(if is_left { text.truncated(start) } else { text.slice(end.min(text.len())..text.len()) })
}

fn input() -> Js {
    let state = engine::local::<State>();
    let input = state.assigned_input.borrow().clone().or_else(|| Some(state.last.borrow().as_ref()?.input.clone()));
    input.map_or_else(|| Value::string(""), Ok)
}

fn set_input(args: Args) -> Js {
    engine::local::<State>().assigned_input.replace(Some(args[0].to_string()?.into()));
    Ok(Value::UNDEFINED)
}
