//! The native members of `__utils`.

pub mod codec;
pub mod digest;

use crate::engine::{Args, Attributes, ErrorType, Js, Native, Type, Value, throw};
use crate::guest::builtins::random;
use digest::Hasher;

pub fn install(utils: &Value) -> Js<()> {
    let members: [(&str, i32, Native); 5] = [
        ("uuid", 0, |_| uuid_from(random::replayable_bytes())),
        ("base64Encode", 1, |args| Value::string(&codec::to_base64(&data(&args[0], "base64Encode: the text")?))),
        ("base64Decode", 1, base64_decode),
        ("hash", 1, |args| hex_digest(&data(&args[0], "hash: the text")?, &args[1], None)),
        ("hmac", 2, hmac),
    ];
    members.into_iter().try_for_each(|(name, length, native)| {
        utils.define(name, Value::function(name, length, native)?, Attributes::Enumerable)
    })
}

pub fn uuid_from(random: [u8; 16]) -> Js {
    Value::string(uuid::Builder::from_random_bytes(random).into_uuid().hyphenated().encode_lower(&mut [0; 36]))
}

/// Turning an object or a missing value into text would give every one of them the same hash, with no error.
fn data(value: &Value, what: &str) -> Js<Vec<u8>> {
    let found = match value.type_of() {
        Type::String | Type::Number | Type::BigInt | Type::Boolean => return Ok(value.to_utf8()?.into_bytes()),
        Type::Object if value.class_name()? == "Uint8Array" => return value.to_bytes(),
        Type::Object => "an object (use JSON.stringify first)".to_owned(),
        _ => value.display()?.units().to_string(),
    };
    Err(throw(ErrorType::TypeError, format!("{what} must be a string, not {found}")))
}

fn base64_decode(args: Args) -> Js {
    let refuse = |problem| throw(ErrorType::TypeError, format!("base64Decode: {problem}"));
    let bytes = codec::from_base64(data(&args[0], "base64Decode: the text")?)
        .ok_or_else(|| refuse("the text is not valid base64"))?;
    Value::string(
        str::from_utf8(&bytes).map_err(|_| refuse("the bytes are not UTF-8 text (atob gives them as they are)"))?,
    )
}

fn hmac(args: Args) -> Js {
    hex_digest(&data(&args[0], "hmac: the text")?, &args[2], Some(&data(&args[1], "hmac: the key")?))
}

fn hex_digest(data: &[u8], algorithm: &Value, key: Option<&[u8]>) -> Js {
    let algorithm = if algorithm.is_undefined() { "sha256".to_owned() } else { algorithm.to_utf8()? };
    let mut hasher = <dyn Hasher>::new(&algorithm, key)?;
    hasher.update(data);
    Value::string(&hex::encode(hasher.finish()))
}
