//! `console`. Logging never throws, and a line costs no more than its limit.

mod format;
mod placeholders;

use crate::engine::{self, Args, Attributes, Js, Native, Value};
use crate::guest::libraries;
use crate::run::with_run;
use crate::source::Form;
use crate::text::Text;

/// Methods that are there only so that calling them does not fail a step.
const SILENT: &str = "clear count countReset groupEnd profile profileEnd time timeEnd timeLog timeStamp";

pub fn install() -> Js<()> {
    let methods: [(&str, Native); 7] = [
        ("log table dir dirxml group groupCollapsed", |args| log("log", args.all)),
        ("warn", |args| log("warn", args.all)),
        ("error", |args| log("error", args.all)),
        ("info", |args| log("info", args.all)),
        ("debug trace", |args| log("debug", args.all)),
        ("assert", assert),
        (SILENT, |_| Ok(Value::UNDEFINED)),
    ];
    let console = Value::object();
    for (names, native) in methods {
        let function = Value::function(names.split(' ').next().unwrap_or_default(), 0, native)?;
        names.split(' ').try_for_each(|name| console.define(name, function.clone(), Attributes::Enumerable))?;
    }
    engine::global().define("console", console, Attributes::Hidden)
}

fn assert(args: Args) -> Js {
    if args[0].is_truthy() {
        return Ok(Value::UNDEFINED);
    }
    let details = args.all.get(1..).unwrap_or_default();
    let heading = Value::string(if details.is_empty() { "Assertion failed" } else { "Assertion failed:" })?;
    log("error", &[&[heading], details].concat())
}

fn log(level: &str, values: &[Value]) -> Js {
    with_run(|run| {
        if libraries::is_loading() || run.drops_log_line() {
            return;
        }
        let filled_in = (run.settings().form == Form::CommonJs).then(|| placeholders::filled_in(values)).flatten();
        let values = filled_in.as_deref().unwrap_or(values);
        let max_len = run.limits().max_log_line_bytes;
        let mut line = Text::with_room(128, false);
        ["[", level, "] "].into_iter().for_each(|part| line.push_str(part));
        for (index, value) in values.iter().enumerate() {
            if line.len() > max_len {
                break;
            }
            if index > 0 {
                line.push_byte(b' ');
            }
            format::append(&mut line, value, max_len);
        }
        run.log(line.as_str());
    });
    Ok(Value::UNDEFINED)
}
