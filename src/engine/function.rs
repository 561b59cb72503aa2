//! Calls into the guest, and native functions for the guest to call.

use std::ffi::{CString, c_int};
use std::mem::ManuallyDrop;
use std::ops::Index;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quickjs as qjs;

use super::layout::borrowed;
use super::object::Attributes;
use super::runtime::{context, engine};
use super::value::{Js, Value, status};
use crate::slot::{self, Ending};

/// A plain function pointer: a closure would be a box that the guest could free.
pub type Native = fn(Args) -> Js;

/// A native call's receiver and arguments. An index past the last argument gives `undefined`.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// In a constructor, `new.target`, which is `undefined` for a plain call.
    pub this: &'a Value,
    pub all: &'a [Value],
    undefined: &'a Value,
}

impl<'a> Args<'a> {
    /// The same receiver with other arguments.
    pub fn with(self, all: &'a [Value]) -> Self {
        Self { all, ..self }
    }

    /// The same arguments with another receiver.
    pub fn on(self, this: &'a Value) -> Self {
        Self { this, ..self }
    }
}

impl Index<usize> for Args<'_> {
    type Output = Value;

    #[inline]
    fn index(&self, index: usize) -> &Value {
        self.all.get(index).unwrap_or(self.undefined)
    }
}

/// Runs `native` for the engine. A panic must not unwind into C, so it ends the run.
///
/// # Safety
/// `this` and the `count` values at `values` are live.
#[inline]
pub(super) unsafe fn dispatch(
    native: impl FnOnce(Args) -> Js,
    this: qjs::JSValue,
    count: c_int,
    values: *const qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: passed on to the caller. With no arguments the pointer may be null.
    let (this, all) = unsafe {
        (borrowed(&this), if count > 0 { std::slice::from_raw_parts(values.cast(), count as usize) } else { &[] })
    };
    // Dropping it would cost every call a check.
    let undefined = ManuallyDrop::new(Value::UNDEFINED);
    match catch_unwind(AssertUnwindSafe(|| native(Args { this, all, undefined: &undefined }))) {
        Ok(result) => result.map_or(qjs::JS_EXCEPTION, Value::into_raw),
        Err(_) => slot::end(Ending::Panic),
    }
}

unsafe extern "C" fn call_native(
    _context: *mut qjs::JSContext,
    this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    index: c_int,
) -> qjs::JSValue {
    let native = engine().natives.borrow()[index as usize];
    // SAFETY: the engine keeps the receiver and arguments alive during the call.
    unsafe { dispatch(native, this, count, values) }
}

unsafe extern "C" {
    fn engine_source_of_caller(context: *mut qjs::JSContext) -> qjs::JSValue;
}

/// The text of the function that called the running native one, or `undefined`.
pub fn source_of_caller() -> Js {
    // SAFETY: it reads the engine's own frames, and returns a new reference.
    unsafe { Value::returned(engine_source_of_caller(context())) }
}

/// Each native is listed once, so however often functions are made, the index fits the engine's 16 bits.
fn register(native: Native) -> usize {
    let mut natives = engine().natives.borrow_mut();
    natives.iter().position(|&known| std::ptr::fn_addr_eq(known, native)).unwrap_or_else(|| {
        natives.push(native);
        natives.len() - 1
    })
}

fn new_function(name: &str, length: i32, native: Native, convention: qjs::JSCFunctionEnum) -> Js {
    let index = register(native);
    let name = CString::new(name).expect("a plain name");
    let function = qjs::JSCFunctionType { generic_magic: Some(call_native) };
    // SAFETY: both conventions call the pointer with the signature of `generic_magic`.
    unsafe {
        Value::returned(qjs::JS_NewCFunction2(
            context(),
            function.generic,
            name.as_ptr(),
            length,
            convention,
            index as _,
        ))
    }
}

impl Value {
    pub fn function(name: &str, length: i32, native: Native) -> Js {
        new_function(name, length, native, qjs::JSCFunctionEnum_JS_CFUNC_generic_magic)
    }

    /// A function that works with and without `new`, linked both ways with `prototype`.
    pub fn constructor(name: &str, length: i32, native: Native, prototype: &Self) -> Js {
        assert!(prototype.is_object());
        let function = new_function(name, length, native, qjs::JSCFunctionEnum_JS_CFUNC_constructor_or_func_magic)?;
        // SAFETY: both are live objects.
        status(unsafe { qjs::JS_SetConstructor(context(), function.raw(), prototype.raw()) })?;
        Ok(function)
    }

    /// Defines new methods as built-in ones are defined, from their names and lengths.
    pub fn define_methods(&self, methods: &[(&str, i32, Native)]) -> Js<()> {
        methods.iter().try_for_each(|&(name, length, native)| {
            assert!(!self.has_own(name)?, "{name} exists, and is to be overridden");
            self.define(name, Self::function(name, length, native)?, Attributes::Hidden)
        })
    }

    pub fn is_function(&self) -> bool {
        // SAFETY: the value is live.
        self.is_object() && unsafe { qjs::JS_IsFunction(context(), self.raw()) }
    }

    #[inline]
    pub fn call(&self, this: &Self, args: &[Self]) -> Js {
        let values = args.as_ptr().cast_mut().cast();
        // SAFETY: all values are live, and the engine copies the arguments before it changes any.
        unsafe { Self::returned(qjs::JS_Call(context(), self.raw(), this.raw(), args.len() as _, values)) }
    }

    /// A plain call with arguments that lie apart, which spares counting them.
    #[inline]
    pub fn call_with<const N: usize>(&self, args: [&Self; N]) -> Js {
        let mut values = args.map(Self::raw);
        // SAFETY: as in `call`. The borrows keep the arguments alive.
        unsafe { Self::returned(qjs::JS_Call(context(), self.raw(), qjs::JS_UNDEFINED, N as _, values.as_mut_ptr())) }
    }

    pub fn construct(&self, args: &[Self]) -> Js {
        let values = args.as_ptr().cast_mut().cast();
        // SAFETY: as in `call`.
        unsafe { Self::returned(qjs::JS_CallConstructor(context(), self.raw(), args.len() as _, values)) }
    }

    pub fn invoke(&self, method: &str, args: &[Self]) -> Js {
        self.get(method)?.call(self, args)
    }
}
