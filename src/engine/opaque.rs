//! Objects that own a Rust value, which is dropped when the engine frees them.

use std::any::Any;
use std::ptr::null_mut;

use quickjs as qjs;

use super::runtime::{context, engine, local};
use super::value::{Js, Value};

/// Boxed once more, since the engine holds only a thin pointer.
type Contents = Box<dyn Any>;

struct OpaqueClass(qjs::JSClassID);

impl Default for OpaqueClass {
    fn default() -> Self {
        let definition = qjs::JSClassDef {
            class_name: c"Opaque".as_ptr(),
            finalizer: Some(drop_contents),
            gc_mark: None,
            call: None,
            exotic: null_mut(),
        };
        // SAFETY: the engine copies the definition. It fails only for lack of memory, which ends the run instead.
        unsafe {
            let id = qjs::JS_NewClassID(engine().runtime, &mut 0);
            qjs::JS_NewClass(engine().runtime, id, &definition);
            Self(id)
        }
    }
}

unsafe extern "C" fn drop_contents(_runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    // SAFETY: every object of the class got its box in `Value::opaque`, and is finalized once.
    drop(unsafe { Box::from_raw(qjs::JS_GetAnyOpaque(object, &mut 0).cast::<Contents>()) });
}

impl Value {
    /// The collector cannot see into `contents`, so it should hold no engine values.
    pub fn opaque(contents: impl Any) -> Js {
        let contents: Box<Contents> = Box::new(Box::new(contents));
        // SAFETY: the class is registered, and the new object takes over the box.
        unsafe {
            let object = Self::returned(qjs::JS_NewObjectClass(context(), local::<OpaqueClass>().0))?;
            qjs::JS_SetOpaque(object.raw(), Box::into_raw(contents).cast());
            Ok(object)
        }
    }

    pub fn as_opaque<T: Any>(&self) -> Option<&T> {
        // SAFETY: the pointer is null unless this is an object of the class, whose box lives as long as `self` does.
        unsafe { qjs::JS_GetOpaque(self.raw(), local::<OpaqueClass>().0).cast::<Contents>().as_ref() }?.downcast_ref()
    }
}
