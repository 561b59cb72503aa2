//! The methods that match a regular expression, on our own matcher.
//!
//! `exec` serves every call. The others have a direct path for an expression and a `RegExp.prototype` that the guest
//! has not changed. Otherwise the engine follows the standard's steps, which lead to `exec`.

mod exec;
mod legacy;
mod methods;
mod replace;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use crate::engine::{self, Atom, Js, JsString, RegExp, Value};
use crate::guest::built_in;
use crate::text::regexp::{CompiledPattern, Groups, Scratch, Visit};
pub use methods::split;
pub use replace::replace;

#[derive(Default)]
struct State {
    last: RefCell<LastMatch>,
}

/// No guest code runs while this is borrowed.
#[derive(Default)]
struct LastMatch {
    scratch: Scratch,
    input: Option<JsString>,
    /// What `RegExp.input` was set to since.
    assigned_input: Option<JsString>,
    /// Empty between calls, and kept for its memory.
    values: Vec<Value>,
}

impl LastMatch {
    /// The first match from `start` on.
    #[inline]
    fn find(
        &mut self,
        program: &CompiledPattern,
        input: &JsString,
        start: usize,
        is_sticky: bool,
    ) -> Option<Range<usize>> {
        self.find_each(program, input, start, is_sticky, &mut |_| false).then(|| self.scratch.groups().whole())
    }

    #[inline]
    fn find_each(
        &mut self,
        program: &CompiledPattern,
        input: &JsString,
        start: usize,
        is_sticky: bool,
        visit: Visit,
    ) -> bool {
        let is_found = self.scratch.find(program, input.units(), start, is_sticky, visit);
        if is_found {
            self.input = Some(input.clone());
            self.assigned_input = None;
        }
        is_found
    }
}

struct Pattern {
    program: CompiledPattern,
    /// The program's names, as keys.
    keys: Vec<(Atom, usize)>,
}

impl Pattern {
    #[inline]
    fn of(regexp: RegExp) -> Rc<Self> {
        regexp.compiled(|bytecode| {
            let program = CompiledPattern::new(bytecode);
            let key = |name: &str| Value::string(name).and_then(|name| Atom::from_value(&name)).ok();
            let keys = program.names.iter().filter_map(|(name, group)| Some((key(name)?, *group))).collect();
            Self { program, keys }
        })
    }
}

/// An expression that no guest code can watch being used.
struct Plain<'a> {
    regexp: RegExp<'a>,
    pattern: Rc<Pattern>,
    last_index: usize,
    state: &'static State,
}

impl<'a> Plain<'a> {
    #[inline]
    fn of(value: &'a Value) -> Option<Self> {
        Self::skipping(engine::is_regexp_untouched, value)
    }

    /// For a method that reads only some of the built-ins.
    #[inline]
    fn skipping(are_untouched: impl FnOnce() -> bool, value: &'a Value) -> Option<Self> {
        let regexp = value.as_regexp()?;
        let last_index = regexp.plain_last_index()?;
        let state = engine::local::<State>();
        are_untouched().then(|| Self { regexp, pattern: Pattern::of(regexp), last_index, state })
    }

    /// Shows `visit` each match of a global expression.
    #[inline]
    fn find_all(&self, last: &mut LastMatch, input: &JsString, mut visit: impl FnMut(Groups)) {
        let program = &self.pattern.program;
        self.regexp.set_plain_last_index(0);
        last.find_each(program, input, 0, program.flags.is_sticky, &mut |groups| {
            visit(groups);
            true
        });
    }

    /// What `exec` would find, with its effect on `lastIndex`.
    #[inline]
    fn find_next(&self, last: &mut LastMatch, input: &JsString) -> Option<Range<usize>> {
        let program = &self.pattern.program;
        if !program.flags.uses_last_index() {
            return last.find(program, input, 0, false);
        }
        let found = last.find(program, input, self.last_index, program.flags.is_sticky);
        self.regexp.set_plain_last_index(found.as_ref().map_or(0, |found| found.end));
        found
    }
}

pub fn install() -> Js<()> {
    override_methods!("RegExp.prototype", {
        "exec" => exec::exec,
        "test" => methods::test,
    });
    override_methods!("String.prototype", {
        "match" => methods::match_,
        "matchAll" => methods::match_all,
        "search" => methods::search,
    });
    legacy::install(&built_in("RegExp")?)
}
