//! Whether built-ins are still as the boot left them, for the direct paths that skip them.

use quickjs as qjs;

use super::runtime::context;

// From quickjs/c/objects/originals.c.
unsafe extern "C" {
    fn engine_capture_originals(context: *mut qjs::JSContext);
    fn engine_is_exec_untouched(context: *mut qjs::JSContext) -> bool;
    fn engine_is_regexp_untouched(context: *mut qjs::JSContext) -> bool;
}

/// For the boot, once our built-ins are installed. Turns on the direct paths that ask whether those are untouched.
pub fn capture_built_ins() {
    // SAFETY: the context is live, and no guest has changed its prototypes.
    unsafe { engine_capture_originals(context()) };
}

/// Whether `RegExp.prototype.exec` still stands where the boot left it.
#[inline]
pub fn is_exec_untouched() -> bool {
    // SAFETY: the context is live.
    unsafe { engine_is_exec_untouched(context()) }
}

/// The same for all that the methods of strings read from a regular expression.
#[inline]
pub fn is_regexp_untouched() -> bool {
    // SAFETY: the context is live.
    unsafe { engine_is_regexp_untouched(context()) }
}
