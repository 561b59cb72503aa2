//! Objects, arrays and their properties.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use quickjs as qjs;

use super::layout::Class;
use super::runtime::{context, engine};
use super::value::{ErrorType, Js, Thrown, Value, status, throw};

// From quickjs/c/objects/cloning.c and known-shapes.c.
unsafe extern "C" {
    fn engine_new_date(context: *mut qjs::JSContext, time: f64) -> qjs::JSValue;
    fn engine_clone_plain_data(context: *mut qjs::JSContext, value: qjs::JSValue) -> qjs::JSValue;
}

/// An interned property key.
pub struct Atom(qjs::JSAtom, PhantomData<*const ()>);

impl Atom {
    pub fn new(name: &str) -> Self {
        // SAFETY: the bytes are UTF-8 of this length.
        Self(unsafe { qjs::JS_NewAtomLen(context(), name.as_ptr().cast(), name.len() as _) }, PhantomData)
    }

    /// The standard's ToPropertyKey.
    pub fn from_value(value: &Value) -> Js<Self> {
        // SAFETY: the value is live.
        let atom = unsafe { qjs::JS_ValueToAtom(context(), value.raw()) };
        status(-i32::from(atom == qjs::JS_ATOM_NULL)).map(|_| Self(atom, PhantomData))
    }

    /// A key that no guest code can name or list.
    pub fn private() -> Js<Self> {
        // SAFETY: the description is terminated.
        Self::from_value(&unsafe { Value::returned(qjs::JS_NewPrivateSymbol(context(), c"".as_ptr())) }?)
    }

    pub fn to_value(&self) -> Js {
        // SAFETY: the atom is live.
        unsafe { Value::returned(qjs::JS_AtomToValue(context(), self.0)) }
    }

    pub(super) fn raw(&self) -> qjs::JSAtom {
        self.0
    }
}

impl Clone for Atom {
    fn clone(&self) -> Self {
        // SAFETY: the atom is live.
        Self(unsafe { qjs::JS_DupAtomRT(engine().runtime, self.0) }, PhantomData)
    }
}

impl Drop for Atom {
    fn drop(&mut self) {
        // SAFETY: we hold one of its references.
        unsafe { qjs::JS_FreeAtomRT(engine().runtime, self.0) };
    }
}

pub trait Key {
    fn with_atom<T>(self, action: impl FnOnce(&Atom) -> T) -> T;
}

impl Key for &Atom {
    #[inline]
    fn with_atom<T>(self, action: impl FnOnce(&Atom) -> T) -> T {
        action(self)
    }
}

impl Key for &str {
    fn with_atom<T>(self, action: impl FnOnce(&Atom) -> T) -> T {
        action(&Atom::new(self))
    }
}

/// Both kinds are writable and configurable.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Attributes {
    Enumerable = qjs::JS_PROP_C_W_E,
    /// As built-in methods are.
    Hidden = qjs::JS_PROP_WRITABLE | qjs::JS_PROP_CONFIGURABLE,
}

// In this block `self` and every argument are live, the engine takes over exactly the references passed with
// `into_raw`, and each function accepts a value of any type as its object unless a check precedes it.
impl Value {
    #[inline]
    pub fn object() -> Self {
        // SAFETY: it can fail only for lack of memory, which ends the run instead.
        unsafe { Self::from_raw(qjs::JS_NewObject(context())) }
    }

    /// Makes an array of the values from `start` on, which leave the vector.
    pub fn array_from(values: &mut Vec<Self>, start: usize) -> Js {
        let count =
            i32::try_from(values[start..].len()).map_err(|_| throw(ErrorType::RangeError, "Invalid array length"))?;
        // SAFETY: the engine takes over the references, and the vector forgets them.
        unsafe {
            values.set_len(start);
            Self::returned(qjs::JS_NewArrayFrom(context(), count, values.as_ptr().add(start).cast()))
        }
    }

    pub fn array(values: impl IntoIterator<Item = Self>) -> Js {
        Self::array_from(&mut values.into_iter().collect(), 0)
    }

    pub fn date(time: f64) -> Js {
        // SAFETY: it takes a plain number.
        unsafe { Self::returned(engine_new_date(context(), time)) }
    }

    /// A deep copy of a value that is only plain objects, arrays, dates and primitives. It runs no guest code.
    pub fn clone_plain_data(&self) -> Option<Self> {
        // SAFETY: see above. The copy comes as a new reference.
        let copy = unsafe { Self::from_raw(engine_clone_plain_data(context(), self.raw())) };
        (!copy.is_undefined()).then_some(copy)
    }

    pub fn to_object(&self) -> Js {
        // SAFETY: see above.
        unsafe { Self::returned(qjs::JS_ToObject(context(), self.raw())) }
    }

    #[inline]
    pub fn get(&self, key: impl Key) -> Js {
        // SAFETY: see above.
        key.with_atom(|key| unsafe { Self::returned(qjs::JS_GetProperty(context(), self.raw(), key.0)) })
    }

    #[inline]
    pub fn get_index(&self, index: u64) -> Js {
        // SAFETY: see above.
        let general = || unsafe { Self::returned(qjs::JS_GetPropertyInt64(context(), self.raw(), index as i64)) };
        self.dense_element(index).map_or_else(general, Ok)
    }

    /// The element, or `None` for a hole.
    #[inline]
    pub fn present_element(&self, index: u64) -> Js<Option<Self>> {
        if let Some(element) = self.dense_element(index) {
            return Ok(Some(element));
        }
        let key = Atom::from_value(&(index as f64).into())?;
        self.has(&key)?.then(|| self.get(&key)).transpose()
    }

    pub fn has(&self, key: impl Key) -> Js<bool> {
        // SAFETY: see above.
        key.with_atom(|key| status(unsafe { qjs::JS_HasProperty(context(), self.raw(), key.0) }))
    }

    /// False for a primitive.
    pub fn has_own(&self, key: impl Key) -> Js<bool> {
        // SAFETY: see above. With no descriptor to fill in, the engine only answers.
        let ask = |key: &Atom| status(unsafe { qjs::JS_GetOwnProperty(context(), null_mut(), self.raw(), key.0) });
        if self.is_object() { key.with_atom(ask) } else { Ok(false) }
    }

    /// The value of an own data property. It runs no guest code, and so gives `None` for a proxy.
    pub fn own_data(&self, key: &Atom) -> Option<Self> {
        if !self.is_object() || self.is_proxy() {
            return None;
        }
        let mut descriptor = MaybeUninit::uninit();
        // SAFETY: the engine fills the descriptor in when it finds the key, and we take over its three references.
        unsafe {
            let found = status(qjs::JS_GetOwnProperty(context(), descriptor.as_mut_ptr(), self.raw(), key.0));
            let descriptor = found.map_err(Thrown::catch).ok()?.then(|| descriptor.assume_init())?;
            let [value, ..] = [descriptor.value, descriptor.getter, descriptor.setter].map(|raw| Self::from_raw(raw));
            (descriptor.flags as u32 & qjs::JS_PROP_GETSET == 0).then_some(value)
        }
    }

    /// Whether the object's `key` is `value`, and comes from a prototype.
    pub fn inherits(&self, key: &str, value: &Self) -> Js<bool> {
        let key = Atom::new(key);
        Ok(!self.has_own(&key)? && self.get(&key)?.is(value))
    }

    pub fn is_instance_of(&self, constructor: &Self) -> Js<bool> {
        // SAFETY: see above.
        status(unsafe { qjs::JS_IsInstanceOf(context(), self.raw(), constructor.raw()) })
    }

    pub fn set(&self, key: impl Key, value: Self) -> Js<()> {
        // SAFETY: see above.
        key.with_atom(|key| status(unsafe { qjs::JS_SetProperty(context(), self.raw(), key.0, value.into_raw()) }))
            .map(drop)
    }

    pub fn set_index(&self, index: u64, value: Self) -> Js<()> {
        // SAFETY: see above.
        status(unsafe { qjs::JS_SetPropertyInt64(context(), self.raw(), index as i64, value.into_raw()) }).map(drop)
    }

    pub fn define(&self, key: impl Key, value: Self, attributes: Attributes) -> Js<()> {
        let flags = (attributes as u32 | qjs::JS_PROP_THROW) as i32;
        // SAFETY: see above.
        let define =
            |key: &Atom| unsafe { qjs::JS_DefinePropertyValue(context(), self.raw(), key.0, value.into_raw(), flags) };
        status(key.with_atom(define)).map(drop)
    }

    /// Defines an accessor that is configurable and not enumerable.
    pub fn define_accessor(&self, key: impl Key, getter: &Self, setter: &Self) -> Js<()> {
        let getter = getter.clone();
        let setter = setter.clone();
        let flags = qjs::JS_PROP_CONFIGURABLE as i32;
        // SAFETY: see above.
        let define = |key: &Atom| unsafe {
            qjs::JS_DefinePropertyGetSet(context(), self.raw(), key.0, getter.into_raw(), setter.into_raw(), flags)
        };
        status(key.with_atom(define)).map(drop)
    }

    pub fn delete(&self, key: impl Key) -> Js<()> {
        let flags = qjs::JS_PROP_THROW as i32;
        // SAFETY: see above.
        key.with_atom(|key| status(unsafe { qjs::JS_DeleteProperty(context(), self.raw(), key.0, flags) })).map(drop)
    }

    /// The standard's LengthOfArrayLike.
    #[inline]
    pub fn length(&self) -> Js<u64> {
        let mut length = 0;
        // SAFETY: see above.
        status(unsafe { qjs::JS_GetLength(context(), self.raw(), &mut length) })?;
        Ok(length as u64)
    }

    pub fn set_prototype(&self, prototype: &Self) -> Js<()> {
        // SAFETY: see above.
        status(unsafe { qjs::JS_SetPrototype(context(), self.raw(), prototype.raw()) }).map(drop)
    }

    /// What `Object.keys` lists. Empty for a primitive.
    pub fn keys(&self) -> Js<Vec<Atom>> {
        if !self.is_object() {
            return Ok(Vec::new());
        }
        let mut table = null_mut();
        let mut len = 0;
        let flags = (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_ENUM_ONLY) as i32;
        // SAFETY: the engine returns a table of `len` atoms. We take over their references and free the table alone.
        unsafe {
            status(qjs::JS_GetOwnPropertyNames(context(), &mut table, &mut len, self.raw(), flags))?;
            let keys = (0..len as usize).map(|index| Atom((*table.add(index)).atom, PhantomData)).collect();
            qjs::js_free(context(), table.cast());
            Ok(keys)
        }
    }

    /// `Array.isArray`, which looks through proxies.
    pub fn is_array(&self) -> Js<bool> {
        let mut value = self.clone();
        while value.is_proxy() {
            // SAFETY: see above.
            value = unsafe { Self::returned(qjs::JS_GetProxyTarget(context(), value.raw())) }?;
        }
        Ok(value.class() == Class::Array)
    }

    /// An object literal, or one without a prototype.
    pub fn is_plain_object(&self) -> Js<bool> {
        // SAFETY: see above.
        let prototype = |object: &Self| unsafe { Self::returned(qjs::JS_GetPrototype(context(), object.raw())) };
        if self.class() != Class::Plain {
            return Ok(false);
        }
        let own = prototype(self)?;
        Ok(!own.is_object() || own.is(&prototype(&Self::object())?))
    }

    pub fn is_proxy(&self) -> bool {
        // SAFETY: see above.
        unsafe { qjs::JS_IsProxy(self.raw()) }
    }

    /// The engine's name for an object's class, such as `Map`. No property of the object can change it.
    pub fn class_name(&self) -> Js<String> {
        // SAFETY: an object's class is registered, and its name comes as a new reference.
        let name =
            self.is_object().then(|| unsafe { qjs::JS_GetClassName(engine().runtime, qjs::JS_GetClassID(self.raw())) });
        name.map_or(Ok(String::new()), |name| Atom(name, PhantomData).to_value()?.to_utf8())
    }
}
