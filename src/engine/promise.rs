//! Promises, the job queue, and rejections that nobody handles.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::null_mut;

use quickjs as qjs;
use rustc_hash::FxHashMap;

use super::layout::borrowed;
use super::runtime::{context, engine, local};
use super::value::{Js, Value, status};

pub enum PromiseState {
    Pending,
    Fulfilled(Value),
    Rejected(Value),
}

/// A new promise and the functions that settle it.
pub struct Deferred {
    pub promise: Value,
    pub resolve: Value,
    pub reject: Value,
}

impl Deferred {
    pub fn new() -> Js<Self> {
        let mut functions = [qjs::JS_UNDEFINED; 2];
        // SAFETY: on success the engine stores a new reference to each of the two functions.
        unsafe {
            let promise = Value::returned(qjs::JS_NewPromiseCapability(context(), functions.as_mut_ptr()))?;
            Ok(Self { promise, resolve: Value::from_raw(functions[0]), reject: Value::from_raw(functions[1]) })
        }
    }
}

impl Value {
    /// `None` for anything but one of the engine's own promises.
    pub fn promise_state(&self) -> Option<PromiseState> {
        // SAFETY: the state can be asked of any live value, and a settled promise's result comes as a new reference.
        unsafe {
            let result = || Value::from_raw(qjs::JS_PromiseResult(context(), self.raw()));
            match qjs::JS_PromiseState(context(), self.raw()) {
                qjs::JSPromiseStateEnum_JS_PROMISE_PENDING => Some(PromiseState::Pending),
                qjs::JSPromiseStateEnum_JS_PROMISE_FULFILLED => Some(PromiseState::Fulfilled(result())),
                qjs::JSPromiseStateEnum_JS_PROMISE_REJECTED => Some(PromiseState::Rejected(result())),
                _ => None,
            }
        }
    }
}

/// Runs jobs until none is left.
pub fn run_jobs() -> Js<()> {
    // SAFETY: no guest code is on the stack, and the context comes back in a local.
    while status(unsafe { qjs::JS_ExecutePendingJob(engine().runtime, &mut null_mut()) })? {}
    Ok(())
}

struct Rejection {
    order: u64,
    reason: Value,
    /// Held so that no other promise gets its address.
    _promise: Value,
}

#[derive(Default)]
struct Unhandled {
    by_promise: RefCell<FxHashMap<usize, Rejection>>,
    count: Cell<u64>,
}

pub(super) unsafe extern "C" fn track_rejection(
    _context: *mut qjs::JSContext,
    promise: qjs::JSValue,
    reason: qjs::JSValue,
    is_handled: bool,
    _opaque: *mut c_void,
) {
    // SAFETY: the engine keeps both alive during the call.
    let (promise, reason) = unsafe { (borrowed(&promise), borrowed(&reason)) };
    let unhandled = local::<Unhandled>();
    if is_handled {
        unhandled.by_promise.borrow_mut().remove(&promise.address());
    } else {
        let order = unhandled.count.replace(unhandled.count.get() + 1);
        let rejection = Rejection { order, reason: reason.clone(), _promise: promise.clone() };
        unhandled.by_promise.borrow_mut().insert(promise.address(), rejection);
    }
}

pub fn first_unhandled_rejection() -> Option<Value> {
    let rejections = local::<Unhandled>().by_promise.borrow();
    rejections.values().min_by_key(|rejection| rejection.order).map(|rejection| rejection.reason.clone())
}
