//! Compiling and running scripts.

use std::ffi::CStr;

use quickjs as qjs;

use super::runtime::context;
use super::value::{Js, Thrown, Value};

/// A compiled script. It is no JavaScript value, so it never reaches the guest.
pub struct Script(Value);

/// A script in the engine's serial form. The engine trusts what it reads, so only [`Script::to_bytecode`] makes one.
#[derive(Clone)]
pub struct Bytecode(Vec<u8>);

impl Script {
    /// Compiles a sloppy-mode classic script.
    pub fn compile(source: &str, file_name: &CStr) -> Js<Self> {
        let terminated = [source.as_bytes(), &[0]].concat();
        let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
        // SAFETY: the source has the terminator that the engine requires after its length.
        unsafe {
            let start = terminated.as_ptr().cast();
            Value::returned(qjs::JS_Eval(context(), start, source.len() as _, file_name.as_ptr(), flags)).map(Self)
        }
    }

    pub fn load(bytecode: &Bytecode) -> Js<Self> {
        let bytes = &bytecode.0;
        let flags = qjs::JS_READ_OBJ_BYTECODE as i32;
        // SAFETY: this engine wrote the bytes.
        unsafe { Value::returned(qjs::JS_ReadObject(context(), bytes.as_ptr(), bytes.len() as _, flags)).map(Self) }
    }

    /// Without its source, a function takes less room and prints as a built-in does.
    pub fn to_bytecode(&self, keep_source: bool) -> Js<Bytecode> {
        let flags = qjs::JS_WRITE_OBJ_BYTECODE | if keep_source { 0 } else { qjs::JS_WRITE_OBJ_STRIP_SOURCE };
        let mut len = 0;
        // SAFETY: the engine returns null or a block of `len` bytes for us to free.
        unsafe {
            let start = qjs::JS_WriteObject(context(), &mut len, self.0.raw(), flags as i32);
            if start.is_null() {
                return Err(Thrown(()));
            }
            let bytes = std::slice::from_raw_parts(start, len as usize).to_vec();
            qjs::js_free(context(), start.cast());
            Ok(Bytecode(bytes))
        }
    }

    /// Gives the script's completion value.
    pub fn run(self) -> Js {
        // SAFETY: the engine takes over the reference.
        unsafe { Value::returned(qjs::JS_EvalFunction(context(), self.0.into_raw())) }
    }
}
