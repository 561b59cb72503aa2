//! `Error.prepareStackTrace`, by which a package such as `depd` finds its caller.

use super::CODE_FILE;
use super::trace::SourceFrame;
use crate::engine::{self, Attributes, Js, Native, Value};

/// A call site's methods. The last ones give what V8 gives for a plain function in strict mode.
const METHODS: [(&str, i32, Native); 17] = [
    ("toString", 0, |args| args.this.get("text")),
    ("getFunctionName", 0, |args| args.this.get("functionName")),
    ("getLineNumber", 0, |args| args.this.get("line")),
    ("getColumnNumber", 0, |args| args.this.get("column")),
    ("getFileName", 0, |_| Value::string(&CODE_FILE.to_string_lossy())),
    ("getScriptNameOrSourceURL", 0, |_| Value::string(&CODE_FILE.to_string_lossy())),
    ("getTypeName", 0, |_| Ok(Value::NULL)),
    ("getMethodName", 0, |_| Ok(Value::NULL)),
    ("getThis", 0, |_| Ok(Value::UNDEFINED)),
    ("getFunction", 0, |_| Ok(Value::UNDEFINED)),
    ("getEvalOrigin", 0, |_| Ok(Value::UNDEFINED)),
    ("isToplevel", 0, |_| Ok(true.into())),
    ("isEval", 0, |_| Ok(false.into())),
    ("isNative", 0, |_| Ok(false.into())),
    ("isConstructor", 0, |_| Ok(false.into())),
    ("isAsync", 0, |_| Ok(false.into())),
    ("isPromiseAll", 0, |_| Ok(false.into())),
];

/// What `Error.prepareStackTrace` makes of the frames, if the guest has set it.
pub fn prepared_by_guest(error: &Value, frames: &[SourceFrame]) -> Js<Option<Value>> {
    let constructor = &engine::originals().error;
    let prepare = constructor.get("prepareStackTrace")?;
    if !prepare.is_function() {
        return Ok(None);
    }
    let sites = Value::array(frames.iter().map(call_site).collect::<Js<Vec<_>>>()?)?;
    prepare.call(constructor, &[error.clone(), sites]).map(Some)
}

fn call_site(frame: &SourceFrame) -> Js {
    let name = if frame.function_name.is_empty() { Value::NULL } else { Value::string(&frame.function_name)? };
    let site = Value::object();
    site.define("text", Value::string(&frame.to_string())?, Attributes::Hidden)?;
    site.define("functionName", name, Attributes::Hidden)?;
    site.define("line", f64::from(frame.line).into(), Attributes::Hidden)?;
    site.define("column", f64::from(frame.column).into(), Attributes::Hidden)?;
    site.define_methods(&METHODS)?;
    Ok(site)
}
