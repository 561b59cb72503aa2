//! The guest's `require`.

use super::grants;
use crate::engine::{Attributes, ErrorType, Js, Value};
use crate::run::with_run;

pub fn require() -> Js {
    Value::function("require", 1, |args| {
        let asked = args[0].to_utf8()?;
        let granted = with_run(|run| run.settings().modules.clone()).unwrap_or_default();
        if let Some(module) = grants::load_module(&asked, &granted) {
            return module;
        }
        let choice = if granted.is_empty() { "none".to_owned() } else { granted.join(", ") };
        let message = format!("Cannot find module '{asked:.200}': it is not allowed. Modules allowed here: {choice}");
        let error = ErrorType::Error.create(Value::string(&message)?)?;
        error.define("code", Value::string("MODULE_NOT_FOUND")?, Attributes::Enumerable)?;
        Err(error.throw())
    })
}
