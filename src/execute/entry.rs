//! Runs a script's top level, and gives what it offers as its entry.

use std::cell::RefCell;

use crate::engine::{self, Attributes, Js, Script, Value};
use crate::error::{Failure, Kind};
use crate::guest;
use crate::run::{Run, Stage};
use crate::source::{Form, NO_ENTRY};

pub fn find(run: &Run, script: Script) -> Result<Value, Failure> {
    if run.settings().form == Form::Script {
        return Some(script.run()?).filter(Value::is_function).ok_or_else(|| Failure::new(Kind::Entry, NO_ENTRY));
    }
    run.set_stage(Stage::TopLevel);
    let exported = default_export(run_module(&script.run()?, guest::require()?)?)?;
    run.set_stage(Stage::Main);
    Ok(exported)
}

/// The getter for the default export of the module that is running.
#[derive(Default)]
struct DefaultExport(RefCell<Value>);

/// Calls a CommonJS module's function, and gives `module.exports`.
fn run_module(body: &Value, require: Value) -> Js {
    let module = Value::object();
    let exports = Value::object();
    module.define("exports", exports.clone(), Attributes::Enumerable)?;
    let declare_default = Value::function("", 1, |args| {
        engine::local::<DefaultExport>().0.replace(args[0].clone());
        Ok(Value::UNDEFINED)
    })?;
    body.call(&exports, &[exports.clone(), require, module.clone(), declare_default])?;
    module.get("exports")
}

fn default_export(exported: Value) -> Js {
    let getter = engine::local::<DefaultExport>().0.take();
    if getter.is_function() {
        return getter.call(&Value::UNDEFINED, &[]);
    }
    // A compiler writes `export default` as `exports.default`.
    let has_default = exported.is_object() && !exported.is_function() && exported.get("default")?.is_function();
    if has_default { exported.get("default") } else { Ok(exported) }
}

/// Whether a `core.code` result is a plain object that sets the item's `json` or `binary` itself.
pub fn is_item(result: &Value) -> Js<bool> {
    Ok(result.is_plain_object()? && (result.has("json")? || result.has("binary")?))
}
