//! Random text for the boundaries of multipart bodies.

use crate::engine::Value;
use crate::guest::builtins::random;
use crate::guest::modules::Natives;

pub const FORM_NATIVES: Natives = &[("randomHex", 1, |args| {
    let mut digits = hex::encode(random::secure_bytes::<16>());
    digits.truncate(args[0].as_int().unwrap_or(0) as usize);
    Value::string(&digits)
})];
