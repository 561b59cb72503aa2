//! Rust in the place of one of the engine's built-in methods. The function keeps its identity, name and length.

use std::cell::RefCell;
use std::ffi::c_int;
use std::mem::MaybeUninit;

use quickjs as qjs;

use super::function::{Args, dispatch};
use super::runtime::{context, local};
use super::value::{Js, Value};

/// No built-in method that is overridden declares more.
const MAX_DECLARED_ARGUMENTS: usize = 4;

#[repr(C)]
#[derive(Clone, Copy)]
struct EngineVersion {
    function: qjs::JSCFunctionType,
    convention: qjs::JSCFunctionEnum,
    magic: c_int,
}

/// Each function, by its address, with what it did before. Its `magic` is its place here.
#[derive(Default)]
struct Overridden(RefCell<Vec<(usize, EngineVersion)>>);

type Entry = unsafe extern "C" fn(*mut qjs::JSContext, qjs::JSValue, c_int, *mut qjs::JSValue, c_int) -> qjs::JSValue;

// From quickjs/c/overriding.c.
unsafe extern "C" {
    fn engine_redirect(function: qjs::JSValue, replacement: Entry, magic: c_int, replaced: *mut EngineVersion) -> bool;
    fn engine_running_magic(context: *mut qjs::JSContext) -> c_int;
}

impl Args<'_> {
    /// For an override: has the engine's own version of its method serve these arguments.
    pub fn in_engine(self) -> Js {
        // SAFETY: arguments exist only while a native function is running.
        let place = unsafe { engine_running_magic(context()) } as usize;
        let (_, EngineVersion { function, convention, magic }) = local::<Overridden>().0.borrow()[place];
        // The engine's functions read as many arguments as they declare, however few there are.
        let mut padded: [_; MAX_DECLARED_ARGUMENTS] = std::array::from_fn(|index| self[index].raw());
        let values =
            if self.all.len() < padded.len() { padded.as_mut_ptr() } else { self.all.as_ptr().cast_mut().cast() };
        let (this, count) = (self.this.raw(), self.all.len() as c_int);
        // SAFETY: this is the call that the engine would have made, and all values are live.
        unsafe {
            Value::returned(match convention {
                qjs::JSCFunctionEnum_JS_CFUNC_generic => {
                    function.generic.expect("a function")(context(), this, count, values)
                }
                qjs::JSCFunctionEnum_JS_CFUNC_generic_magic => {
                    function.generic_magic.expect("a function")(context(), this, count, values, magic)
                }
                _ => panic!("the engine's version takes no values"),
            })
        }
    }
}

unsafe extern "C" fn enter<F: Fn(Args) -> R + Copy, R: Into<Option<Js>>>(
    _context: *mut qjs::JSContext,
    this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    _magic: c_int,
) -> qjs::JSValue {
    // SAFETY: `override_with` was given an `F`, which has no bytes and can be copied.
    let ours: F = unsafe { std::mem::zeroed() };
    // SAFETY: the engine keeps the receiver and arguments alive during the call.
    unsafe { dispatch(|args| ours(args).into().unwrap_or_else(|| args.in_engine()), this, count, values) }
}

impl Value {
    /// Has this built-in method call `ours`. A *direct path* serves only the ordinary calls: it returns `None`, before it has
    /// done anything that a guest could notice, to leave a call to the engine.
    pub fn override_with<F: Fn(Args) -> R + Copy, R: Into<Option<Js>>>(&self, _ours: F) {
        const { assert!(size_of::<F>() == 0, "an override captures nothing") };
        let mut all = local::<Overridden>().0.borrow_mut();
        assert!(all.iter().all(|&(address, _)| address != self.address()), "a built-in is overridden once");
        let mut replaced = MaybeUninit::uninit();
        // SAFETY: the value is live, and `replaced` is filled in when the function returns true.
        unsafe {
            let is_method = engine_redirect(self.raw(), enter::<F, R>, all.len() as c_int, replaced.as_mut_ptr());
            assert!(is_method, "only a built-in method can be overridden");
            all.push((self.address(), replaced.assume_init()));
        }
    }
}
