//! Evaluates a sandbox's libraries into the image.

use super::entry::run_module;
use crate::engine::{self, Attributes, ErrorType, Js, Script, Value, throw};
use crate::error::Failure;
use crate::guest::compile_once;
use crate::run::{Library, Run, with_run};
use crate::text::Text;

pub fn load(run: &Run) -> Result<(), Failure> {
    for (index, library) in run.libraries().iter().enumerate() {
        run.set_loading(Some(index));
        load_one(library).map_err(|thrown| {
            let cause = Failure::from(thrown);
            let mut message = Text::from(format!("The library {:?} failed to load: ", library.name).as_str());
            message.push(cause.message.as_str());
            Failure { message, ..cause }
        })?;
    }
    run.set_loading(None);
    Ok(())
}

fn load_one(library: &Library) -> Js<()> {
    let script = compile_once(&library.bytecode, true, || {
        let body = library.source.trim_start_matches('\u{feff}');
        let comment = if body.starts_with("#!") { "//" } else { "" };
        // A bundle for a <script> tag exports nothing, and declares its own name instead.
        let declared = format!(
            "if (typeof {0} !== 'undefined' && !Object.keys(module.exports ?? {{}}).length && typeof module.exports !== 'function') module.exports = {0};",
            library.name
        );
        Script::compile(&format!("(function (exports, require, module) {{{comment}{body}\n;{declared}}})"), c"library")
    })?;
    let exports =
        run_module(&script.run()?, Value::function("require", 1, |args| earlier_library(&args[0].to_utf8()?))?)?;
    engine::run_jobs()?;
    engine::first_unhandled_rejection().map_or(Ok(()), |reason| Err(reason.throw()))?;
    engine::global().define(library.name.as_str(), exports, Attributes::Hidden)
}

/// A library can `require` one that is listed before it.
fn earlier_library(name: &str) -> Js {
    let is_library = with_run(|run| run.libraries().iter().any(|library| library.name == name));
    let exports = if is_library { engine::global().get(name)? } else { Value::UNDEFINED };
    if exports.is_undefined() {
        return Err(throw(ErrorType::Error, format!("Cannot find module '{name}': a library must be a whole bundle")));
    }
    Ok(exports)
}
