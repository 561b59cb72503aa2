//! What `structuredClone` needs and JavaScript cannot ask: what an object really is.

use super::modules::Natives;
use crate::engine::Value;

pub const NATIVES: Natives = &[("classOf", 1, |args| {
    Value::string(&if args[0].is_proxy() { "Proxy".to_owned() } else { args[0].class_name()? })
})];
