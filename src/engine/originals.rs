//! The engine's own built-ins that natives rely on. They are captured as the engine boots, before a guest can replace
//! any.

use super::object::Atom;
use super::runtime::{engine, global};
use super::value::Value;

macro_rules! originals {
    (values { $($value:ident: $value_path:literal,)* } keys { $($key:ident: $key_path:literal,)* }) => {
        pub struct Originals {
            $(#[doc = $value_path] pub $value: Value,)*
            $(#[doc = $key_path] pub $key: Atom,)*
        }

        impl Originals {
            /// Fails with the path of a built-in that the engine does not have.
            pub(super) fn capture() -> Result<Self, &'static str> {
                Ok(Self {
                    $($value: find($value_path).ok_or($value_path)?,)*
                    $($key: find($key_path).and_then(|symbol| Atom::from_value(&symbol).ok()).ok_or($key_path)?,)*
                })
            }
        }
    };
}

originals! {
    values {
        error: "Error",
        eval_error: "EvalError",
        function_to_string: "Function.prototype.toString",
        range_error: "RangeError",
        reference_error: "ReferenceError",
        syntax_error: "SyntaxError",
        type_error: "TypeError",
        uri_error: "URIError",
    }
    keys {
        to_primitive: "Symbol.toPrimitive",
        to_string_tag: "Symbol.toStringTag",
    }
}

#[inline]
pub fn originals() -> &'static Originals {
    engine().originals.get().expect("the engine is booted")
}

/// What is now at a path from the global object, such as `Array.prototype`.
pub fn find(path: &str) -> Option<Value> {
    path.split('.').try_fold(global(), |object, key| {
        object.get(key).map_err(super::Thrown::catch).ok().filter(|value| !value.is_undefined())
    })
}
