//! An object that asks Rust for its properties. Unlike a Proxy it can say that it lacks one, so it can stand in the
//! global object's prototype chain, and an unknown name is still a ReferenceError.

use std::ffi::{c_int, c_void};

use quickjs as qjs;

use super::function::{Native, dispatch};
use super::runtime::{context, engine};
use super::value::{Js, Value};

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: None,
    delete_property: None,
    define_own_property: None,
    has_property: None,
    get_property: None,
    set_property: None,
};

unsafe extern "C" fn get_own_property(
    context: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    key: qjs::JSAtom,
) -> c_int {
    // SAFETY: `Value::with_lookup` stored a `Native` in every object of the class. The engine keeps the object and the
    // key alive, and `dispatch` returns a new reference or an exception.
    let found = unsafe {
        let lookup = std::mem::transmute::<*mut c_void, Native>(qjs::JS_GetAnyOpaque(object, &mut 0));
        Value::returned(qjs::JS_AtomToValue(context, key))
            .and_then(|key| Value::returned(dispatch(lookup, object, 1, &key.raw())))
    };
    let Ok(value) = found else { return -1 };
    if value.is_undefined() {
        return 0;
    }
    if !descriptor.is_null() {
        let flags = (qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_WRITABLE) as c_int;
        let found = qjs::JSPropertyDescriptor {
            flags,
            value: value.into_raw(),
            getter: qjs::JS_UNDEFINED,
            setter: qjs::JS_UNDEFINED,
        };
        // SAFETY: the engine passes room for one, and takes over the value.
        unsafe { descriptor.write(found) };
    }
    1
}

impl Value {
    /// `lookup` is called with each key that the object does not have, and gives the value or `undefined`.
    /// Each call registers a class, so this is for a boot.
    pub fn with_lookup(lookup: Native, prototype: &Self) -> Js {
        let definition = qjs::JSClassDef {
            class_name: c"Object".as_ptr(),
            finalizer: None,
            gc_mark: None,
            call: None,
            exotic: (&raw const METHODS).cast_mut(),
        };
        // SAFETY: the engine copies the definition, and only reads the methods. The prototype is live.
        unsafe {
            let class = qjs::JS_NewClassID(engine().runtime, &mut 0);
            qjs::JS_NewClass(engine().runtime, class, &definition);
            let object = Self::returned(qjs::JS_NewObjectProtoClass(context(), prototype.raw(), class))?;
            qjs::JS_SetOpaque(object.raw(), lookup as *mut c_void);
            Ok(object)
        }
    }
}
