//! The Rust halves of the three modules that a host can grant.

use std::cell::RefCell;

use super::host_calls;
use super::utils::digest::Hasher;
use super::utils::{codec, uuid_from};
use crate::engine::{self, Args, ErrorType, Js, Value, throw};
use crate::guest::builtins::random;
use crate::guest::modules::Natives;
use crate::run::Service;
use crate::text::Str;

pub const BUFFER_NATIVES: Natives = &[("encode", 2, encode), ("decode", 2, decode)];

pub const CRYPTO_NATIVES: Natives = &[
    ("start", 2, start_hash),
    ("update", 2, |args| {
        let bytes = args[1].to_bytes()?;
        with_hasher(&args[0], |slot| slot.as_mut().map(|hasher| hasher.update(&bytes))).map(|()| Value::UNDEFINED)
    }),
    ("copy", 1, |args| Ok(keep(with_hasher(&args[0], |slot| Some(slot.as_ref()?.copy()))?))),
    ("finish", 1, |args| Value::bytes(&with_hasher(&args[0], Option::take)?.finish())),
    ("randomBytes", 1, |args| {
        let mut bytes = vec![0; args[0].as_int().unwrap_or(0).max(0) as usize];
        random::fill_securely(&mut bytes);
        Value::bytes(&bytes)
    }),
    ("randomUUID", 0, |_| uuid_from(random::secure_bytes())),
    ("equal", 2, |args| {
        Ok(bool::from(subtle::ConstantTimeEq::ct_eq(&*args[0].to_bytes()?, &args[1].to_bytes()?)).into())
    }),
];

pub const AXIOS_NATIVES: Natives = &[("request", 1, |args| host_calls::start(Service::Http, None, &args[0]))];

/// Text to bytes, as `Buffer.from` reads it.
fn encode(args: Args) -> Js {
    let string = args[0].to_string()?;
    let text = string.to_utf8();
    Value::bytes(&match args[1].to_utf8()?.as_str() {
        "base64" | "base64url" => codec::from_any_base64(text.as_bytes()),
        "hex" => {
            let digits = text.bytes().take_while(u8::is_ascii_hexdigit).count();
            hex::decode(&text[..digits / 2 * 2]).unwrap_or_default()
        }
        "latin1" => string.units().units().map(|unit| unit as u8).collect(),
        _ => return Value::bytes(text.as_bytes()),
    })
}

fn decode(args: Args) -> Js {
    let bytes = args[0].to_bytes()?;
    match args[1].to_utf8()?.as_str() {
        "base64" => Value::string(&codec::to_base64(&bytes)),
        "base64url" => {
            Value::string(&codec::to_base64(&bytes).trim_end_matches('=').replace('+', "-").replace('/', "_"))
        }
        "hex" => Value::string(&hex::encode(bytes)),
        "latin1" => Value::text(Str::Latin1(&bytes)),
        _ => Value::string(&String::from_utf8_lossy(&bytes)),
    }
}

type HasherSlot = Option<Box<dyn Hasher>>;

/// By handle. A finished one leaves an empty slot.
#[derive(Default)]
struct Hashers(RefCell<Vec<HasherSlot>>);

fn keep(hasher: Box<dyn Hasher>) -> Value {
    let mut hashers = engine::local::<Hashers>().0.borrow_mut();
    hashers.push(Some(hasher));
    ((hashers.len() - 1) as f64).into()
}

fn start_hash(args: Args) -> Js {
    let key = args[1].is_object().then(|| args[1].to_bytes()).transpose()?;
    Ok(keep(<dyn Hasher>::new(&args[0].to_utf8()?, key.as_deref())?))
}

fn with_hasher<T>(handle: &Value, action: impl FnOnce(&mut HasherSlot) -> Option<T>) -> Js<T> {
    let result =
        handle.as_int().and_then(|index| action(engine::local::<Hashers>().0.borrow_mut().get_mut(index as usize)?));
    result.ok_or_else(|| throw(ErrorType::Error, "Digest already called"))
}
