//! What `structuredClone` needs and JavaScript cannot ask: what an object really is. Plain data is copied natively.

use crate::engine::Value;
use crate::guest::modules::Natives;

pub const NATIVES: Natives = &[
    ("classOf", 1, |args| {
        Value::string(&if args[0].is_proxy() { "Proxy".to_owned() } else { args[0].class_name()? })
    }),
    ("clonePlainData", 1, |args| Ok(args[0].clone_plain_data().unwrap_or_default())),
];
