//! The Rust halves of the modules that a host can grant. Their TypeScript halves check the guest's arguments first.

pub mod buffer;
pub mod crypto;
pub mod zlib;

use std::any::Any;

use crate::engine::{self, Args, ErrorType, Js, Script, Value, throw};
use crate::guest::modules::Natives;

/// Each plugin's name and UMD source, which is empty for one that is built in.
const DAYJS_PLUGINS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/dayjs_plugins.rs"));
/// By a file's extension.
const MIME_TYPES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/mime_types.rs"));

pub const SUBPATH_NATIVES: Natives = &[("dayjsPlugin", 1, dayjs_plugin)];

pub const UTIL_NATIVES: Natives =
    &[(
        "classOf",
        1,
        |args| {
            if args[0].is_proxy() { Value::string("Proxy") } else { Value::string(&args[0].class_name()?) }
        },
    )];

pub const INSPECT_NATIVES: Natives = &[("globalObject", 0, |_| Ok(engine::global()))];

pub const FORM_DATA_NATIVES: Natives =
    &[("mimeType", 1, |args| look_up(MIME_TYPES, &args[0])?.map_or(Ok(Value::UNDEFINED), Value::string))];

fn look_up(table: &[(&str, &'static str)], key: &Value) -> Js<Option<&'static str>> {
    let key = key.to_utf8()?;
    Ok(table.iter().find(|(known, _)| *known == key).map(|&(_, value)| value))
}

fn dayjs_plugin(args: Args) -> Js {
    let Some(source) = look_up(DAYJS_PLUGINS, &args[0])? else { return Ok(Value::UNDEFINED) };
    Script::compile(&format!("(function (module, exports, require) {{{source}\n}})"), c"built-in")?.run()
}

/// The bytes of a `Uint8Array`, or of a string as UTF-8.
fn data(value: &Value) -> Js<Vec<u8>> {
    if value.is_string() { Ok(value.to_utf8()?.into_bytes()) } else { value.to_bytes() }
}

/// A whole number that the TypeScript half has checked.
fn count(value: &Value) -> usize {
    value.as_number().unwrap_or(0.0) as usize
}

/// A native gives `undefined` for a failure, and the TypeScript half throws what Node would.
fn bytes_or_undefined(bytes: Option<impl AsRef<[u8]>>) -> Js {
    bytes.map_or(Ok(Value::UNDEFINED), |bytes| Value::bytes(bytes.as_ref()))
}

fn contents<T: Any>(handle: &Value) -> Js<&T> {
    handle.as_opaque().ok_or_else(|| throw(ErrorType::TypeError, "Illegal invocation"))
}
