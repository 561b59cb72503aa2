//! The direct path of `replace` and `replaceAll` with an expression.

use super::exec::{group_text, named_groups};
use super::{LastMatch, Plain};
use crate::engine::{Js, JsString, Value};
use crate::guest::builtins::strings::{Rewrite, Template};
use crate::text::regexp::Groups;

pub fn replace(input: &JsString, search: &Value, replacement: &Value, must_be_global: bool) -> Option<Js> {
    let plain = Plain::of(search).filter(|plain| plain.pattern.program.flags.is_global || !must_be_global)?;
    if replacement.is_object() {
        return replacement.is_function().then(|| with_function(&plain, input, replacement));
    }
    Some(replacement.to_string().and_then(|template| with_template(&plain, input, &template)))
}

/// Calls `visit` for each match that is to be replaced.
#[inline]
fn each_match(plain: &Plain, input: &JsString, mut visit: impl FnMut(Groups)) {
    let last: &mut LastMatch = &mut plain.state.last.borrow_mut();
    if plain.pattern.program.flags.is_global {
        plain.find_all(last, input, visit);
    } else if plain.find_next(last, input).is_some() {
        visit(last.scratch.groups());
    }
}

fn with_template(plain: &Plain, input: &JsString, template: &JsString) -> Js {
    let program = &plain.pattern.program;
    let mut rewrite = Rewrite::of(input);
    let mut parsed = None;
    each_match(plain, input, |groups| {
        let template =
            parsed.get_or_insert_with(|| Template::new(template.units(), program.group_count, &program.names));
        template.write(groups, input.units(), rewrite.replace(groups.whole()));
    });
    rewrite.finish()
}

/// All matches are found before the function is first called, as the standard has it. Only their positions are kept.
fn with_function(plain: &Plain, input: &JsString, function: &Value) -> Js {
    let mut positions = Vec::new();
    each_match(plain, input, |groups| positions.extend_from_slice(groups.0));
    let mut rewrite = Rewrite::of(input);
    let mut arguments = Vec::new();
    for groups in positions.chunks_exact(2 * plain.pattern.program.group_count).map(Groups) {
        arguments.clear();
        arguments.reserve(groups.count() + 3);
        arguments.extend((0..groups.count()).map(|group| group_text(groups, group, input)));
        let named = named_groups(&plain.pattern, &arguments)?;
        arguments.extend([(groups.whole().start as i32).into(), input.clone().into()]);
        arguments.extend(Some(named).filter(Value::is_object));
        let replacement = function.call(&Value::UNDEFINED, &arguments)?.to_string()?;
        rewrite.replace(groups.whole()).push(replacement.units());
    }
    rewrite.finish()
}
