//! Lets Rust see each error as the engine records its stack, which is before any `catch` does.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr::null_mut;

use quickjs as qjs;

use super::function::{Args, dispatch};
use super::runtime::{context, engine, global, local, with_spare_stack};
use super::value::{Js, Value};

/// Why the engine wants a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorOrigin {
    /// An operation in JavaScript code failed, or the code threw something that has no stack.
    Operation {
        /// Set if the operation was a call of a method, or one with more than three arguments.
        long_call: Option<LongCall>,
    },
    /// A built-in function failed.
    BuiltIn,
    /// An error constructor or `Error.captureStackTrace` was called.
    Requested,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LongCall {
    pub arguments: usize,
    /// Its last argument is itself a call of a method.
    pub follows_method_call: bool,
}

impl LongCall {
    /// Such a call is its opcode and a 16-bit count, where a short one ends in an opcode, which is not zero. The opcode
    /// of a tail call comes right after that of the same call elsewhere.
    fn ending_in([earlier, _, earlier_high, opcode, low, high]: [u8; 6]) -> Option<Self> {
        let follows_method_call = earlier_high == 0 && opcode.wrapping_sub(earlier) <= 1;
        (high == 0).then_some(Self { arguments: low.into(), follows_method_call })
    }
}

/// Gets the error and an array of call sites, and returns the value of `stack`.
type Hook = fn(&Value, &Value, ErrorOrigin) -> Js;

#[derive(Default)]
struct Installed(Cell<Option<Hook>>);

/// The hook takes the engine's place for `Error.prepareStackTrace`, and the guest gets an ordinary property there.
pub fn set_error_hook(hook: Hook) -> Js<()> {
    local::<Installed>().0.set(Some(hook));
    // A class with a call handler, unlike a function, adds no frame and works when the stack is full.
    let class = qjs::JSClassDef {
        class_name: c"Function".as_ptr(),
        finalizer: None,
        gc_mark: None,
        call: Some(call_hook),
        exotic: null_mut(),
    };
    // SAFETY: the class is registered under a new id before an object of it is made.
    let callable = unsafe {
        let id = qjs::JS_NewClassID(engine().runtime, &mut 0);
        qjs::JS_NewClass(engine().runtime, id, &class);
        Value::returned(qjs::JS_NewObjectClass(context(), id))?
    };
    let error = global().get("Error")?;
    error.set("prepareStackTrace", callable)?;
    error.delete("prepareStackTrace")
}

unsafe extern "C" fn call_hook(
    _context: *mut qjs::JSContext,
    _function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    values: *mut qjs::JSValue,
    _flags: c_int,
) -> qjs::JSValue {
    let hook = local::<Installed>().0.get().expect("the hook is stored first");
    let call = |args: Args| with_spare_stack(|| hook(&args[0], &args[1], origin(&args[1])?));
    // SAFETY: the engine keeps the receiver and arguments alive during the call.
    unsafe { dispatch(call, this, count, values) }
}

/// A function that asks for a stack leaves itself out of it, so it is running and yet is not the first call site.
fn origin(sites: &Value) -> Js<ErrorOrigin> {
    // SAFETY: it returns a new reference, or no atom when the running function is native.
    let in_javascript = unsafe {
        let file = qjs::JS_GetScriptOrModuleName(context(), 0);
        qjs::JS_FreeAtom(context(), file);
        file != qjs::JS_ATOM_NULL
    };
    let first = sites.get_index(0)?;
    Ok(if in_javascript {
        // SAFETY: the hook is running, and the function under it is JavaScript.
        let end = unsafe { super::layout::failed_instruction_end() };
        ErrorOrigin::Operation { long_call: end.and_then(LongCall::ending_in) }
    } else if first.is_object() && first.invoke("isNative", &[])?.is_truthy() {
        ErrorOrigin::BuiltIn
    } else {
        ErrorOrigin::Requested
    })
}
