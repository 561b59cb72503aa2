//! Inputs in and the output out, within their limits.

use crate::boundary::{self, ReadError, Style, Unwritable};
use crate::engine::Value;
use crate::error::{Failure, Kind};
use crate::run::{Payload, Run};
use crate::text::Text;

pub fn check_input_size(run: &Run) -> Result<(), Failure> {
    let limit = run.limits().max_input_bytes;
    let is_too_large = run.request.globals.iter().chain([&run.request.inputs]).any(|payload| payload.exceeds(limit));
    if is_too_large { Err(Failure::inputs_too_large(limit)) } else { Ok(()) }
}

pub fn read_input(run: &Run, payload: &Payload, name: &str) -> Result<Value, Failure> {
    let max_depth = run.limits().max_json_depth;
    payload.read(max_depth).map_err(|error| match error {
        ReadError::Syntax { message, line, column } => {
            let (problem, position) = (message.as_str().to_utf8(), format!("(line {line} column {column})"));
            let problem = problem.trim_end_matches(&position).trim_end();
            Failure::new(Kind::Input, format!("The {name} are not valid JSON: {problem} {position}"))
        }
        ReadError::TooDeep => {
            Failure::over_limit(Kind::Input, &format!("The {name} are nested too deeply"), "maxJsonDepth", max_depth)
        }
        ReadError::Thrown(thrown) => Failure { kind: Kind::Input, ..thrown.into() },
    })
}

pub fn write_output(run: &Run, result: &Value) -> Result<Text, Failure> {
    let (max_bytes, max_depth) = (run.limits().max_output_bytes, run.limits().max_json_depth);
    let too_large =
        || Failure::over_limit(Kind::Output, "The output is too large as JSON", "maxOutputBytes", max_bytes);
    let mut json = Text::with_room(256, false);
    let error = match boundary::write(&mut json, result, Style::limited(max_bytes, max_depth)) {
        Ok(has_json) => {
            let json = if has_json { json } else { "null".into() };
            return if json.as_str().exceeds(max_bytes) { Err(too_large()) } else { Ok(json) };
        }
        Err(error) => error,
    };
    let path = error.path_from("output")?;
    Err(match error.cause {
        Unwritable::Cycle(_) => Failure::new(Kind::Output, format!("The output has a circular reference at {path}")),
        Unwritable::BigInt => {
            Failure::new(Kind::Output, format!("The output has a BigInt at {path}, which JSON cannot carry"))
        }
        Unwritable::TooDeep => {
            Failure::over_limit(Kind::Output, "The output is nested too deeply", "maxJsonDepth", max_depth)
        }
        Unwritable::TooLong => too_large(),
        Unwritable::Thrown(thrown) => thrown.into(),
    })
}
