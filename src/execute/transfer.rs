//! Inputs in and the output out, within their limits.

use crate::boundary::{self, Json, ReadError, Serialization, Unwritable, WriteError};
use crate::engine::{Js, Value};
use crate::error::{Failure, Kind, Refusal};
use crate::run::{Data, Payload, Run};

pub fn check_input_size(run: &Run, data: &Data) -> Result<(), Failure> {
    let limit = run.limits().max_input_bytes;
    if data.payloads().any(|payload| payload.exceeds(limit)) { Err(Refusal::InputsTooLarge.at(limit)) } else { Ok(()) }
}

pub fn read_input(run: &Run, payload: &Payload, name: &str) -> Result<Value, Failure> {
    let max_depth = run.limits().max_json_depth;
    payload.read(max_depth).map_err(|error| match error {
        ReadError::Syntax { message, line, column } => {
            let problem = message.as_str().to_utf8();
            let position = format!("(line {line} column {column})");
            let problem = problem.trim_end_matches(&position).trim_end();
            Failure::new(Kind::Input, format!("The {name} are not valid JSON: {problem} {position}"))
        }
        ReadError::TooDeep => Refusal::InputsTooDeep.at(max_depth),
        ReadError::Thrown(thrown) => Failure { kind: Kind::Input, ..thrown.into() },
    })
}

pub fn write_output(run: &Run, result: &Value) -> Result<Payload, Failure> {
    let max_bytes = run.limits().max_output_bytes;
    let max_depth = run.limits().max_json_depth;
    let serialization = run.settings().serialization;
    let is_text = run.settings().outputs_json || (serialization == Serialization::Json && boundary::is_small(result));
    let written = if is_text {
        boundary::json_of(result, max_bytes, max_depth).map(Payload::Text)
    } else {
        boundary::pack(&[result], serialization, max_bytes, max_depth).map(Payload::Packed)
    };
    written.or_else(|error| Err(unwritable(*error, max_bytes, max_depth)?))
}

fn unwritable(error: WriteError, max_bytes: usize, max_depth: usize) -> Js<Failure> {
    let path = error.path_from("output")?;
    Ok(match error.cause {
        Unwritable::Cycle(_) => Failure::new(Kind::Output, format!("The output has a circular reference at {path}")),
        Unwritable::BigInt => {
            Failure::new(Kind::Output, format!("The output has a BigInt at {path}, which JSON cannot carry"))
        }
        Unwritable::Uncloneable(what) => {
            Failure::new(Kind::Output, format!("{path} is {what}, which cannot be cloned"))
        }
        Unwritable::TooDeep => {
            Failure::over_limit(Kind::Output, "The output is nested too deeply", "maxJsonDepth", max_depth)
        }
        Unwritable::TooLong => {
            Failure::over_limit(Kind::Output, "The output is too large", "maxOutputBytes", max_bytes)
        }
        Unwritable::Thrown(thrown) => thrown.into(),
    })
}

/// For a report of our own, which the limits on the guest's output do not apply to.
pub fn write_report(json: &str) -> Result<Payload, Failure> {
    let report = boundary::read(Json::Utf8(json.as_bytes()), usize::MAX).map_err(|_| Failure::internal())?;
    boundary::pack(&[&report], Serialization::Json, usize::MAX, usize::MAX)
        .map(Payload::Packed)
        .map_err(|_| Failure::internal())
}
