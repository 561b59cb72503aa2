//! Whether built-ins are still as the boot left them, for the direct paths that skip them.

use std::ffi::c_int;

use quickjs as qjs;
use quickjs::layout as c;

use super::runtime::context;

// From quickjs/c/objects/originals.c.
unsafe extern "C" {
    fn engine_capture_originals(context: *mut qjs::JSContext);
    fn engine_are_untouched(context: *mut qjs::JSContext, first: c_int, last: c_int) -> bool;
}

/// For the boot, once our built-ins are installed. Turns on the direct paths that ask whether those are untouched.
pub fn capture_built_ins() {
    // SAFETY: the context is live, and no guest has changed its prototypes.
    unsafe { engine_capture_originals(context()) };
}

/// Some neighbours in the list of quickjs/c/objects/originals.h, by the first and the last.
#[derive(Clone, Copy)]
pub struct BuiltInRange(c_int, c_int);

impl BuiltInRange {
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
