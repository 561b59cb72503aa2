//! Direct paths: Rust that stands in front of one of the engine's built-ins, and serves its ordinary calls.

use std::cell::RefCell;
use std::ffi::c_int;
use std::mem::MaybeUninit;

use quickjs as qjs;
use quickjs::layout as c;

use super::function::{Args, dispatch};
use super::runtime::{context, local};
use super::value::{Js, Value};

#[repr(C)]
#[derive(Clone, Copy)]
struct Original {
    function: qjs::JSCFunctionType,
    magic: c_int,
    takes_magic: bool,
}

#[derive(Default)]
struct Redirected {
    originals: RefCell<Vec<Original>>,
    functions: RefCell<Vec<Value>>,
}

type Entry = unsafe extern "C" fn(*mut qjs::JSContext, qjs::JSValue, c_int, *mut qjs::JSValue, c_int) -> qjs::JSValue;

// From quickjs/c/direct.c and objects/originals.c.
unsafe extern "C" {
    fn engine_redirect(function: qjs::JSValue, replacement: Entry, magic: c_int, original: *mut Original) -> bool;
    fn engine_capture_originals(context: *mut qjs::JSContext);
    fn engine_are_untouched(context: *mut qjs::JSContext, first: c_int, last: c_int) -> bool;
}

unsafe extern "C" fn enter<F: Fn(Args) -> Option<Js> + Copy>(
    context: *mut qjs::JSContext,
    this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    index: c_int,
) -> qjs::JSValue {
    // SAFETY: `accelerate` was given an `F`, which has no bytes and can be copied.
    let direct: F = unsafe { std::mem::zeroed() };
    let in_engine = || {
        let Original { function, magic, takes_magic } = local::<Redirected>().originals.borrow()[index as usize];
        // SAFETY: this is the call that the engine would have made.
        unsafe {
            Value::returned(if takes_magic {
                function.generic_magic.expect("a function")(context, this, count, values, magic)
            } else {
                function.generic.expect("a function")(context, this, count, values)
            })
        }
    };
    // SAFETY: the engine keeps the receiver and arguments alive during the call.
    unsafe { dispatch(|args| direct(args).unwrap_or_else(in_engine), this, count, values) }
}

impl Value {
    /// Has this built-in method try `direct` first. That returns `None`, before it has done anything that a guest
    /// could notice, to leave the call to the engine. The function keeps its identity, name and length.
    pub fn accelerate<F: Fn(Args) -> Option<Js> + Copy>(&self, _direct: F) {
        const { assert!(size_of::<F>() == 0, "a direct path captures nothing") };
        assert!(!self.is_accelerated(), "a built-in has one direct path");
        local::<Redirected>().functions.borrow_mut().push(self.clone());
        let mut redirected = local::<Redirected>().originals.borrow_mut();
        let mut original = MaybeUninit::uninit();
        // SAFETY: the value is live, and `original` is filled in when the function returns true.
        unsafe {
            let is_built_in = engine_redirect(self.raw(), enter::<F>, redirected.len() as c_int, original.as_mut_ptr());
            assert!(is_built_in, "only a built-in method can be accelerated");
            redirected.push(original.assume_init());
        }
    }

    pub(super) fn is_accelerated(&self) -> bool {
        local::<Redirected>().functions.borrow().iter().any(|function| function.is(self))
    }
}

/// For the boot, once our built-ins are installed. Turns on the direct paths that ask whether those are untouched.
pub fn capture_built_ins() {
    // SAFETY: the context is live, and no guest has changed its prototypes.
    unsafe { engine_capture_originals(context()) };
}

/// Some neighbours in the list of quickjs/c/objects/originals.h, by the first and the last.
#[derive(Clone, Copy)]
pub struct Originals(c_int, c_int);

impl Originals {
    pub const REGEXP_EXEC: Self = Self(c::ORIGINAL_REGEXP_EXEC, c::ORIGINAL_REGEXP_EXEC);
    /// All that the methods of strings read from a regular expression.
    pub const REGEXP: Self = Self(c::ORIGINAL_REGEXP_EXEC, c::ORIGINAL_REGEXP_SPLIT);

    /// Whether each still stands where the boot left it.
    #[inline]
    pub fn are_untouched(self) -> bool {
        // SAFETY: the context is live, and both numbers are in the list.
        unsafe { engine_are_untouched(context(), self.0, self.1) }
    }
}
