//! `Uint8Array`s, which cross by copy since guest code can detach or resize their buffers.

use quickjs as qjs;

use super::runtime::context;
use super::value::{Js, Thrown, Value};

impl Value {
    pub fn bytes(bytes: &[u8]) -> Js {
        // SAFETY: the engine copies this many bytes.
        unsafe { Self::returned(qjs::JS_NewUint8ArrayCopy(context(), bytes.as_ptr(), bytes.len() as _)) }
    }

    /// Throws unless the value is a `Uint8Array`.
    pub fn to_bytes(&self) -> Js<Vec<u8>> {
        let mut len = 0;
        // SAFETY: the engine returns null or `len` bytes, and no guest code runs before they are copied.
        unsafe {
            let start = qjs::JS_GetUint8Array(context(), &mut len, self.raw());
            if start.is_null() { Err(Thrown(())) } else { Ok(std::slice::from_raw_parts(start, len as usize).to_vec()) }
        }
    }
}
